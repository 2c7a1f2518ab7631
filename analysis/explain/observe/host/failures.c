/* Reads the capture's failed calls, with the calls that used their results. */
#include <fnmatch.h>

#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/upstream.h"
#include "lib/driver/driver.h"

#define MAX_FAILURES 64
/* An upload of what the host has computed comes within this many commands of the host's read. */
#define MAX_COMMANDS_TO_UPLOAD 256

static enum failure_kind kind_of_function(const char *name)
{
	/* The first match counts. */
	static const struct {
		const char *pattern;
		enum failure_kind kind;
	} kinds[] = {
		{"clEnqueue*Kernel*", FAILURE_LAUNCH},
		{"clEnqueueTask", FAILURE_LAUNCH},
		{"clEnqueueCommandBuffer*", FAILURE_LAUNCH},
		{"clCommandNDRange*", FAILURE_LAUNCH},
		{"clSetKernelArg*", FAILURE_ARGUMENT},
		{"clEnqueueRead*", FAILURE_READ},
		{"clEnqueue*Map*", FAILURE_READ},
		{"clEnqueueWrite*", FAILURE_WRITE},
		{"clEnqueue*Fill*", FAILURE_WRITE},
		{"clEnqueueCopy*", FAILURE_WRITE},
		{"clEnqueue*Mem[cs]*", FAILURE_WRITE},
		{"clEnqueue*Unmap*", FAILURE_WRITE},
		{"clCreate*", FAILURE_CREATION},
		{"cl*Program", FAILURE_BUILD},
		{"clClone*", FAILURE_CREATION},
		{"cl*Alloc*", FAILURE_CREATION},
		{"clFinish", FAILURE_WAIT},
		{"cl*Wait*", FAILURE_WAIT},
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (fnmatch(kinds[i].pattern, name, 0) == 0)
			return kinds[i].kind;
	return FAILURE_OTHER;
}

/* The log of the failed build that was made at the same place. */
static const char *find_log(struct reader *reader, const struct failed_call *call)
{
	struct error ignored;

	for (uint64_t id = 0; reader_next_id(reader, RECORD_BUILD, &id, &ignored) > 0;) {
		const struct build *build = reader_build(reader, id, &ignored);

		if (build && build->status && build->site == call->site && build->log &&
		    call->cause && strstr(build->log, call->cause))
			return build->log;
	}
	return NULL;
}

static const struct access *find_write(const struct command *command, uint64_t memory)
{
	for (size_t i = 0; command->kind != COMMAND_MAP && i < command->access_count; i++)
		if (command->accesses[i].memory == memory &&
		    command->accesses[i].mode != ACCESS_READ)
			return &command->accesses[i];
	return NULL;
}

/*
 * Whether the next to write the memory that the host has read is the host, with other bytes. OpenCV
 * falls back to the CPU in that way: it maps or reads the output before it computes into it.
 */
static bool is_rewritten_by_host(struct reader *reader, const struct command *read)
{
	const struct access *seen = read->accesses;
	uint64_t id = read->id;
	struct error ignored;

	if ((read->kind != COMMAND_READ && read->kind != COMMAND_MAP) || !read->access_count)
		return false;
	for (size_t i = 0; i < MAX_COMMANDS_TO_UPLOAD; i++) {
		SCOPED_ARENA(arena);
		struct command later;

		if (reader_next_id(reader, RECORD_COMMAND, &id, &ignored) <= 0 ||
		    reader_command(reader, id, &later, &arena, &ignored) < 0)
			break;

		const struct access *write = find_write(&later, seen->memory);
		if (write)
			return (later.kind == COMMAND_WRITE || later.kind == COMMAND_UNMAP) &&
			       !content_equal(&write->after, &seen->after);
	}
	return false;
}

static bool has_shared_memory(struct reader *reader, const struct failed_call *call)
{
	SCOPED_ARENA(arena);
	struct command launch;
	struct memory memory;
	struct error ignored;

	if (reader_refused_launch(reader, call->command, &launch, &arena, &ignored) <= 0)
		return false;
	for (size_t i = 0; i < launch.access_count; i++)
		if (reader_memory(reader, launch.accesses[i].memory, &memory, &ignored) == 0 &&
		    (memory.kind == MEMORY_SVM || memory.kind == MEMORY_USM))
			return true;
	return false;
}

static void describe_use(struct reader *reader, struct failure *failure, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	uint64_t id = failure->record->using_command;
	struct command command;
	struct error ignored;

	if (!id || reader_command(reader, id, &command, &scratch, &ignored) < 0)
		return;
	failure->using_place = host_place_read(reader, command.site, arena);
	if (failure->kind == FAILURE_LAUNCH && is_rewritten_by_host(reader, &command))
		failure->may_have_fallback = true;
	if (command.kind != COMMAND_LAUNCH)
		return;

	const struct kernel *kernel = reader_kernel(reader, command.launch.kernel, &ignored);
	failure->using_kernel = kernel ? kernel->name : NULL;
	failure->using_launch = command.launch.number;
}

static struct failure describe(struct reader *reader, const struct failed_call *call,
			       struct arena *arena)
{
	struct failure failure = {
		.kind = kind_of_function(call->call),
		.call = call->call,
		.status = call->status,
		.kernel = call->kernel,
		.cause = call->cause,
		.count = call->count,
		.launches_before = call->launches_before,
		.used_by = call->used_by,
		.using_launch = -1,
		.may_have_fallback = call->recovery == RECOVERY_UNCERTAIN,
		.record = call,
		.place = host_place_read(reader, call->site, arena),
	};

