#include "shim/commands/patience.h"

#include "lib/base/clock.h"
#include "shim/call.h"
#include "shim/commands/flights.h"
#include "shim/commands/landing.h"

#define LEAST_PATIENCE (50 * NS_PER_MS)
#define PATIENCE_IF_POLLING (5 * NS_PER_S)
#define MOST_PATIENCE (60 * NS_PER_S)
#define UNLIMITED UINT64_MAX

static const char doubt_of_host_write[] =
	"the host may have changed its shared memory while it ran";

/* Polling takes a loop, and one of these words, or a compiler may move the load out of it. */
static bool may_poll(const struct note *note)
{
	static const char *const words[] = {"volatile", "atomic_", "atom_", "_fence",
					    "CLK_GLOBAL_MEM_FENCE"};
	bool may_loop = kernel_may_mention(note, "while") || kernel_may_mention(note, "for") ||
			kernel_may_mention(note, "goto");

	for (size_t i = 0; may_loop && i < COUNT_OF(words); i++)
		if (kernel_may_mention(note, words[i]))
			return true;
	return false;
}

void patience_assign(struct operation *op, struct kernel_object *kernel, const struct note *note)
{
	/* To wait for such a device is to run the kernel. */
	if (op->queue->device->runs_in_caller)
		return;
	if (!kernel->patience_ns && note) {
		kernel->may_poll = may_poll(note);
		kernel->patience_ns = kernel->may_poll ? PATIENCE_IF_POLLING : MOST_PATIENCE;
	}

	uint64_t patience = kernel->patience_ns;
	if (patience == UNLIMITED)
		return;
	if (!patience)
		patience = PATIENCE_IF_POLLING;
	op->kernel = object_hold(kernel);
	op->patience_ns = op->patience_ns ? MIN(op->patience_ns, patience) : patience;
}

static bool has_exposed_memory(const struct operation *op)
{
	for (size_t i = 0; i < op->record.access_count; i++)
		if (memory_is_exposed(op->targets[i].memory->root))
			return true;
	return false;
}

void patience_run_out(struct operation *op)
{
	op->outlasted_at = clock_ns();
	if (has_exposed_memory(op))
		op->doubt = doubt_of_host_write;
}

bool patience_may_poll(const struct operation *op)
{
	return op->kernel && op->kernel->may_poll;
}

static bool needs_watching(const struct operation *op)
{
	return !operation_is_free(op) && op->snapshots && !op->is_watched && !op->outlasted_at &&
	       patience_may_poll(op) && has_exposed_memory(op);
}

struct operation **patience_watch(struct operation *op, struct operation **end)
{
	if (this_call.in_callback || !needs_watching(op) || !gates_are_open(&op->gates))
		return end;
	op->is_watched = true;
	*end = object_hold(op);
	return &op->next_watched;
}

/* One wait in vain is enough, since the rest may be behind that. */
void patience_await(struct operation *watched)
{
	bool is_patient = true;

	while (watched) {
		HELD struct operation *op = watched;

		watched = op->next_watched;
		if (landing_await(op, is_patient ? op->patience_ns : 0))
			continue;
		flights_defer(op);
		is_patient = false;
	}
}

void patience_conclude(struct operation *op)
{
	struct kernel_object *kernel = op->kernel;

	if (!op->doubt && needs_watching(op))
		op->doubt = doubt_of_host_write;
	if (!kernel || !kernel->patience_ns)
		return;
	/* A kernel that was waiting for the application ends soon after the shim lets that go on.
	 */
	if (op->outlasted_at && (kernel->may_poll || op->doubt))
		kernel->patience_ns =
			MIN(LEAST_PATIENCE + 3 * (clock_ns() - op->outlasted_at), MOST_PATIENCE);
	else if (!kernel->may_poll && kernel->patience_ns == MOST_PATIENCE)
		kernel->patience_ns = UNLIMITED;
}
