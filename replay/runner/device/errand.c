#include "replay/runner/device/errand.h"

#include <stdlib.h>

#include "lib/base/clock.h"
#include "lib/driver/describe.h"
#include "lib/program/quirks.h"
#include "lib/util/child.h"
#include "lib/util/util.h"
#include "replay/runner/device/catalog.h"

#define TIME_LIMIT_NS (60 * NS_PER_S)

enum end_reason {
	/* What a missing field is taken as. */
	ENDING_FAILED,
	ENDING_ABSENT,
	ENDING_DONE,
};

struct attempt {
	const struct errand *errand;
	const char *library;
};

static enum end_reason run_on_library(const struct attempt *attempt, struct arena *arena)
{
	const struct errand *errand = attempt->errand;
	struct loaded_driver driver;
	struct error ignored;

	loaded_driver_open(&driver, attempt->library, arena, &ignored);
	for (size_t i = 0; i < driver.device_count; i++) {
		const struct driver_device *at = &driver.devices[i];
		struct device device = {0};

		must_succeed(describe_device(at->cl, at->id, &device, arena));
		if (device_is_same(&device, errand->device))
			return errand->run(at, errand->context, errand->data) ? ENDING_DONE
									      : ENDING_FAILED;
	}
	return ENDING_ABSENT;
}

static void be_child(const struct parent_link *parent, const void *context)
{
	const struct attempt *attempt = context;
	SCOPED_ARENA(arena);
	SCOPED_MESSAGE(reply);

	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		unsetenv(variable->name);
	message_put_number(&reply, run_on_library(attempt, &arena));
	message_put(&reply, attempt->errand->data, attempt->errand->size);
	wire_send(parent->socket, &reply, NULL, NULL);
}

int errand_run(const struct errand *errand, struct icds icds, struct error *err)
{
	error_set(err, "the recorded device and driver were not found");
	for (size_t i = 0; i < icds.count; i++) {
		struct attempt attempt = {errand, icds.items[i].library};
		struct child child = {0};
		SCOPED_MESSAGE(reply);

		if (!attempt.library || child_start(&child, be_child, &attempt, err) < 0)
			continue;

		bool replied =
			child_exchange(&child, NULL, &reply,
				       (struct child_limits){.preparation_ns = TIME_LIMIT_NS});
		uint64_t end_reason = replied ? message_take_number(&reply) : ENDING_FAILED;
		child_stop(&child);
		if (end_reason == ENDING_DONE) {
			message_take_object(&reply, errand->data, errand->size);
			return 0;
		}
		if (end_reason != ENDING_ABSENT)
			error_set(err, "the probe of %s %s", attempt.library,
				  replied ? "did not build or run" : child.end_reason);
	}
	return -1;
}
