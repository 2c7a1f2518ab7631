/*
 * Follows uninitialised buffers through the whole run. Their contents are a fault only if they
 * reach the host: through a kernel's computation, or as results that the kernel left out.
 */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/uninit/taint.h"

/* After so many launches that were in order, a kernel is trusted to write what it is given. */
#define MAX_RUNS_OF_KERNEL 8

static bool is_tainted(struct taint_tracker *tracker, const struct access *access)
{
	const struct tracked_buffer *entry = taint_find(tracker, access->memory);

	for (uint64_t at = 0; entry && at < access->region.width; at++) {
		uint8_t state = entry->states[access->region.offset + at];

		if (state >= BYTE_TAINTED &&
		    tracker->uses[state - BYTE_TAINTED].fate == FATE_UNUSED)
			return true;
	}
	return false;
}

static void follow_launch(struct taint_tracker *tracker, const struct command *command)
{
	bool is_open = false, has_taint = false;

	for (size_t i = 0; i < command->access_count; i++) {
		is_open |= taint_has_uninit(tracker, &command->accesses[i]);
		has_taint |= is_tainted(tracker, &command->accesses[i]);
	}
	if (!is_open)
		return;

	unsigned *runs = MAP_GET(&tracker->runs, command->launch.kernel, unsigned);
	if (has_taint || (*runs)++ < MAX_RUNS_OF_KERNEL)
		taint_follow_launch(tracker, command);
	else
		taint_assume_written(tracker, command);
}

static void follow_run(struct taint_tracker *tracker)
{
	struct explainer *explainer = tracker->explainer;
	struct error err;
	int more;

	explainer->total = reader_run(explainer->reader)->command_count;
	for (uint64_t id = 0;
	     (more = reader_next_id(explainer->reader, RECORD_COMMAND, &id, &err)) > 0;) {
		SCOPED_ARENA(arena);
		struct command command;

		explainer->done = id;
		explainer_show_progress(explainer, NULL, "following never-written memory");
		if (!explainer_can_continue(explainer) ||
		    (more = reader_command(explainer->reader, id, &command, &arena, &err)) < 0)
			break;
		if (command.kind == COMMAND_LAUNCH && command.state == STATE_SKIPPED &&
		    !command.access_count)
			break;
		if (command.kind == COMMAND_LAUNCH)
			follow_launch(tracker, &command);
		else
			taint_follow_transfer(tracker, &command);
	}
	if (more < 0)
		runner_fail(explainer->runner, &err);
	if (more <= 0)
		return;
	tracker->fact->stopped_at = explainer->done;
	tracker->fact->met_unrecorded_launch = explainer_can_continue(explainer);
	explainer->explanation->is_out_of_time |= !explainer_can_continue(explainer);
}

static bool is_selected(const struct explainer *explainer, int64_t launch, const char *kernel)
{
	const struct selection *selection = explainer->settings.selection;

	return selection_has_launch(selection, (uint64_t)launch) &&
	       selection_has_kernel(selection, kernel);
}

static bool zeros_end_strays(const struct launch_analysis *analysis, const struct uninit_use *use)
{
	if (!oclgrind_find_report(analysis_oclgrind_run(analysis), REPORT_BAD_READ,
				  REPORT_BAD_WRITE))
		return false;

	struct bytes recorded = analysis->launch->inputs[use->access];
	struct bytes *inputs = must(arena_alloc(
		analysis->scratch, analysis->launch->command.access_count, sizeof *inputs));
	uint8_t *bytes = must(arena_copy(analysis->scratch, recorded.data, recorded.size));

	memset(bytes + use->from, 0, use->to - use->from);
	inputs[use->access] = (struct bytes){bytes, recorded.size};

	struct oclgrind_run zeroed =
		oclgrind_rerun_unchecked(analysis, &(struct variation){.inputs = inputs}, 0);
	return !zeroed.reason && !oclgrind_find_report(&zeroed, REPORT_BAD_READ, REPORT_BAD_WRITE);
}

static void add_use(struct taint_tracker *tracker, struct uninit_use use)
{
	SCOPED_ARENA(arena);
	struct explainer *explainer = tracker->explainer;
	struct command command;
	struct launch_analysis analysis;

	if (use.fate == FATE_UNUSED || !is_selected(explainer, use.launch, use.kernel) ||
	    !explainer_read_launch(explainer, (uint64_t)use.launch, &command, &arena))
		return;
	if (!analysis_open(&analysis, explainer, &command)) {
		use.location = oclgrind_locate_access(&analysis, use.access, REPORT_BAD_READ,
						      use.from, use.to);
		use.leads_astray = zeros_end_strays(&analysis, &use);
	}
	analysis_close(&analysis);
	*APPEND(&explainer->explanation->arena, tracker->fact->uses, tracker->fact->use_count) =
		use;
}

static void add_part(struct taint_tracker *tracker, const struct missing_output *missing)
{
	SCOPED_ARENA(arena);
	struct explainer *explainer = tracker->explainer;
	struct uninit_buffers_fact *fact = tracker->fact;
	struct command command;
	struct launch_analysis analysis;

	if (!explainer_read_launch(explainer, missing->partial->launch, &command, &arena))
		return;
	if (!analysis_open(&analysis, explainer, &command) &&
	    is_selected(explainer, command.launch.number, analysis.launch->kernel->name)) {
		struct unwritten_part part = unwritten_describe(&(struct unwritten_bytes){
			&analysis, &analysis.check_side.setup, missing->partial->access,
			.marks = missing->marks});

		/* A launch that stores nothing is to blame only if a change makes it store. */
		if (!missing->partial->is_idle || part.mend != STORE_MEND_NONE)
			*APPEND(analysis.result_arena, fact->parts, fact->part_count) = part;
	}
	analysis_close(&analysis);
}

static const char *why_not(const struct run *run)
{
	if (run->origin != RUN_ORIGIN_RECORD)
		return "the capture of a replay has no transfers";
	return run_is_selective(run) ? "the recording left launches out" : NULL;
}

void observe_uninit_buffers(struct explainer *explainer, struct uninit_buffers_fact *fact)
{
	fact->fact.reason = why_not(reader_run(explainer->reader));
	if (fact->fact.reason)
		return;

	struct taint_tracker *tracker = must(calloc(1, sizeof *tracker));
	tracker->explainer = explainer;
	tracker->fact = fact;
	tracker->reads.types = runner_types(explainer->runner);
	follow_run(tracker);
	/* What a pass found before its time ran out is still worth a line. */
	explainer_set_deadline(explainer, 1);
	for (size_t i = 0; i < tracker->use_count; i++)
		add_use(tracker, tracker->uses[i]);
	for (size_t i = 0; i < tracker->missing_count; i++)
		add_part(tracker, &tracker->missing_outputs[i]);
	fact->fact.answer = yes_or_no(fact->use_count || fact->part_count);
	taint_free(tracker);
	free(tracker);
}
