/* Random applications, whose races are also found by brute force from OpenCL's rules. */
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/script.h"

#define COMMANDS 24
#define QUEUES 3
#define THREADS 2
#define SIZE 64

#define BIT(id) ((uint64_t)1 << (id))

/*
 * Sets of commands, and of bytes, are bit masks. Each view is a past_kind of
 * analysis/order/graph.h.
 */
static struct {
	uint64_t count;
	uint64_t follows[2][COMMANDS + 1];
	uint64_t bytes[COMMANDS + 1];
	uint64_t threads[COMMANDS + 1];
	uint64_t late, writers, events, unset, open_reads;
	/* Thread 0 stands for all of them. */
	uint64_t seen[THREADS + 1];
	uint64_t queued[QUEUES + 1], barriers[QUEUES + 1];
	bool out_of_order[QUEUES + 1];
} model;

static uint64_t seed;

static uint64_t pick(uint64_t bound)
{
	return random_below(&seed, bound);
}

/* 0 for an empty set. */
static uint64_t pick_from(uint64_t set)
{
	for (uint64_t skipped = set ? pick(__builtin_popcountll(set)) : 0; skipped; skipped--)
		set &= set - 1;
	return set ? __builtin_ctzll(set) : 0;
}

/* The set, and all that it comes after. */
static uint64_t closure(int view, uint64_t set)
{
	for (uint64_t before = 0; before != set;) {
		before = set;
		for (uint64_t id = 1; id <= model.count; id++)
			set |= set & BIT(id) ? model.follows[view][id] : 0;
	}
	return set;
}

static bool can_be_awaited(uint64_t set)
{
	return !(closure(0, set) & model.unset);
}

static void see(uint64_t set)
{
	model.seen[0] |= set;
	model.seen[script_thread] |= set;
}

static void follow(uint64_t id, uint64_t set)
{
	model.follows[0][id] = set | model.seen[script_thread];
	model.follows[1][id] = set | model.seen[0];
}

static struct access random_access(uint64_t id, bool writes)
{
	struct region region = {pick(SIZE / 2), 1 + pick(4), 1 + pick(2), 1 + pick(2), 6, 16};

	for (uint64_t row = 0; row < region.height * region.depth; row++)
		model.bytes[id] |= (BIT(region.width) - 1)
				   << (region.offset + row % region.height * region.row_pitch +
				       row / region.height * region.slice_pitch);
	model.writers |= writes ? BIT(id) : 0;
	return (struct access){1, writes ? ACCESS_WRITE : ACCESS_READ, region};
}

static void add_queued(enum command_kind kind)
{
	uint64_t id = ++model.count, queue = 1 + pick(QUEUES);
	struct wait waits[] = {{pick_from(model.events)}, {pick_from(model.events)}};
	struct command command = {.kind = kind,
				  .queue = queue,
				  .waits = waits,
				  .wait_count = model.events ? pick(3) : 0};
	bool is_transfer = kind == COMMAND_READ || kind == COMMAND_WRITE;
	uint64_t set = model.barriers[queue];
	struct access access;

	if (!model.out_of_order[queue] || (!is_transfer && !command.wait_count))
		set |= model.queued[queue];
	for (size_t i = 0; i < command.wait_count; i++)
		set |= BIT(waits[i].command);
	follow(id, set);
	if (is_transfer) {
		access = random_access(id, kind == COMMAND_WRITE);
		command.accesses = &access;
		command.access_count = 1;
		command.blocking = !pick(3) && can_be_awaited(set);
	}
	script_command(command);
	model.threads[id] = script_thread;
	if (command.blocking && kind == COMMAND_WRITE) {
		see(set);
		model.seen[0] |= BIT(id);
		model.late |= BIT(id);
	} else if (command.blocking) {
		see(BIT(id));
	}
	model.events |= BIT(id);
	model.queued[queue] |= BIT(id);
	model.barriers[queue] |= kind == COMMAND_BARRIER ? BIT(id) : 0;
	model.open_reads |= kind == COMMAND_READ ? BIT(id) : 0;
}

static uint64_t add_host(enum command_kind kind, uint64_t queue, uint64_t event)
{
	return model.count = script_command((struct command){.kind = kind,
							     .queue = queue,
							     .blocking = queue != 0,
							     .waits = &(struct wait){event},
							     .wait_count = event != 0});
}

