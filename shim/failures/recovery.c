/*
 * The shim cannot see whether an application checks a status, so it goes by the calls that follow.
 * A failure starts as unrecovered, and stays unresolved until a later call decides it for good:
 *
 * - A call that repeats the work, such as the same launch with a smaller work-group, recovers it.
 * - A call that uses what the failed call should have made, such as a read of the launch's output
 *   or a NULL handle from a failed creation, shows that the work is lost.
 * - Another kernel that writes a refused launch's output may be a fallback or the next stage. See
 *   classify_successor().
 *
 * If the application only moves on to other work, it was merely testing whether the call works. The
 * failure then counts as recovered, but stays unresolved, since a use may still come.
 */
#include "shim/failures/recovery.h"

#include "shim/call.h"
#include "shim/failures/work.h"
#include "shim/objects/object.h"

/* With more unresolved failures than this, the oldest keeps the state that it has. */
#define MAX_UNRESOLVED 64

static struct unresolved_failure {
	struct failure_entry *entry;
	struct work work;
	bool is_recovered;
} unresolved[MAX_UNRESOLVED];
static size_t unresolved_count;
atomic_bool failures_are_unresolved;

static bool has_unresolved(enum purpose purpose)
{
	bool found = false;

	tracking_lock();
	for (size_t i = 0; i < unresolved_count; i++)
		found |= unresolved[i].work.purpose == purpose;
	tracking_unlock();
	return found;
}

/* The kind of object that the call shows to be missing; PURPOSE_INCIDENTAL if none. */
static enum purpose missing_object(const struct finished_call *call)
{
	switch (call->status) {
	case CL_INVALID_CONTEXT:
		return PURPOSE_CONTEXT;
	case CL_INVALID_COMMAND_QUEUE:
		return call_pointer(call, "command_queue") ? PURPOSE_INCIDENTAL : PURPOSE_QUEUE;
	case CL_INVALID_MEM_OBJECT:
		return PURPOSE_MEMORY;
	case CL_INVALID_SAMPLER:
		return PURPOSE_SAMPLER;
	case CL_INVALID_PROGRAM:
	case CL_INVALID_PROGRAM_EXECUTABLE:
		return PURPOSE_PROGRAM;
	case CL_INVALID_KERNEL:
		return PURPOSE_KERNEL;
	default:
		if (!call->failed && call->function->purpose == PURPOSE_ARGUMENT &&
		    has_unresolved(PURPOSE_MEMORY) && call_sets_null_memory(call))
			return PURPOSE_MEMORY;
		return PURPOSE_INCIDENTAL;
	}
}

static bool is_creation(enum purpose purpose)
{
	return purpose >= PURPOSE_CONTEXT && purpose <= PURPOSE_KERNEL;
}

/*
 * Whether the work's result goes to the host. The shim cannot see the host use a result, so it
 * assumes that the host does.
 */
static bool is_for_the_host(const struct work *work)
{
	return work->purpose == PURPOSE_WAIT || work->purpose == PURPOSE_MAP ||
	       (purpose_is_transfer(work->purpose) && !work->writes.count);
}

static bool repeats(const struct work *later, const struct work *failed)
{
	if (later->identity != failed->identity)
		return false;
	if (purpose_is_transfer(failed->purpose) && !purpose_is_transfer(later->purpose))
		return false;
	/* OpenCV maps for both reading and writing, and a plain read is its fallback. */
	if (purpose_is_transfer(failed->purpose))
		return memory_sets_intersect(&later->writes, &failed->writes) ||
		       (is_for_the_host(failed) &&
			memory_sets_intersect(&later->reads, &failed->reads));
	/* A launch with other scalars and the same work-group is the next step of a loop. */
	if (failed->purpose == PURPOSE_LAUNCH)
		return failed->identity && (later->scalars == failed->scalars ||
					    later->work_group != failed->work_group);
	return failed->purpose == PURPOSE_ARGUMENT || failed->purpose == PURPOSE_OTHER;
}

static bool uses_result_of(const struct work *later, const struct work *failed)
{
	if (failed->purpose == PURPOSE_ARGUMENT)
		return later->purpose == PURPOSE_LAUNCH && later->kernel == failed->kernel;
	if (is_for_the_host(failed))
		return later->purpose == PURPOSE_LAUNCH;
	return memory_sets_intersect(&later->reads, &failed->writes);
}

/*
 * Whether `later` is another kernel, or the same in other work-groups, on memory that a refused
 * launch should have written.
 */
static bool is_successor(const struct work *later, const struct work *failed)
{
	return failed->purpose == PURPOSE_LAUNCH && later->purpose == PURPOSE_LAUNCH &&
	       (later->kernel_name != failed->kernel_name ||
		later->work_group != failed->work_group) &&
	       uses_result_of(later, failed);
}

/* A kernel can do the work of a failed fill or copy, and the host that of a refused launch. */
static bool replaces_result(const struct work *later, const struct work *failed)
{
	return (later->purpose == PURPOSE_LAUNCH) != (failed->purpose == PURPOSE_LAUNCH) &&
	       failed->writes.count && memory_set_includes(&later->fills, &failed->writes);
}

/*
 * A successor that makes the whole output anew from the same inputs is a fallback. A successor that
 * needs what the refused launch should have made is the next stage. Some successors can be either,
 * as when both kernels work in place.
 */
