/*
 * Follows uninitialised buffers through the whole run. Their contents are a fault only if they
 * reach the host: through a kernel's computation, or as results that the kernel left out.
 */
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/uninit_buffers.h"
#include "analysis/explain/observe/oclgrind.h"
#include "lib/base/number.h"

/* After so many launches that were in order, a kernel is trusted to write what it is given. */
#define MAX_RUNS_OF_KERNEL 8

static bool is_tainted(struct taint_tracker *tracker, const struct access *access)
{
	const struct tracked_buffer *entry = taint_find(tracker, access->memory);

	for (uint64_t at = 0; entry && at < access->region.width; at++) {
		uint8_t state = entry->states[access->region.offset + at];

		if (state >= BYTE_TAINTED && !tracker->uses[state - BYTE_TAINTED].consequence)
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
	if (runner_time_left(tracker->explainer->runner) &&
	    (has_taint || (*runs)++ < MAX_RUNS_OF_KERNEL))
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
		if (!runner_time_left(explainer->runner) || runner_error(explainer->runner) ||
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
	explainer->explanation->is_out_of_time |= more > 0 && !runner_time_left(explainer->runner);
	if (more < 0)
		runner_fail(explainer->runner, &err);
	else if (more)
		notes_add(&explainer->explanation->gaps,
			  "never-written memory from command %" PRIu64 " on: %s", explainer->done,
			  runner_time_left(explainer->runner) ? "a launch was not recorded"
							      : "no time");
}

static struct finding *report_uninit_use(const struct launch_analysis *analysis,
					 const void *subject)
{
	const struct uninit_use *use = subject;
	const char *argument = analysis_argument_text(analysis, use->access);
	struct finding *finding = add_finding(
		analysis, CAUSE_UNINITIALIZED_MEMORY,
		analysis_printf(analysis, "The kernel reads bytes of %s that nothing has written.",
				argument));

	finding->is_guess = use->is_guess;
	add_evidence(analysis, finding, "No transfer or launch before it wrote bytes %s to %s%s",
		     number_grouped(use->from).text, number_grouped(use->to - 1).text,
		     use->has_more ? ", among others" : "");
	if (use->tainted)
		add_evidence(analysis, finding,
			     "With other contents there, %s bytes of the result change",
			     number_grouped(use->tainted).text);
	add_evidence(analysis, finding, "%s", use->consequence);
	finding->location =
		oclgrind_locate_access(analysis, use->access, REPORT_BAD_READ, use->from, use->to);
	finding->remedy.text =
		"Fill the buffer before this launch, as with clEnqueueFillBuffer, or keep "
		"the kernel from reading that part.";
	return finding;
}

static struct finding *report_missing_output(const struct launch_analysis *analysis,
					     const void *subject)
{
	const struct missing_output *missing = subject;
	const struct partial_write *partial = missing->partial;
	struct finding *finding = add_finding(
		analysis, CAUSE_UNINITIALIZED_MEMORY,
		analysis_printf(
			analysis,
			"The kernel leaves part of %s unwritten, and the host reads that part.",
			analysis_argument_text(analysis, partial->access)));

	add_evidence(analysis, finding,
		     "%s of the %s bytes read keep any pattern that is put there before "
		     "the launch; the first is in element %s",
		     number_grouped(missing->uninit).text, number_grouped(missing->size).text,
		     number_grouped(missing->first / partial->element_size).text);
	finding->location =
		oclgrind_locate_access(analysis, partial->access, REPORT_BAD_WRITE, 0, UINT64_MAX);
	finding->remedy.text =
		"Have the kernel write every element, fill the buffer first, or read only "
		"what was written.";
	return finding;
}

static void report_finding(struct explainer *explainer, uint64_t launch,
			   struct finding *(*make)(const struct launch_analysis *, const void *),
			   const void *subject)
{
	SCOPED_ARENA(arena);
	const struct selection *selection = explainer->settings.selection;
	struct command command;
	struct launch_analysis analysis;

	if (!selection_has_launch(selection, launch) ||
	    !explainer_read_launch(explainer, launch, &command, &arena))
		return;
	if (!analysis_open(&analysis, explainer, &command) &&
	    selection_has_kernel(selection, analysis.launch->kernel->name))
		findings_merge(&explainer->explanation->findings, make(&analysis, subject),
			       &explainer->explanation->arena);
	analysis_close(&analysis);
}

static const char *why_not(const struct run *run)
{
	if (run->origin != RUN_ORIGIN_RECORD)
		return "the capture of a replay has no transfers";
	return run_is_selective(run) ? "the recording left launches out" : NULL;
}

void try_uninit_buffers(struct explainer *explainer)
{
	struct taint_tracker *tracker = must(calloc(1, sizeof *tracker));
	const char *reason = why_not(reader_run(explainer->reader));

	tracker->explainer = explainer;
	tracker->reads.types = runner_types(explainer->runner);
	if (reason)
		notes_add(&explainer->explanation->gaps, "never-written memory: %s", reason);
	else
		follow_run(tracker);
	explainer_set_deadline(explainer, 1);
	for (size_t i = 0; i < tracker->use_count; i++)
		if (tracker->uses[i].consequence)
			report_finding(explainer, tracker->uses[i].launch, report_uninit_use,
				       &tracker->uses[i]);
	for (size_t i = 0; i < tracker->missing_count; i++)
		report_finding(explainer, tracker->missing_outputs[i].partial->launch,
			       report_missing_output, &tracker->missing_outputs[i]);
	taint_free(tracker);
	free(tracker);
}
