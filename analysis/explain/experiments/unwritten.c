/*
 * Memory that nothing has written holds what the allocator left there. That is a fault only if it
 * reaches the host: through a kernel's arithmetic, or as results that the kernel left out.
 */
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/unwritten.h"
#include "analysis/explain/simulation.h"
#include "lib/base/number.h"

/* After so many launches that were in order, a kernel is trusted to write what it is given. */
#define MOST_RUNS_OF_KERNEL 8

static bool is_tainted(struct ledger *ledger, const struct access *access)
{
	const struct ledger_entry *entry = ledger_find(ledger, access->memory);

	for (uint64_t at = 0; entry && at < access->region.width; at++) {
		uint8_t state = entry->states[access->region.offset + at];

		if (state >= BYTE_TAINTED && !ledger->leaks[state - BYTE_TAINTED].consequence)
			return true;
	}
	return false;
}

static void follow_launch(struct ledger *ledger, const struct command *command)
{
	bool is_open = false, has_taint = false;

	for (size_t i = 0; i < command->access_count; i++) {
		is_open |= ledger_is_open(ledger, &command->accesses[i]);
		has_taint |= is_tainted(ledger, &command->accesses[i]);
	}
	if (!is_open)
		return;

	unsigned *runs = MAP_GET(&ledger->runs, command->launch.kernel, unsigned);
	if (lab_time_left(ledger->study->lab) && (has_taint || (*runs)++ < MOST_RUNS_OF_KERNEL))
		ledger_follow_launch(ledger, command);
	else
		ledger_assume_launch(ledger, command);
}

static void follow_run(struct ledger *ledger)
{
	struct study *study = ledger->study;
	struct error err;
	int more;

	study->total = reader_run(study->reader)->command_count;
	for (uint64_t id = 0;
	     (more = reader_next_id(study->reader, RECORD_COMMAND, &id, &err)) > 0;) {
		SCOPED_ARENA(arena);
		struct command command;

		study->done = id;
		study_report(study, NULL, "following never-written memory");
		if (!lab_time_left(study->lab) || lab_damage(study->lab) ||
		    (more = reader_command(study->reader, id, &command, &arena, &err)) < 0)
			break;
		if (command.kind == COMMAND_LAUNCH && command.state == STATE_SKIPPED &&
		    !command.access_count)
			break;
		if (command.kind == COMMAND_LAUNCH)
			follow_launch(ledger, &command);
		else
			ledger_follow_transfer(ledger, &command);
	}
	study->explanation->is_out_of_time |= more > 0 && !lab_time_left(study->lab);
	if (more < 0)
		lab_fail(study->lab, &err);
	else if (more)
		notes_add(&study->explanation->gaps,
			  "never-written memory from command %" PRIu64 " on: %s", study->done,
			  lab_time_left(study->lab) ? "a launch was not recorded" : "no time");
}

static struct finding *accuse_of_leak(struct inquiry *inquiry, const void *subject)
{
	const struct leak *leak = subject;
	const char *argument = inquiry_argument(inquiry, leak->access);
	struct finding *finding =
		conclude(inquiry, CAUSE_UNINITIALIZED_MEMORY,
			 phrase(inquiry, "The kernel reads bytes of %s that nothing has written.",
				argument));

	finding->is_guess = leak->is_guess;
	testify(inquiry, finding, "No transfer or launch before it wrote bytes %s to %s%s",
		number_grouped(leak->from).text, number_grouped(leak->to - 1).text,
		leak->has_more ? ", among others" : "");
	if (leak->tainted)
		testify(inquiry, finding,
			"With other contents there, %s bytes of the result change",
			number_grouped(leak->tainted).text);
	testify(inquiry, finding, "%s", leak->consequence);
	finding->place =
		simulate_access(inquiry, leak->access, REPORT_BAD_READ, leak->from, leak->to);
	finding->remedy.text =
		"Fill the buffer before this launch, as with clEnqueueFillBuffer, or keep "
		"the kernel from reading that part.";
	return finding;
}

static struct finding *accuse_of_omission(struct inquiry *inquiry, const void *subject)
{
	const struct omission *omission = subject;
	const struct author *author = omission->author;
	struct finding *finding = conclude(
		inquiry, CAUSE_UNINITIALIZED_MEMORY,
		phrase(inquiry,
		       "The kernel leaves part of %s unwritten, and the host reads that part.",
		       inquiry_argument(inquiry, author->access)));

	testify(inquiry, finding,
		"%s of the %s bytes read keep any pattern that is put there before "
		"the launch; the first is in element %s",
		number_grouped(omission->unwritten).text, number_grouped(omission->size).text,
		number_grouped(omission->first / author->element_size).text);
	finding->place = simulate_access(inquiry, author->access, REPORT_BAD_WRITE, 0, UINT64_MAX);
	finding->remedy.text =
		"Have the kernel write every element, fill the buffer first, or read only "
		"what was written.";
	return finding;
}

static void accuse(struct study *study, uint64_t launch,
		   struct finding *(*make)(struct inquiry *, const void *), const void *subject)
{
	SCOPED_ARENA(arena);
	const struct selection *selection = study->settings.selection;
	struct command command;
	struct inquiry inquiry;

	if (!selection_has_launch(selection, launch) ||
	    !study_read_launch(study, launch, &command, &arena))
		return;
	if (!inquiry_open(&inquiry, study, &command) &&
	    selection_has_kernel(selection, inquiry.specimen.kernel->name))
		findings_add(&study->explanation->findings, make(&inquiry, subject),
			     &study->explanation->arena);
	inquiry_close(&inquiry);
}

static const char *why_not(const struct run *run)
{
	if (run->origin != ORIGIN_RECORD)
		return "the capture of a replay has no transfers";
	return run_is_selective(run) ? "the recording left launches out" : NULL;
}

void try_unwritten_memory(struct study *study)
{
	struct ledger *ledger = must(calloc(1, sizeof *ledger));
	const char *obstacle = why_not(reader_run(study->reader));

	ledger->study = study;
	ledger->reads.types = lab_types(study->lab);
	if (obstacle)
		notes_add(&study->explanation->gaps, "never-written memory: %s", obstacle);
	else
		follow_run(ledger);
	study_allow(study, 1);
	for (size_t i = 0; i < ledger->leak_count; i++)
		if (ledger->leaks[i].consequence)
			accuse(study, ledger->leaks[i].launch, accuse_of_leak, &ledger->leaks[i]);
	for (size_t i = 0; i < ledger->omission_count; i++)
		accuse(study, ledger->omissions[i].author->launch, accuse_of_omission,
		       &ledger->omissions[i]);
	ledger_free(ledger);
	free(ledger);
}
