#include "analysis/order/order.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/order/mappings.h"
#include "lib/base/must.h"
#include "lib/base/number.h"

const char *const order_kind_names[] = {"race", "still-mapped", "source-changed", "never-awaited",
					NULL};
const char *const order_doubt_names[] = {
	"none",	       "thread-locks", "blocking-write", "bytes-read",	"bytes-written",
	"same-values", "atomics",      "read-mapping",	 "unseen-wait", NULL,
};

struct pass {
	struct reader *reader;
	struct graph *graph;
	struct ledger *ledger;
	struct mappings mappings;
	struct findings findings;
	/* Reads that did not block, and that the host may not have seen complete yet. */
	struct use *reads;
	size_t read_count, read_room;
	/* The command at which the graph gave up, or 0. */
	uint64_t tangled_at;
	/* Launches whose memory is not all known. */
	uint64_t blind_launches;
	struct notes *gaps;
	struct error *err;
};

static void forget_awaited_reads(struct pass *pass)
{
	size_t count = 0;

	for (size_t i = 0; i < pass->read_count; i++)
		if (!clock_has(graph_seen(pass->graph), pass->reads[i].stamp))
			pass->reads[count++] = pass->reads[i];
	pass->read_count = count;
}

static void add_open_read(struct pass *pass, struct use read)
{
	if (pass->read_count == pass->read_room) {
		forget_awaited_reads(pass);
		pass->read_room = 2 * pass->read_count + 64;
		pass->reads = must(reallocarray(pass->reads, pass->read_room, sizeof read));
	}
	pass->reads[pass->read_count++] = read;
}

static int take_placed(void *context, const struct placed_command *placed)
{
	struct pass *pass = context;
	const struct streamed_command *command = placed->command;
	struct use use = use_of(placed, 0);

	arbiter_credit(pass->findings.arbiter);
	if (command->kind == COMMAND_READ && !command->blocking)
		add_open_read(pass, use);
	if (command->kind == COMMAND_WRITE && command->marks & MARK_SOURCE_CHANGED &&
	    findings_add_single(&pass->findings, ORDER_SOURCE_CHANGED, &use) < 0)
		return -1;
	if (mappings_add(&pass->mappings, placed) < 0)
		return -1;
	return ledger_add(pass->ledger, placed, graph_seen(pass->graph));
}

static void suspect_unseen_wait(struct pass *pass, uint64_t command, const char *why)
{
	if (!pass->findings.unseen_wait)
		pass->findings.unseen_wait = command;
	notes_add(pass->gaps, "%s", why);
}

static int note_unseen_waits(struct pass *pass, const struct streamed_command *command)
{
	SCOPED_ARENA(arena);
	struct command whole;

	if (command->status < 0 && command->kind == COMMAND_SET_EVENT)
		suspect_unseen_wait(pass, command->id,
				    "a user event failed, and waits that fail are not recorded");
	else if (command->state == STATE_FAILED && !command_was_refused(command))
		suspect_unseen_wait(pass, command->id,
				    "a command failed, and waits that fail are not recorded");
	if (command->kind != COMMAND_OTHER && !(command->marks & MARK_UNSEEN_ORDER))
		return 0;
	if (reader_command(pass->reader, command->id, &whole, &arena, pass->err) < 0)
		return -1;
	/* Format 1 has no mark on this call. */
	if (strcmp(whole.call, "clEnqueueWaitSemaphoresKHR") == 0)
		suspect_unseen_wait(pass, command->id,
				    "the order that semaphores make is not recorded");
	else if (command->marks & MARK_UNSEEN_ORDER)
		suspect_unseen_wait(
			pass, command->id,
			must(arena_printf(&arena,
					  "a call of %s may have waited for, or ordered, "
					  "more than the capture shows",
					  whole.call)));
	return 0;
}

static int take_issued(void *context, const struct streamed_command *command)
{
	struct pass *pass = context;

	if (note_unseen_waits(pass, command) < 0)
		return -1;
	if (!graph_has_waits(pass->graph, command))
		suspect_unseen_wait(pass, command->id,
				    "a command waits for one that the capture lacks");
	pass->blind_launches +=
		command->kind == COMMAND_LAUNCH &&
		(command->state == STATE_SKIPPED || command->state == STATE_UNFINISHED);

	int result = graph_add(pass->graph, command);
	if (result > 0)
		pass->tangled_at = command->id;
	return result;
}

