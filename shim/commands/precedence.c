/*
 * Orders a new command behind the pending ones that share its memory, unless that could deadlock.
 */
#include "shim/commands/precedence.h"

#include "shim/capture/session.h"
#include "shim/commands/pending.h"

const char doubt_of_overlap[] =
	"another command may have used the same memory while the launch was being recorded";

/* A few of the commands that the new command is known to come after. */
struct known_predecessors {
	const struct command_object *known[8];
	size_t count;
};

static bool accesses_conflict(const struct access *a, const struct access *b)
{
	return a->memory == b->memory && (a->mode != ACCESS_READ || b->mode != ACCESS_READ) &&
	       a->region.offset < region_end(&b->region) &&
	       b->region.offset < region_end(&a->region);
}

bool commands_conflict(const struct command_object *a, const struct command_object *b)
{
	if (a->queue->context != b->queue->context)
		return false;
	if (a->has_unknown_accesses || b->has_unknown_accesses)
		return true;
	/* In its hook, a launch may still gain accesses as pointers are found in its memory. */
	if ((a->follows_pointers && a->in_hook) || (b->follows_pointers && b->in_hook))
		return true;
	for (size_t i = 0; i < a->record.access_count; i++)
		for (size_t j = 0; j < b->record.access_count; j++)
			if (accesses_conflict(&a->record.accesses[i], &b->record.accesses[j]))
				return true;
	return false;
}

static bool on_same_in_order_queue(const struct command_object *a, const struct command_object *b)
{
	return a->queue == b->queue && !a->queue->out_of_order;
}

static void doubt_both(struct command_object *a, struct command_object *b)
{
	a->doubt = b->doubt = doubt_of_overlap;
}

static void add_predecessor(struct command_object *cmd, struct command_object *other)
{
	struct command_object **predecessors = oom_checked(arena_grow(
		&cmd->object.arena, cmd->predecessors, cmd->predecessor_count, sizeof other));

	if (predecessors) {
		predecessors[cmd->predecessor_count++] = object_hold(other);
		cmd->predecessors = predecessors;
	}
}

void precedence_follow_awaited(struct command_object *cmd, struct command_object *other)
{
	if (other->in_hook || other->awaited_by == cmd->record.id ||
	    on_same_in_order_queue(cmd, other))
		return;
	other->awaited_by = cmd->record.id;
	if (other->last_read)
		add_predecessor(cmd, other);
}

/* Whether the command comes after every earlier command that it conflicts with. */
static bool is_in_order(const struct command_object *cmd)
{
	return !cmd->is_unordered && !cmd->doubt;
}

/*
 * Whether a known predecessor already comes after `other`. Without this test, each of a long series
 * of commands would wait for all that came before it.
 */
static bool is_implied(const struct known_predecessors *implied, const struct command_object *other)
{
	for (size_t i = 0; i < implied->count; i++) {
		const struct command_object *known = implied->known[i];

		if (on_same_in_order_queue(known, other) ||
		    (is_in_order(known) && commands_conflict(known, other)))
			return true;
	}
	return false;
}

/* Whether `other` is, or waits for, a kernel that may be polling for the work of `cmd`. */
static bool may_be_polled_for(const struct command_object *cmd, const struct command_object *other)
{
	for (unsigned i = 0; i < other->pollers.count; i++) {
		struct poller poller = other->pollers.listed[i];

		if (!pollers_include(&cmd->pollers, poller) && pending_contains(poller.id))
			return true;
	}
	return false;
}

/* For two commands that conflict. Returns whether `cmd` could be made to come after `other`. */
static bool order_conflicting(struct command_object *cmd, struct command_object *other)
{
	/* `cmd` may follow a gate only if it is behind that gate already, as through a barrier. */
	bool can_follow =
		!other->is_gate ||
		gates_are_implied_by(&(struct gates){.ids = {other->record.id}, .count = 1},
				     &cmd->gates);

	/* Following a command that waits for more than `cmd` does could deadlock. */
	if (!other->is_gate &&
	    (!gates_are_implied_by(&other->gates, &cmd->gates) || may_be_polled_for(cmd, other))) {
		cmd->is_unordered = true;
		/* Either their gates may open unnoticed, or both are free to start now. */
		if (cmd->gates.up_to || other->gates.up_to ||
		    (gates_are_open(&cmd->gates) && gates_are_open(&other->gates)))
			doubt_both(cmd, other);
	} else if (can_follow && !other->in_hook) {
		add_predecessor(cmd, other);
		return true;
	} else if (!on_same_in_order_queue(cmd, other) || !other->record.blocking ||
		   other->record.kind == COMMAND_WRITE) {
		doubt_both(cmd, other);
	}
	return false;
}

