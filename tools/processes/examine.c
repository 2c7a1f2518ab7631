#include "tools/processes/examine.h"

#include "analysis/diff/pairing.h"
#include "lib/base/must.h"
#include "tools/subcommand.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"

#define COMMAND_WIDTH 60

static bool has_work(const struct examination *examination, struct reader *reader)
{
	SCOPED_ARENA(arena);
	struct error ignored;
	uint64_t build = 0;

	if (examination->interest == INTEREST_BUILDS)
		return reader_next_id(reader, RECORD_BUILD, &build, &ignored) != 0;
	if (examination->interest == INTEREST_COMMANDS &&
	    selection_is_everything(examination->selection))
		return reader_run(reader)->command_count ||
		       failed_calls_summary(reader_failed_calls(reader), &arena);
	return may_have_launch(reader, examination->selection);
}

/* If the captures have nothing to examine, this names their failed calls, which may be why. */
static bool matters(const struct examination *examination, char *const *paths, size_t count)
{
	bool found = false;
	struct error ignored;

	for (size_t i = 0; !found && i < count; i++) {
		struct reader *reader = reader_open(paths[i], &ignored);

		found = !reader || run_incompleteness(reader_run(reader)) ||
			has_work(examination, reader);
		reader_close(reader);
	}
	for (size_t i = 0; !found && i < count; i++)
		remark_failed_calls_in(paths[i]);
	return found;
}

/* A difference outranks trouble. */
static int status_rank(int status)
{
	return status == EXIT_DIFFERENT ? 2 : status == EXIT_TROUBLE;
}

static void add_process(struct examination *examination, struct process process)
{
	process.text = must(arena_strdup(&examination->arena, process.text));
	*APPEND(&examination->arena, examination->processes, examination->count) = process;
	if (status_rank(process.status) > status_rank(examination->status))
		examination->status = process.status;
}

static void add_trouble(struct examination *examination, char **paths, size_t count,
			const char *text)
{
	add_process(examination, (struct process){paths, count, .status = EXIT_TROUBLE, text});
}

static void add_unpaired(struct examination *examination, char **path)
{
	struct error err;

	if (!matters(examination, path, 1))
		return;

	struct reader *reader = reader_open(*path, &err);
	const char *command = reader ? reader_run(reader)->command_line : NULL;
	if (reader && examination->is_work_redistributed)
		error_set(&err,
			  "not compared, since the runs divide the work among their processes "
			  "differently; all together have the same results");
	else if (reader)
		error_set(&err, "not compared, since another run has no such process: %s",
			  abridged(command ? command : "", COMMAND_WIDTH, &examination->arena));
	reader_close(reader);
	add_trouble(examination, path, 1, err.text);
}

/* Adds the capture of `other` to each process of `first` that `other` has too. */
static void add_partners(struct examination *examination, struct process *processes,
			 const struct recording *first, const struct recording *other)
{
	SCOPED_ARENA(arena);
	bool compares_results = examination->interest != INTEREST_BUILDS;
	const struct partner *partners = pair_processes(
		first, other, compares_results ? &examination->is_work_redistributed : NULL,
		&arena);
	bool *is_paired = must(arena_alloc(&arena, other->count, sizeof *is_paired));

	for (size_t i = 0; i < first->count; i++)
		if (partners[i].index != NO_PARTNER) {
			processes[i].paths[processes[i].count++] = other->paths[partners[i].index];
			processes[i].has_other_tasks |= partners[i].has_other_tasks;
			is_paired[partners[i].index] = true;
		}
	for (size_t i = 0; i < other->count; i++)
		if (!is_paired[i])
			add_unpaired(examination, &other->paths[i]);
}

/* The processes to examine. If none matters that is the first, of which the command complains. */
static size_t list_processes(struct examination *examination, const struct recording *recordings,
			     size_t count, struct process *processes)
{
	size_t kept = 0;

	for (size_t i = 0; i < recordings->count; i++) {
		processes[i].paths = must(arena_alloc(&examination->arena, count, sizeof(char *)));
		processes[i].paths[processes[i].count++] = recordings->paths[i];
	}
	for (size_t i = 1; i < count; i++)
		add_partners(examination, processes, recordings, &recordings[i]);
	for (size_t i = 0; examination->has_several && i < recordings->count; i++) {
		if (processes[i].count < count)
			add_unpaired(examination, processes[i].paths);
		if (processes[i].count >= MIN(count, 2) &&
		    matters(examination, processes[i].paths, processes[i].count))
			processes[kept++] = processes[i];
	}
	if (kept || examination->count)
		return kept;
	for (processes->count = 0; processes->count < count; processes->count++)
		processes->paths[processes->count] = recordings[processes->count].paths[0];
	if (!examination->has_several)
		matters(examination, processes->paths, count);
	return 1;
}

static bool fares_worse(const struct process *a, const struct process *b)
{
	return a->status != b->status ? status_rank(a->status) > status_rank(b->status)
				      : a->severity > b->severity;
}

/* One process that cannot be examined must not hide a difference in another. */
static void examine_process(struct examination *examination, struct process *process,
			    struct error *err)
{
	void *result = examination->examine(examination->context, process, err);

	if (!result) {
		add_trouble(examination, process->paths, process->count, err->text);
		return;
	}
	add_process(examination, *process);
	if (examination->worst &&
	    !fares_worse(process, &examination->processes[examination->worst_index])) {
		examination->release(result);
		return;
	}
	if (examination->worst)
		examination->release(examination->worst);
	examination->worst = result;
	examination->worst_index = examination->count - 1;
}

int examine_recordings(struct examination *examination, char *const *names, size_t count,
		       struct error *err)
{
	struct arena *arena = &examination->arena;
	const struct recording *recordings = recordings_named(names, count, arena);
	struct process *processes = must(arena_alloc(arena, recordings->count, sizeof *processes));

	for (size_t i = 0; i < count; i++)
		examination->has_several |= recordings[i].count + recordings[i].missing > 1;

	size_t listed = list_processes(examination, recordings, count, processes);
	if (!listed)
		error_set(err, "%s: %s", examination->processes->paths[0],
			  examination->processes->text);
	for (size_t i = 0; i < listed; i++) {
		processes[i].remaining = listed - i;
		processes[i].has_siblings = examination->has_several;
		examine_process(examination, &processes[i], err);
	}
	for (size_t i = 0; i < count; i++)
		if (recordings[i].missing)
			add_trouble(examination, recordings[i].paths, 1,
				    recording_missing_text(&recordings[i], arena));
	return examination->worst ? 0 : -1;
}

void examination_free(struct examination *examination)
{
	if (examination->worst)
		examination->release(examination->worst);
	arena_free(&examination->arena);
}
