/* The pass over the commands, and the notes on what it could not check. See order.h. */
#include "analysis/order/order.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/order/mappings.h"
#include "lib/base/number.h"
#include "lib/util/util.h"

const char *const order_kind_names[] = {"race", "still-mapped", "source-changed", "never-awaited",
					NULL};
const char *const order_doubt_names[] = {
	"none",	       "thread-locks", "blocking-write", "bytes-read",	"bytes-written",
	"same-values", "atomics",      "read-mapping",	 "unseen-wait", NULL,
};

struct pass {
	struct reader *reader;
	struct graph *graph;
	struct access_history *history;
	struct mappings mappings;
	struct collector collector;
	/* Non-blocking reads that the host may not yet have seen complete. */
	struct stamped_access *reads;
	size_t read_count, read_room;
	/* The command at which the graph gave up, or 0. */
	uint64_t gave_up_at;
	/* Launches for which the capture does not have what they wrote. */
	uint64_t unrecorded_launches;
	struct notes *gaps;
	struct error *err;
};

static void forget_awaited_reads(struct pass *pass)
{
	size_t count = 0;

	for (size_t i = 0; i < pass->read_count; i++)
		if (!vclock_has(graph_seen_complete(pass->graph), pass->reads[i].stamp))
			pass->reads[count++] = pass->reads[i];
	pass->read_count = count;
}

static void add_open_read(struct pass *pass, struct stamped_access read)
{
	if (pass->read_count == pass->read_room) {
		forget_awaited_reads(pass);
		pass->read_room = 2 * pass->read_count + 64;
		pass->reads = must(reallocarray(pass->reads, pass->read_room, sizeof read));
	}
	pass->reads[pass->read_count++] = read;
}

/* Takes each command that touches memory, once the graph knows what comes before it. */
static int visit_ordered(void *context, const struct ordered_command *ordered)
{
	struct pass *pass = context;
	const struct streamed_command *command = ordered->command;
	struct stamped_access stamped = stamped_access_of(ordered, 0);

	conflict_checker_add_budget(pass->collector.checker);
	if (command->kind == COMMAND_READ && !command->blocking)
		add_open_read(pass, stamped);
	if (command->kind == COMMAND_WRITE && command->marks & MARK_SOURCE_CHANGED &&
	    collector_add_single(&pass->collector, ORDER_SOURCE_CHANGED, &stamped) < 0)
		return -1;
	if (mappings_add(&pass->mappings, ordered) < 0)
		return -1;
	return access_history_add(pass->history, ordered, graph_seen_complete(pass->graph));
}

/* From `command` on, the application may have had order that the capture does not show. */
static void note_possible_wait(struct pass *pass, uint64_t command, const char *reason)
{
	if (!pass->collector.unseen_wait)
		pass->collector.unseen_wait = command;
	notes_add(pass->gaps, "%s", reason);
}

static int note_unseen_waits(struct pass *pass, const struct streamed_command *command)
{
	SCOPED_ARENA(arena);
	struct command full_command;

	if (command->status < 0 && command->kind == COMMAND_SET_EVENT)
		note_possible_wait(pass, command->id,
				   "a user event failed, and waits that fail are not recorded");
	else if (command->state == STATE_FAILED && !command_was_refused(command))
		note_possible_wait(pass, command->id,
				   "a command failed, and waits that fail are not recorded");
	if (command->kind != COMMAND_OTHER && !(command->marks & MARK_UNSEEN_ORDER))
		return 0;
	if (reader_command(pass->reader, command->id, &full_command, &arena, pass->err) < 0)
		return -1;
	/* Format 1 has no mark on this call. */
	if (strcmp(full_command.call, "clEnqueueWaitSemaphoresKHR") == 0)
		note_possible_wait(pass, command->id,
				   "the order that semaphores make is not recorded");
	else if (command->marks & MARK_UNSEEN_ORDER)
		note_possible_wait(
			pass, command->id,
			must(arena_printf(&arena,
					  "a call of %s may have waited for, or ordered, "
					  "more than the capture shows",
					  full_command.call)));
	return 0;
}

/* Takes each command as it was issued. Returns 1, which ends the pass, if the graph gives up. */
static int visit_issued(void *context, const struct streamed_command *command)
{
	struct pass *pass = context;

	if (note_unseen_waits(pass, command) < 0)
		return -1;
	if (!graph_has_waits(pass->graph, command))
		note_possible_wait(pass, command->id,
				   "a command waits for one that the capture lacks");
	if (command->kind == COMMAND_LAUNCH &&
	    (command->state == STATE_SKIPPED || command->state == STATE_UNFINISHED))
		pass->unrecorded_launches++;

	int result = graph_add(pass->graph, command);
	if (result > 0)
		pass->gave_up_at = command->id;
	return result;
}

static int report_open_reads(struct pass *pass)
{
	if (pass->gave_up_at || reader_run(pass->reader)->state != RUN_SEALED)
		return 0;
	forget_awaited_reads(pass);
	for (size_t i = 0; i < pass->read_count; i++)
		if (collector_add_single(&pass->collector, ORDER_NEVER_AWAITED, &pass->reads[i]) <
		    0)
			return -1;
	return 0;
}

static void note_count(struct pass *pass, uint64_t count, const char *one, const char *several,
		       const char *rest)
{
	if (count)
		notes_add(pass->gaps, "%s %s %s", number_grouped(count).text,
			  count == 1 ? one : several, rest);
}