	if (call->cause && strcmp(call->cause, FAILED_AT_EXECUTION) == 0)
		failure.kind = FAILURE_EXECUTION;
	if (failure.kind == FAILURE_BUILD)
		failure.log = find_log(reader, call);
	if (failure.kind == FAILURE_LAUNCH)
		failure.has_shared_memory = has_shared_memory(reader, call);
	describe_use(reader, &failure, arena);
	return failure;
}

static struct failure *find_alike(struct failures_fact *fact, const struct failed_call *call)
{
	for (size_t i = 0; i < fact->count; i++) {
		const struct failed_call *known = fact->items[i].record;

		if (strcmp(known->call, call->call) == 0 && known->status == call->status &&
		    known->site == call->site && known->recovery == call->recovery &&
		    strcmp(known->kernel ? known->kernel : "", call->kernel ? call->kernel : "") ==
			    0)
			return &fact->items[i];
	}
	return NULL;
}

/* A selection keeps the failures that it names, and those whose result a selected launch used. */
static bool is_selected(const struct selection *selection, const struct failure *failure)
{
	if (selection_is_everything(selection))
		return true;
	if (failure->kernel && selection_has_kernel(selection, failure->kernel) &&
	    selection_has_launch(selection, failure->launches_before))
		return true;
	return failure->using_kernel && selection_has_kernel(selection, failure->using_kernel) &&
	       selection_has_launch(selection, (uint64_t)failure->using_launch);
}

static bool has_run(struct reader *reader, uint64_t id)
{
	SCOPED_ARENA(arena);
	struct command command;
	struct error ignored;

	return id && reader_command(reader, id, &command, &arena, &ignored) == 0 &&
	       command.state != STATE_FAILED;
}

/*
 * If a launch was lost for want of its kernel or an argument, the capture cannot show what it
 * would have written, so any later input may lack its results.
 */
static bool may_be_upstream(struct explainer *explainer, const struct failure *failure)
{
	SCOPED_ARENA(arena);
	const struct upstream *upstream = explainer->settings.upstream;
	const struct failed_call *call = failure->record;
	struct command refused;
	struct error ignored;

	if (call->launches_before > upstream->launch)
		return false;
	if (MAP_FIND(&upstream->commands, call->command) ||
	    MAP_FIND(&upstream->commands, call->using_command))
		return true;
	if (failure->kind == FAILURE_ARGUMENT || failure->kind == FAILURE_BUILD ||
	    failure->kind == FAILURE_CREATION)
		return !has_run(explainer->reader, call->using_command);
	if (failure->kind != FAILURE_LAUNCH)
		return false;
	if (call->status == CL_INVALID_KERNEL_ARGS ||
	    reader_refused_launch(explainer->reader, call->command, &refused, &arena, &ignored) <=
		    0)
		return true;
	return upstream_is_writable_by(upstream, explainer, &refused);
}

struct retry_search {
	struct reader *reader;
	const struct failed_call *refusal;
};

static int stop_at_retry(void *context, const struct launch_entry *entry)
{
	const struct retry_search *search = context;
	struct error ignored;
	const struct kernel *kernel = reader_kernel(search->reader, entry->kernel, &ignored);

	return entry->number >= search->refusal->launches_before && kernel &&
	       strcmp(kernel->name, search->refusal->kernel) == 0;
}

/*
 * The shim takes a refused launch for harmless if nothing uses its output, but cannot tell the
 * output if arguments are missing. If such a kernel never ran, and a later result is far from what
 * the user expects, the refusal and the kernel's failed arguments are suspect after all.
 */
static bool is_abandoned(const struct explainer *explainer, const struct failed_call *call)
{
	const struct upstream *upstream = explainer->settings.upstream;
	struct failed_calls calls = reader_failed_calls(explainer->reader);
	struct error ignored;

	if (!upstream || !upstream->is_far_from_file || !call->kernel ||
	    call->recovery != RECOVERY_RECOVERED ||
	    (call->status != CL_INVALID_KERNEL_ARGS &&
	     kind_of_function(call->call) != FAILURE_ARGUMENT))
		return false;
	for (const struct failed_call *at = call; at < calls.items + calls.count; at++)
		if (at->status == CL_INVALID_KERNEL_ARGS && at->kernel &&
		    strcmp(at->kernel, call->kernel) == 0)
			return reader_scan_launches(explainer->reader, stop_at_retry,
						    &(struct retry_search){explainer->reader, at},
						    &ignored) == 0;
	return false;
}

void observe_failures(struct explainer *explainer, struct failures_fact *fact)
{
	struct failed_calls calls = reader_failed_calls(explainer->reader);
	const struct run *run = reader_run(explainer->reader);
	struct arena *arena = &explainer->explanation->arena;

	if (!calls.is_known)
		return;
	for (size_t i = 0; i < calls.count && fact->count < MAX_FAILURES; i++) {
		bool is_suspect = is_abandoned(explainer, &calls.items[i]);

		if (!may_have_lost_work(calls.items[i].recovery) && !is_suspect)
			continue;

		struct failure *alike = find_alike(fact, &calls.items[i]);
		if (alike) {
			alike->count += calls.items[i].count;
			continue;
		}

		struct failure failure = describe(explainer->reader, &calls.items[i], arena);
		failure.is_abandoned = is_suspect;
		if (explainer->settings.upstream
			    ? may_be_upstream(explainer, &failure)
			    : is_selected(explainer->settings.selection, &failure))
			*APPEND(arena, fact->items, fact->count) = failure;
	}
	fact->has_ended_badly = run->ending || run->exit_status;
	fact->fact.answer = yes_or_no(fact->count);
}
