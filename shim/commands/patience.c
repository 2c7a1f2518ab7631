#include "shim/commands/patience.h"

#include "base/clock.h"

#define LEAST_PATIENCE (50 * NS_PER_MS)
#define PATIENCE_IF_POLLING (5 * NS_PER_S)
#define MOST_PATIENCE (60 * NS_PER_S)
#define UNLIMITED UINT64_MAX

/* Without one of these, a compiler may move the load out of a loop that polls. */
static bool may_poll(const struct note *note)
{
	static const char *const words[] = {"volatile", "atomic_", "atom_", "_fence",
					    "CLK_GLOBAL_MEM_FENCE"};

	for (size_t i = 0; i < COUNT_OF(words); i++)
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

void patience_run_out(struct operation *op)
{
	op->outlasted_at = clock_ns();
	for (size_t i = 0; i < op->record.access_count; i++)
		if (memory_is_exposed(op->targets[i].memory->root))
			op->doubt = "the host may have changed its shared memory while it ran";
}

void patience_learn(const struct operation *op)
{
	struct kernel_object *kernel = op->kernel;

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