/* Returns whether the check was cut short. */
static bool note_limits(struct pass *pass)
{
	uint64_t incomplete = access_history_first_incomplete(pass->history);

	if (!incomplete ||
	    (pass->mappings.first_incomplete && pass->mappings.first_incomplete < incomplete))
		incomplete = pass->mappings.first_incomplete;
	if (pass->gave_up_at)
		notes_add(pass->gaps, "the order is too tangled to follow past command %" PRIu64,
			  pass->gave_up_at);
	if (incomplete)
		notes_add(pass->gaps,
			  "from command %" PRIu64 " on, there were too many pairs to compare all",
			  incomplete);
	if (pass->collector.overflowed)
		notes_add(pass->gaps, "there are more findings than are listed");
	note_count(pass, graph_blocked_count(pass->graph), "command waits", "commands wait",
		   "for a user event that was never set");
	note_count(pass, pass->unrecorded_launches, "launch has", "launches have",
		   "no record of what was written");
	note_count(pass, pass->collector.disjoint, "unordered pair writes", "unordered pairs write",
		   "different parts of one buffer; which parts a kernel reads is not recorded");
	return pass->gave_up_at || incomplete;
}

static int follow_all_commands(struct reader *reader, int64_t launch, struct order_report *report,
			       struct error *err)
{
	struct pass pass = {.reader = reader, .gaps = &report->gaps, .err = err};

	pass.graph = graph_open(reader, visit_ordered, &pass, err);
	if (!pass.graph)
		return -1;
	collector_begin(&pass.collector, reader, launch, report, err);
	pass.mappings.collector = &pass.collector;
	pass.history = access_history_open(reader_command_stats(reader)->several_threads,
					   collector_add_race, &pass.collector);

	int result = stream_commands(reader, 0, visit_issued, &pass, err);
	if (result >= 0)
		result = report_open_reads(&pass);
	report->is_cut_short = note_limits(&pass);
	collector_end(&pass.collector);
	mappings_free(&pass.mappings);
	access_history_close(pass.history);
	graph_close(pass.graph);
	free(pass.reads);
	return result;
}

/*
 * With one in-order queue: returns 1 if the command shows that the read whose id is at `context` is
 * complete.
 */
static int awaits_read(void *context, const struct streamed_command *command)
{
	if (command->kind == COMMAND_WAIT)
		for (size_t i = 0; i < command->wait_count; i++)
			if (command->waits[i] >= *(const uint64_t *)context)
				return 1;
	return command->queue && command->blocking && command->state != STATE_FAILED;
}

/*
 * Most applications have one in-order queue, which has no races. Returns 1 if the capture's
 * statistics rule out the other kinds of fault too, so that no pass over all commands is needed.
 * Otherwise returns 0, or -1 on failure.
 */
static int is_trivially_ordered(struct reader *reader, struct error *err)
{
	const struct command_stats *stats = reader_command_stats(reader);
	uint64_t read = stats->last_nonblocking_read;

	if (!stats->only_queue)
		return 1;
	if (stats->only_queue == SEVERAL_QUEUES || stats->launched_while_mapped ||
	    stats->write_marks & MARK_SOURCE_CHANGED)
		return 0;

	const struct queue *queue = reader_queue(reader, stats->only_queue, err);
	if (!queue)
		return -1;
	if (queue_is_out_of_order(queue) || (read && reader_count(reader, COMMAND_USER_EVENT)))
		return 0;
	if (!read || reader_run(reader)->state != RUN_SEALED)
		return 1;
	return stream_commands(reader, read, awaits_read, &read, err);
}

static int note_changed_queues(struct reader *reader, struct notes *gaps, struct error *err)
{
	uint64_t id = 0;
	int found;

	while ((found = reader_next_id(reader, RECORD_QUEUE, &id, err)) > 0) {
		const struct queue *queue = reader_queue(reader, id, err);

		if (!queue)
			return -1;
		if (!queue_is_out_of_order(queue) &&
		    queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
			notes_add(gaps, "a tool or the driver made an in-order queue run out of "
					"order; it was checked as the application asked for it");
	}
	return found;
}

static const char *unchecked_reason(const struct run *run)
{
	if (run->origin == RUN_ORIGIN_REPLAY)
		return "a replay holds only launches";
	if (run_is_selective(run))
		return "a recording with --launches or --kernel holds no transfers or waits";
	return NULL;
}

int order_check(struct reader *reader, int64_t launch, struct order_report *report,
		struct error *err)
{
	const struct run *run = reader_run(reader);

	*report = (struct order_report){.checked = !unchecked_reason(run)};
	if (!report->checked) {
		notes_add(&report->gaps, "%s", unchecked_reason(run));
		return 0;
	}
	if (run->state != RUN_SEALED)
		notes_add(&report->gaps, "the capture ends before the run did");
	if (note_changed_queues(reader, &report->gaps, err) < 0)
		return -1;

	int is_trivial = is_trivially_ordered(reader, err);
	if (is_trivial < 0)
		return -1;
	return is_trivial ? 0 : follow_all_commands(reader, launch, report, err);
}

void order_free(struct order_report *report)
{
	arena_free(&report->gaps.arena);
	arena_free(&report->arena);
}

static bool is_selected(const struct selection *selection,
			const struct order_participant *participant)
{
	return selection_is_everything(selection) ||
	       (participant->kernel && selection_has_kernel(selection, participant->kernel) &&
		selection_has_launch(selection, (uint64_t)participant->launch));
}

bool order_has_fault(const struct order_report *report, const struct selection *selection)
{
	for (size_t i = 0; i < report->certain; i++)
		if (is_selected(selection, &report->findings[i].first) ||
		    is_selected(selection, &report->findings[i].second))
			return true;
	return false;
}
