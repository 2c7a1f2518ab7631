#include "tools/processes/process_loop.h"

#include <assert.h>

#include "lib/util/util.h"
#include "tools/subcommand.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"

#define COMMAND_WIDTH 60

static bool has_work(const struct process_loop *loop, struct reader *reader)
{
	SCOPED_ARENA(arena);
	struct error ignored;
	uint64_t build = 0;

	if (loop->required_work == NEEDS_BUILDS)
		return reader_next_id(reader, RECORD_BUILD, &build, &ignored) != 0;
	if (loop->required_work == NEEDS_COMMANDS && selection_is_everything(loop->selection))
		return reader_run(reader)->command_count ||
		       failed_calls_summary(reader_failed_calls(reader), &arena);
	if (loop->required_work == NEEDS_LAUNCHES_OR_FAILURES &&
	    failed_calls_summary(reader_failed_calls(reader), &arena))
		return true;
	return may_have_launch(reader, loop->selection);
}

/*
 * Whether any of the captures has work to examine. If none has, prints their failed calls, which
 * may be the reason.
 */
static bool is_relevant(const struct process_loop *loop, char *const *paths, size_t count)
{
	bool found = false;
	struct error ignored;

	for (size_t i = 0; !found && i < count; i++) {
		struct reader *reader = reader_open(paths[i], &ignored);

		found = !reader || run_incomplete_reason(reader_run(reader)) ||
			has_work(loop, reader);
		reader_close(reader);
	}
	for (size_t i = 0; !found && i < count; i++)
		warn_of_failed_calls_in(paths[i]);
	return found;
}

static int status_rank(int status)
{
	if (status == EXIT_DIFFERENT)
		return 2;
	return status == EXIT_TROUBLE ? 1 : 0;
}

static void add_process(struct process_loop *loop, struct process process)
{
	process.text = must(arena_strdup(&loop->arena, process.text));
	*APPEND(&loop->arena, loop->processes, loop->count) = process;
	if (status_rank(process.status) > status_rank(loop->status))
		loop->status = process.status;
}

static void add_unexamined(struct process_loop *loop, char **paths, size_t count, const char *text)
{
	add_process(loop, (struct process){paths, count, .status = EXIT_TROUBLE, text});
}

static void add_unpaired(struct process_loop *loop, char **path)
{
	struct error err;

	if (!is_relevant(loop, path, 1))
		return;

	struct reader *reader = reader_open(*path, &err);
	const char *command = reader ? reader_run(reader)->command_line : NULL;
	if (reader && loop->division.is_redistributed)
		error_set(&err,
			  "not compared, since the runs divide the work among their processes "
			  "differently; all together have the same results");
	else if (reader)
		error_set(&err, "not compared, since another run has no such process: %s",
			  abridged(command ? command : "", COMMAND_WIDTH, &loop->arena));
	reader_close(reader);
	add_unexamined(loop, path, 1, err.text);
}

/* Adds the capture of `other` to each process of `first` that `other` has too. */
static void add_partners(struct process_loop *loop, struct process *processes,
			 const struct recording *first, const struct recording *other)
{
	SCOPED_ARENA(arena);
	bool compares_results = loop->required_work != NEEDS_BUILDS;
	const struct partner *partners =
		pair_processes(first, other, compares_results ? &loop->division : NULL, &arena);
	bool *is_paired = must(arena_alloc(&arena, other->count, sizeof *is_paired));

	for (size_t i = 0; i < first->count; i++)
		if (partners[i].index != NO_PARTNER) {
			processes[i].paths[processes[i].count++] = other->paths[partners[i].index];
			processes[i].has_other_tasks |= partners[i].has_other_tasks;
			is_paired[partners[i].index] = true;
		}
	for (size_t i = 0; i < other->count; i++)
		if (!is_paired[i])
			add_unpaired(loop, &other->paths[i]);
}

/*
 * Lists the processes to examine, and returns how many. If none is relevant, the first is listed
 * anyway, so that the subcommand can say what it lacks.
 */
static size_t list_processes(struct process_loop *loop, const struct recording *recordings,
			     size_t count, struct process *processes)
{
	size_t kept = 0;

	for (size_t i = 0; i < recordings->count; i++) {
		processes[i].paths = must(arena_alloc(&loop->arena, count, sizeof(char *)));
		processes[i].paths[processes[i].count++] = recordings->paths[i];
	}
	for (size_t i = 1; i < count; i++)
		add_partners(loop, processes, recordings, &recordings[i]);
	for (size_t i = 0; loop->has_several && i < recordings->count; i++) {
		if (processes[i].count < count)
			add_unpaired(loop, processes[i].paths);
		if (processes[i].count >= MIN(count, 2) &&
		    is_relevant(loop, processes[i].paths, processes[i].count))
			processes[kept++] = processes[i];
	}
	if (kept || loop->count)
		return kept;
	for (size_t i = 0; i < count; i++)
		processes[0].paths[i] = recordings[i].paths[0];
	processes[0].count = count;
	/* Only to print the failed calls, which the loop above does for several processes. */
	if (!loop->has_several)
		is_relevant(loop, processes->paths, count);
	return 1;
}

static bool is_worse(const struct process *a, const struct process *b)
{
	if (a->status != b->status)
		return status_rank(a->status) > status_rank(b->status);
	return a->priority > b->priority;
}

/* A failure does not end the loop, since it must not hide a difference in another process. */
static void examine_process(struct process_loop *loop, struct process *process, struct error *err)
{
	void *result = loop->examine(loop->context, process, err);

	if (!result) {
		add_unexamined(loop, process->paths, process->count, err->text);
		return;
	}
	add_process(loop, *process);
	if (loop->worst && !is_worse(process, &loop->processes[loop->worst_index])) {
		loop->release(result);
		return;
	}
	if (loop->worst)
		loop->release(loop->worst);
	loop->worst = result;
	loop->worst_index = loop->count - 1;
}

int process_loop_run(struct process_loop *loop, char *const *names, size_t count, struct error *err)
{
	assert(count > 0 && !loop->worst);

	struct arena *arena = &loop->arena;
	const struct recording *recordings = recordings_named(names, count, arena);
	struct process *processes = must(arena_alloc(arena, recordings->count, sizeof *processes));

	for (size_t i = 0; i < count; i++)
		loop->has_several |= recordings[i].count + recordings[i].missing > 1;

	size_t listed = list_processes(loop, recordings, count, processes);
	if (!listed)
		error_set(err, "%s: %s", loop->processes->paths[0], loop->processes->text);
	for (size_t i = 0; i < listed; i++) {
		processes[i].remaining = listed - i;
		processes[i].has_siblings = loop->has_several;
		processes[i].unshared_tasks = &loop->division.unshared_tasks;
		examine_process(loop, &processes[i], err);
	}
	for (size_t i = 0; i < count; i++)
		if (recordings[i].missing)
			add_unexamined(loop, recordings[i].paths, 1,
				       recording_missing_text(&recordings[i], arena));
	return loop->worst ? 0 : -1;
}

void process_loop_free(struct process_loop *loop)
{
	if (loop->worst)
		loop->release(loop->worst);
	map_free(&loop->division.unshared_tasks);
	arena_free(&loop->arena);
}
