/*
 * Lists the devices of this machine. Each driver is asked in a child process, all at the same time.
 */
#include "replay/runner/device/catalog.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/driver/describe.h"
#include "lib/store/store.h"
#include "lib/store/table.h"
#include "lib/util/scratch.h"
#include "lib/util/util.h"
#include "replay/runner/device/loaded_driver.h"

#define QUERY_LIMIT_NS (30 * NS_PER_S)

static bool is_text(const struct field *field)
{
	return field->type == FIELD_TEXT || field->type == FIELD_NAME;
}

struct device_query {
	const char *library;
	child_main *continuation;
};

static void query_devices(const struct parent_link *parent, const void *context)
{
	const struct device_query *query = context;
	SCOPED_ARENA(arena);
	SCOPED_MESSAGE(reply);
	struct loaded_driver driver;
	struct error err = {""};

	loaded_driver_open(&driver, query->library, &arena, &err);
	message_put_text(&reply, err.text);
	message_put_text(&reply, driver.path);
	message_put_number(&reply, driver.answered);
	message_put_number(&reply, driver.device_count);
	for (size_t i = 0; i < driver.device_count; i++) {
		struct device device = {0};

		must_succeed(describe_device(driver.devices[i].cl, driver.devices[i].id, &device,
					     &arena));
		/* A device travels as a whole struct, followed by the texts that it points to. */
		message_put(&reply, &device, sizeof device);
		FOR_FIELDS(field, tables[RECORD_DEVICE], FORMAT_CURRENT)
			if (is_text(field))
				message_put_text(&reply,
						 MEMBER(const char *, &device, field->offset));
	}
	if (wire_send(parent->socket, &reply, NULL, NULL) && query->continuation)
		query->continuation(parent, query->library);
}

static void add_targets(struct catalog *catalog, struct icd *icd, struct child *process,
			struct message *reply, struct arena *arena)
{
	const char *reason = message_take_text(reply);
	const char *path = must(arena_strdup(arena, message_take_text(reply)));

	icd->answered = message_take_number(reply);

	uint64_t count = message_take_number(reply);
	if (*reason)
		icd->reason = must(arena_strdup(arena, reason));
	/* Several .icd files may name the same library. */
	for (size_t i = 0; i < catalog->count; i++)
		if (strcmp(catalog->targets[i].path, path) == 0)
			return;
	for (size_t position = 0; position < count; position++) {
		struct target target = {catalog->count,
					icd->library,
					path,
					position,
					.registered = icd->registered,
					.process = process};

		message_take_object(reply, &target.device, sizeof target.device);
		FOR_FIELDS(field, tables[RECORD_DEVICE], FORMAT_CURRENT)
			if (is_text(field))
				MEMBER(const char *, &target.device, field->offset) =
					must(arena_strdup(arena, message_take_text(reply)));
		/* A message does not distinguish NULL from an empty string. */
		if (!*target.device.uuid)
			target.device.uuid = NULL;
		if (!*target.device.pci_address)
			target.device.pci_address = NULL;
		*APPEND(arena, catalog->targets, catalog->count) = target;
	}
}

/* Whether the folder is writable, or can be created below the nearest folder that exists. */
static bool can_write_in(const char *folder, struct arena *arena)
{
	while (access(folder, W_OK) != 0) {
		if (errno != ENOENT || !strchr(folder, '/'))
			return false;
		folder = must(path_directory(folder, arena));
	}
	return true;
}

/* PoCL offers no device if it cannot write its cache, as happens in many containers. */
static void ensure_pocl_cache(void)
{
	SCOPED_ARENA(arena);
	const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	struct error ignored;

	if (!caches || !*caches)
		caches = home && *home ? must(arena_printf(&arena, "%s/.cache", home)) : "/tmp";
	if (can_write_in(must(arena_printf(&arena, "%s/pocl/kcache", caches)), &arena))
		return;

	const char *scratch = scratch_folder(&ignored);
	if (scratch)
		setenv("POCL_CACHE_DIR", must(arena_printf(&arena, "%s/pocl", scratch)), false);
}

int catalog_load_keep_processes(struct catalog *catalog, const char *icd, child_main *continuation,
				struct arena *arena, struct error *err)
{
	struct icds icds = icd ? icds_from(icd, arena) : icds_find(arena);
	struct child *children = must(arena_alloc(arena, icds.count, sizeof *children));

	*catalog = (struct catalog){.icds = icds, .allows_any_platform = icd};
	ensure_pocl_cache();
	for (size_t i = 0; i < icds.count; i++)
		if (icds.items[i].library &&
		    child_start(&children[i], query_devices,
				&(struct device_query){icds.items[i].library, continuation},
				err) < 0)
			icds.items[i].reason = must(arena_strdup(arena, err->text));
	for (size_t i = 0; i < icds.count; i++) {
		SCOPED_MESSAGE(reply);
		size_t known = catalog->count;

		if (!children[i].pid)
			continue;
		if (child_exchange(&children[i], NULL, &reply,
				   (struct child_limits){.preparation_ns = QUERY_LIMIT_NS}))
			add_targets(catalog, &icds.items[i], &children[i], &reply, arena);
		else
			icds.items[i].reason =
				must(arena_printf(arena, "it %s", children[i].end_reason));
		if (!continuation || catalog->count == known)
			child_stop(&children[i]);
	}
	if (icd && !catalog->count)
		return fail(err, "--icd %s: %s", icd, icds.items[0].reason);
	for (size_t i = 0; i < icds.count; i++)
		if (icds.items[i].is_guess)
			icds.items[i].reason = NULL;
	return 0;
}

int catalog_load(struct catalog *catalog, const char *icd, struct arena *arena, struct error *err)
{
	return catalog_load_keep_processes(catalog, icd, NULL, arena, err);
}

void catalog_stop_processes(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++)
		child_stop(catalog->targets[i].process);
}