static int report_open_reads(struct pass *pass)
{
	if (pass->tangled_at || reader_run(pass->reader)->state != RUN_SEALED)
		return 0;
	forget_awaited_reads(pass);
	for (size_t i = 0; i < pass->read_count; i++)
		if (findings_add_single(&pass->findings, ORDER_NEVER_AWAITED, &pass->reads[i]) < 0)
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
	uint64_t cut = ledger_first_cut(pass->ledger);

	if (!cut || (pass->mappings.first_cut && pass->mappings.first_cut < cut))
		cut = pass->mappings.first_cut;
	if (pass->tangled_at)
		notes_add(pass->gaps, "the order is too tangled to follow past command %" PRIu64,
			  pass->tangled_at);
	if (cut)
		notes_add(pass->gaps,
			  "from command %" PRIu64 " on, there were too many pairs to compare all",
			  cut);
	if (pass->findings.overflowed)
		notes_add(pass->gaps, "there are more findings than are listed");
	note_count(pass, graph_held(pass->graph), "command waits", "commands wait",
		   "for a user event that was never set");
	note_count(pass, pass->blind_launches, "launch has", "launches have",
		   "no record of what was written");
	note_count(pass, pass->findings.apart, "unordered pair writes", "unordered pairs write",
		   "different parts of one buffer; which parts a kernel reads is not recorded");
	return pass->tangled_at || cut;
}

static int follow_all_commands(struct reader *reader, int64_t launch, struct order_report *report,
			       struct error *err)
{
	struct pass pass = {.reader = reader, .gaps = &report->gaps, .err = err};

	pass.graph = graph_open(reader, take_placed, &pass, err);
	if (!pass.graph)
		return -1;
	findings_begin(&pass.findings, reader, launch, report, err);
	pass.mappings.findings = &pass.findings;
	pass.ledger = ledger_open(stream_traffic(reader)->several_threads, findings_add_race,
				  &pass.findings);

	int result = stream_commands(reader, 0, take_issued, &pass, err) < 0
			     ? -1
			     : report_open_reads(&pass);
	report->is_cut_short = note_limits(&pass);
	findings_end(&pass.findings);
	mappings_free(&pass.mappings);
	ledger_close(pass.ledger);
	graph_close(pass.graph);
	free(pass.reads);
	return result;
}

/* For one queue, in order: 1 if the command shows that the read at *context is complete. */
static int awaits_read(void *context, const struct streamed_command *command)
{
	if (command->kind == COMMAND_WAIT)
		for (size_t i = 0; i < command->wait_count; i++)
			if (command->waits[i] >= *(const uint64_t *)context)
				return 1;
	return command->queue && command->blocking && command->state != STATE_FAILED;
}

/*
 * One queue in order has no races, and most applications have no more. Returns 1 if that settles
 * the rest too, without a pass over all commands; or 0; or -1.
 */
static int is_plainly_sound(struct reader *reader, struct error *err)
{
	const struct traffic *traffic = stream_traffic(reader);
	uint64_t read = traffic->last_open_read;

	if (!traffic->only_queue)
		return 1;
	if (traffic->only_queue == SEVERAL_QUEUES || traffic->launched_while_mapped ||
	    traffic->write_marks & MARK_SOURCE_CHANGED)
		return 0;

	const struct queue *queue = reader_queue(reader, traffic->only_queue, err);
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

static const char *why_unchecked(const struct run *run)
{
	if (run->origin == ORIGIN_REPLAY)
		return "a replay holds only launches";
	if (run_is_selective(run))
		return "a recording with --launches or --kernel holds no transfers or waits";
	return NULL;
}

int order_check(struct reader *reader, int64_t launch, struct order_report *report,
		struct error *err)
{
	const struct run *run = reader_run(reader);

	*report = (struct order_report){.checked = !why_unchecked(run)};
	if (!report->checked) {
		notes_add(&report->gaps, "%s", why_unchecked(run));
		return 0;
	}
	if (run->state != RUN_SEALED)
		notes_add(&report->gaps, "the capture ends before the run did");

	int sound = note_changed_queues(reader, &report->gaps, err) < 0
			    ? -1
			    : is_plainly_sound(reader, err);
	return sound ? MIN(sound, 0) : follow_all_commands(reader, launch, report, err);
}

void order_free(struct order_report *report)
{
	arena_free(&report->gaps.arena);
	arena_free(&report->arena);
}