static size_t count_accesses_in(const struct command_object *cmd, const struct memory_object *root)
{
	size_t count = 0;

	for (size_t i = 0; i < cmd->record.access_count; i++)
		if (cmd->accesses[i].memory->root == root)
			count++;
	return count;
}

/*
 * For two commands that do not conflict. Commands on one buffer are chained all the same where that
 * is safe, so that the search can stop at the last of them. Returns whether `cmd` now follows
 * `other`.
 */
static bool order_on_same_buffer(struct command_object *cmd, struct command_object *other)
{
	bool is_on_same_buffer = false;

	if (cmd->queue->context != other->queue->context)
		return false;
	for (size_t i = 0; i < cmd->record.access_count; i++)
		is_on_same_buffer |= count_accesses_in(other, cmd->accesses[i].memory->root) > 0;
	if (!is_on_same_buffer)
		return false;
	if (other->is_gate || other->in_hook || may_be_polled_for(cmd, other) ||
	    !gates_are_implied_by(&other->gates, &cmd->gates)) {
		cmd->may_overtake_on_buffer = true;
		return false;
	}
	add_predecessor(cmd, other);
	return true;
}

/* Returns whether `cmd` comes after `other`. If that was not implied, adds `other` to `implied`. */
static bool order_after(struct command_object *cmd, struct command_object *other,
			struct known_predecessors *implied)
{
	bool is_awaited = other->awaited_by == cmd->record.id;

	if (!is_awaited && !other->in_hook && is_implied(implied, other))
		return true;

	bool is_after = is_awaited || (!other->in_hook && on_same_in_order_queue(cmd, other)) ||
			(commands_conflict(cmd, other) ? order_conflicting(cmd, other)
						       : order_on_same_buffer(cmd, other));
	if (is_after && implied->count < COUNT_OF(implied->known))
		implied->known[implied->count++] = other;
	return is_after;
}

/*
 * Takes the accesses of `other` off the counts of `cmd`. With `covers_older`, `other` comes after
 * all older commands on its memory. Returns whether any older command may still matter.
 */
static bool count_down_conflicts(struct command_object *cmd, const struct command_object *other,
				 bool covers_older)
{
	bool any = false;

	for (size_t i = 0; i < cmd->record.access_count; i++) {
		struct tracked_access *access = &cmd->accesses[i];
		size_t count = count_accesses_in(other, access->memory->root);

		if (count && access->conflicts_left)
			access->conflicts_left = covers_older ? 0 : access->conflicts_left - count;
		any |= access->conflicts_left > 0;
	}
	return any;
}

void precedence_order(struct command_object *cmd, struct command_object *pending,
		      bool all_accesses_are_known)
{
	struct known_predecessors implied = {0};
	bool can_count =
		all_accesses_are_known && !cmd->has_unknown_accesses && !cmd->follows_pointers;

	for (size_t i = 0; can_count && i < cmd->record.access_count; i++)
		cmd->accesses[i].conflicts_left = cmd->accesses[i].memory->root->command_count;
	if (can_count && !count_down_conflicts(cmd, cmd, false))
		return;
	for (struct command_object *other = NULL; other != pending;) {
		other = (other ? other : pending)->prev;

		bool covers_older = order_after(cmd, other, &implied) && is_in_order(other) &&
				    !other->may_overtake_on_buffer;
		/*
		 * A launch that follows pointers was put after all older commands of its context.
		 */
		if (covers_older && other->follows_pointers)
			return;
		if (can_count && !count_down_conflicts(cmd, other, covers_older))
			return;
		/* Once its gates open, precedence_check_released() compares `cmd` with the rest. */
		if (cmd->is_unordered && gates_blocked_list(&cmd->gates))
			return;
	}
}

/* Gates that did not fit in the set may open unnoticed. Behind a failed gate, nothing runs. */
static bool may_run(const struct command_object *cmd)
{
	return cmd->gates.up_to || gates_are_open(&cmd->gates);
}

void precedence_check_released(struct command_object *a, struct command_object *b)
{
	const struct command_object *later = a->record.id > b->record.id ? a : b;

	if (later->is_unordered && !on_same_in_order_queue(a, b) && commands_conflict(a, b) &&
	    may_run(a) && may_run(b))
		doubt_both(a, b);
}