static void add_command(void)
{
	static const enum command_kind queued[] = {COMMAND_READ,  COMMAND_READ,	  COMMAND_WRITE,
						   COMMAND_WRITE, COMMAND_MARKER, COMMAND_BARRIER};
	uint64_t choice = pick(10), event = pick_from(model.events), queue = 1 + pick(QUEUES);

	if (choice < COUNT_OF(queued)) {
		add_queued(queued[choice]);
	} else if (choice == 6 && event && can_be_awaited(BIT(event))) {
		add_host(COMMAND_WAIT, 0, event);
		see(BIT(event));
	} else if (choice == 7 && can_be_awaited(model.queued[queue])) {
		add_host(COMMAND_FINISH, queue, 0);
		see(model.queued[queue]);
	} else if (choice == 8 && !pick(2)) {
		event = add_host(COMMAND_USER_EVENT, 0, 0);
		model.events |= BIT(event);
		model.unset |= BIT(event);
	} else if (choice == 9 && model.unset) {
		event = pick_from(model.unset);
		add_host(COMMAND_SET_EVENT, 0, event);
		follow(event, 0);
		model.unset &= ~BIT(event);
	}
}

static bool race(int view, uint64_t a, uint64_t b)
{
	return model.bytes[a] & model.bytes[b] && model.writers & (BIT(a) | BIT(b)) &&
	       can_be_awaited(BIT(a) | BIT(b)) && !(closure(view, BIT(a)) & BIT(b)) &&
	       !(closure(view, BIT(b)) & BIT(a));
}

static enum order_doubt doubt_about(uint64_t a, uint64_t b)
{
	if (race(1, a, b))
		return DOUBT_NONE;
	return model.late & BIT(a) && model.threads[a] == model.threads[b] ? DOUBT_BLOCKING_WRITE
									   : DOUBT_THREADS;
}

static bool has_race(int view)
{
	for (uint64_t a = 1; a <= model.count; a++)
		for (uint64_t b = 1; b < a; b++)
			if (race(view, a, b))
				return true;
	return false;
}

static uint64_t reads_never_awaited(void)
{
	uint64_t reads = model.open_reads & ~closure(1, model.seen[0]);

	for (uint64_t id = 1; id <= model.count; id++)
		reads &= can_be_awaited(BIT(id)) ? UINT64_MAX : ~BIT(id);
	return reads;
}

static void make_application(void)
{
	uint64_t threads = 1 + pick(THREADS), length = 4 + pick(COMMANDS - 4);

	memset(&model, 0, sizeof model);
	script_begin(MODE_FULL);
	script_memory((struct memory){.size = SIZE});
	for (size_t queue = 1; queue <= QUEUES; queue++)
		script_queue(model.out_of_order[queue] = !pick(2));
	while (model.count < length) {
		script_thread = 1 + pick(threads);
		add_command();
	}
}

/* Returns 0 for no race, 1 for only possible ones, and 2 for a certain one. */
static int compare_with_model(const struct order_report *report)
{
	uint64_t unawaited = 0;
	int worst = 0;

	for (size_t i = 0; i < report->count; i++) {
		const struct order_finding *finding = &report->findings[i];
		uint64_t a = finding->first.command, b = finding->second.command;

		if (finding->kind == ORDER_NEVER_AWAITED) {
			unawaited = finding->count;
			continue;
		}
		assert_true(race(0, a, b));
		assert_int_equal(finding->doubt, doubt_about(a, b));
		assert_int_equal(finding->offset, __builtin_ctzll(model.bytes[a] & model.bytes[b]));
		worst = MAX(worst, finding->doubt ? 1 : 2);
	}
	assert_int_equal(worst, has_race(0) + has_race(1));
	assert_int_equal(unawaited, __builtin_popcountll(reads_never_awaited()));
	return worst;
}

static void random_applications_agree_with_the_rules(void **state)
{
	const char *asked = getenv("CLDIVERGE_TEST_APPLICATIONS");
	uint64_t count = asked ? strtoull(asked, NULL, 10) : 120, outcomes[3] = {0};

	for (uint64_t i = 0; i < count; i++) {
		seed = i;
		make_application();
		outcomes[compare_with_model(script_check(ORDER_EVERYTHING))]++;
	}
	for (size_t i = 0; i < COUNT_OF(outcomes); i++)
		assert_true(outcomes[i] > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_applications_agree_with_the_rules),
	};

	return cmocka_run_group_tests(tests, NULL, script_free);
}