static enum recovery classify_successor(const struct work *later, const struct work *failed)
{
	if (!memory_sets_intersect(&later->writes, &failed->writes) ||
	    memory_sets_intersect(&later->loads, &failed->outputs))
		return RECOVERY_NONE;
	/* A next stage uses only the refused launch's output. A fallback uses its inputs too. */
	if (memory_sets_intersect(&later->loads, &failed->writes) && failed->loads.count &&
	    !memory_set_includes(&failed->writes, &failed->loads) &&
	    memory_set_includes(&failed->writes, &later->reads))
		return RECOVERY_NONE;
	if (memory_set_includes(&later->fills, &failed->writes) &&
	    memory_set_includes(&later->reads, &failed->reads) &&
	    !memory_sets_intersect(&later->loads, &later->writes) &&
	    later->scalars == failed->scalars && later->items >= failed->min_items)
		return RECOVERY_RECOVERED;
	return RECOVERY_UNCERTAIN;
}

static bool moves_on_from(const struct work *later, const struct work *failed)
{
	return later->purpose == PURPOSE_LAUNCH ||
	       (is_creation(failed->purpose) && later->purpose == failed->purpose);
}

static void set_recovered(struct unresolved_failure *failure, bool is_recovered)
{
	if (failure->is_recovered != is_recovered)
		entry_add_unrecovered(failure->entry, is_recovered ? -1 : 1);
	failure->is_recovered = is_recovered;
}

static void resolve(size_t index, bool is_recovered)
{
	set_recovered(&unresolved[index], is_recovered);
	unresolved_count--;
	memmove(&unresolved[index], &unresolved[index + 1],
		(unresolved_count - index) * sizeof *unresolved);
	failures_are_unresolved = unresolved_count > 0;
}

static void resolve_as_used(size_t index)
{
	struct failure_entry *entry = unresolved[index].entry;

	resolve(index, false);
	entry_note_use(entry);
}

/* The latest failed creation of that kind is the likeliest source of a bad handle. */
static void blame_creation(enum purpose missing)
{
	for (size_t i = unresolved_count; is_creation(missing) && i--;)
		if (unresolved[i].work.purpose == missing) {
			resolve_as_used(i);
			return;
		}
}

static void resolve_by_successor(size_t index, const struct work *later)
{
	struct failure_entry *entry = unresolved[index].entry;
	enum recovery recovery = classify_successor(later, &unresolved[index].work);

	resolve(index, recovery == RECOVERY_RECOVERED);
	if (recovery == RECOVERY_UNCERTAIN)
		entry_mark_uncertain(entry);
	if (recovery != RECOVERY_RECOVERED)
		entry_note_use(entry);
}

static bool is_launch_on_lost_memory(const struct work *work)
{
	bool found = false;

	tracking_lock();
	for (size_t i = 0; i < unresolved_count; i++)
		found |= work->purpose == PURPOSE_LAUNCH && !repeats(work, &unresolved[i].work) &&
			 memory_sets_intersect(&work->reads, &unresolved[i].work.writes);
	tracking_unlock();
	return found;
}

void recovery_after_success(const struct finished_call *call)
{
	enum purpose missing = missing_object(call);
	struct work work;

	/* Scanning the kernel's source is too slow for every launch. */
	work_describe(call, false, &work);
	if (is_launch_on_lost_memory(&work))
		work_describe(call, true, &work);
	tracking_lock();
	blame_creation(missing);
	for (size_t i = unresolved_count; i--;) {
		if (repeats(&work, &unresolved[i].work) ||
		    replaces_result(&work, &unresolved[i].work))
			resolve(i, true);
		else if (is_successor(&work, &unresolved[i].work))
			resolve_by_successor(i, &work);
		else if (uses_result_of(&work, &unresolved[i].work))
			resolve_as_used(i);
		else if (moves_on_from(&work, &unresolved[i].work))
			set_recovered(&unresolved[i], true);
		/* The application may clear the output for a fallback that accumulates. */
		else if (purpose_is_transfer(work.purpose) &&
			 memory_sets_intersect(&work.writes, &unresolved[i].work.outputs))
			unresolved[i].work.outputs.count = 0;
	}
	tracking_unlock();
}

static bool is_same_failure(const struct unresolved_failure *a, const struct unresolved_failure *b)
{
	return a->entry == b->entry && a->work.identity == b->work.identity &&
	       a->work.scalars == b->work.scalars;
}

void recovery_after_failure(const struct finished_call *call, struct failure_entry *entry)
{
	struct unresolved_failure failure = {.entry = entry};
	size_t index = 0;

	if (!entry)
		return;

	enum purpose missing = missing_object(call);
	work_describe(call, true, &failure.work);
	tracking_lock();
	blame_creation(missing);
	while (index < unresolved_count && !is_same_failure(&unresolved[index], &failure))
		index++;

	/* A repeat of a failure that is still unrecovered adds nothing to the count. */
	bool is_counted = index < unresolved_count && !unresolved[index].is_recovered;
	entry_add_unrecovered(entry, is_counted ? 0 : 1);
	if (index == MAX_UNRESOLVED) {
		resolve(0, unresolved[0].is_recovered);
		index--;
	}
	unresolved[index] = failure;
	unresolved_count = MAX(unresolved_count, index + 1);
	failures_are_unresolved = true;
	tracking_unlock();
}

void recovery_reset_in_child(void)
{
	unresolved_count = 0;
	failures_are_unresolved = false;
}
