#include "analysis/instrument/rounding.h"

#include <inttypes.h>

#include "analysis/instrument/shake.h"
#include "lib/base/clock.h"
#include "lib/base/must.h"
#include "lib/base/number.h"
#include "lib/clc/types/value.h"

/* A difference is explained if it is at most this many times the spread of the shaken runs. */
#define MARGIN 4
/* The search ends after so many runs in a row that explain nothing more. */
#define PATIENCE 24
#define MAX_RUNS 200
/* Fewer runs than this rule nothing out. */
#define LEAST_RUNS (SHAKE_AT_RANDOM + 4)
/* Of more differing values than this, an even sample is looked at, and the worst. */
#define MAX_VALUES 65536
/* A shaken loop may never converge. */
#define SLOWDOWN_LIMIT 20

/* One value that differs. */
struct disputed {
	const struct type *leaf;
	uint64_t offset, sides[2];
	/* What the first run gave, and the range of the finite positions of all runs' results. */
	uint64_t plain;
	double low, high;
	bool is_explained;
};

struct trials {
	const struct dispute *dispute;
	const struct code *code;
	const uint8_t *sides[2];
	struct disputed *values;
	size_t count, open;
	uint64_t seen, stride;
	struct code_trial trial;
	unsigned runs, idle_runs;
	bool has_rounded;
	const char *failure;
	struct arena *arena;
};

static void collect_run(void *context, const struct value_run *run)
{
	struct trials *trials = context;
	const struct comparison *comparison = &trials->dispute->difference->comparison;

	for (uint64_t i = 0, at = run->offset; i < run->count; i++, at += run->leaf->size) {
		if (at + run->leaf->size > trials->dispute->difference->subject.size)
			return;

		uint64_t a = value_load(run->leaf, trials->sides[0] + at),
			 b = value_load(run->leaf, trials->sides[1] + at);
		if (a == b || (trials->seen++ % trials->stride &&
			       at / comparison->type->size != comparison->worst.index))
			continue;
		*APPEND(trials->arena, trials->values, trials->count) = (struct disputed){
			run->leaf, at, {a, b}, .low = INFINITY, .high = -INFINITY};
	}
}

/* Integers are counted from the reference, since a double cannot tell large ones apart. */
static double position_of(const struct disputed *value, uint64_t bits)
{
	const struct type *leaf = value->leaf;
	uint64_t sign = leaf->kind == TYPE_SIGNED ? value_sign_bit(leaf) : 0;

	if (leaf->kind == TYPE_FLOAT)
		return value_number(leaf, bits);
	return (double)value_steps(leaf, bits, value->sides[0]) * value_unit(leaf) *
	       ((bits ^ sign) < (value->sides[0] ^ sign) ? -1 : 1);
}

static double gap_of(const struct disputed *value)
{
	return fabs(position_of(value, value->sides[0]) - position_of(value, value->sides[1]));
}

static double spread_of(const struct disputed *value)
{
	return value->high > value->low ? value->high - value->low : 0;
}

static bool is_explained_by(struct disputed *value, uint64_t bits, bool has_rounded)
{
	const struct type *leaf = value->leaf;
	double position = position_of(value, bits), gap = gap_of(value);
	double reference = position_of(value, value->sides[0]),
	       other = position_of(value, value->sides[1]);

	if (isfinite(position)) {
		value->low = fmin(value->low, position);
		value->high = fmax(value->high, position);
	}
	if (!isfinite(position) != !isfinite(position_of(value, value->plain)))
		return true;
	if (!isfinite(gap))
		return isnan(reference) && isnan(other);
	/* The last step, to a half or to a pixel, rounds too. */
	if (leaf->normalized || (leaf->kind == TYPE_FLOAT && (has_rounded || leaf->size == 2)))
		if (value_steps(leaf, value->sides[0], value->sides[1]) <= 1)
			return true;
	return gap <= MARGIN * spread_of(value);
}

/* Whether our kernel computes what either side does. If not, it shows nothing about them. */
static bool is_faithful(const struct disputed *value)
{
	double plain = position_of(value, value->plain);

	for (size_t side = 0; side < 2; side++) {
		double position = position_of(value, value->sides[side]);

		if (value->plain == value->sides[side] || (isnan(plain) && isnan(position)) ||
		    fabs(plain - position) <= MARGIN * spread_of(value))
			return true;
	}
	return false;
}

static void take_outputs(struct trials *trials, const uint8_t *bytes)
{
	trials->idle_runs++;
	for (size_t i = 0; i < trials->count; i++) {
		struct disputed *value = &trials->values[i];
		uint64_t bits = value_load(value->leaf, bytes + value->offset);

		if (!trials->runs)
			value->plain = bits;
		if (!is_explained_by(value, bits, trials->has_rounded) || value->is_explained)
			continue;
		value->is_explained = true;
		trials->open--;
		trials->idle_runs = 0;
	}
}

static bool run_once(struct trials *trials)
{
	SCOPED_ARENA(scratch);
	struct shake_control control = {.mode = trials->runs};

	trials->trial.buffer = (struct bytes){&control, sizeof control};

	struct lab_result result = code_run(trials->code, &trials->trial, &scratch);
	const uint8_t *bytes =
		result.failure ? NULL : dispute_bytes(trials->dispute, 1, result.outputs, &scratch);
	trials->trial.buffer.data = NULL;
	if (!bytes) {
		trials->failure = must(
			arena_strdup(trials->arena, result.failure ? result.failure
								   : "its outputs cannot be read"));
		return false;
	}
	if (!trials->runs)
		trials->trial.limit_ns = SLOWDOWN_LIMIT * result.duration_ns + 5 * NS_PER_S;
	trials->has_rounded |=
		((const struct shake_control *)code_buffer(trials->code, &result))->has_rounded;
	take_outputs(trials, bytes);
	trials->runs++;
	return true;
}

/* Half of the time that is left belongs to others. */
static void run_all(struct trials *trials)
{
	uint64_t reserve = lab_time_left(trials->code->lab) / 2;

	while (run_once(trials) && trials->has_rounded && trials->open && trials->runs < MAX_RUNS &&
	       trials->idle_runs < PATIENCE)
		if (trials->runs >= LEAST_RUNS && lab_time_left(trials->code->lab) < reserve)
			return;
}

static const struct disputed *widest(const struct trials *trials, bool is_explained)
{
	const struct disputed *widest = NULL;

	for (const struct disputed *at = trials->values; at < trials->values + trials->count; at++)
		if (at->is_explained == is_explained &&
		    (!widest || !(gap_of(at) <= gap_of(widest))))
			widest = at;
	return widest;
}

static const char *spread_text(const struct trials *trials, const struct disputed *value,
			       struct arena *arena)
{
	uint64_t element = value->offset / trials->dispute->difference->comparison.type->size;

	return must(arena_printf(arena,
				 "rounding each operation up or down moves element %" PRIu64
				 " by %.3g, and it differs by %.3g",
				 element, spread_of(value), gap_of(value)));
}

static struct rounding explained(const struct trials *trials, struct arena *arena)
{
	const struct disputed *value = widest(trials, true);
	const char *reason =
		gap_of(value) <= MARGIN * spread_of(value) ? spread_text(trials, value, arena)
		: isfinite(gap_of(value)) &&
				value_steps(value->leaf, value->sides[0], value->sides[1]) <= 1
			? "the values are neighbours in the last place"
			: "other roundings decide whether the result is finite";

	return (struct rounding){ROUNDING_CAN,
				 must(arena_printf(arena, "rounding can explain it: %s", reason))};
}

static struct rounding unknown(const char *reason, struct arena *arena)
{
	return (struct rounding){
		ROUNDING_UNKNOWN,
		must(arena_printf(arena, "whether rounding can explain it is not known: %s",
				  reason))};
}

/*
 * Where a value jumps at a threshold, only some runs reach the other side. If values were still
 * being explained at the end, the few that are left are taken to be of that kind.
 */
static struct rounding conclude(const struct trials *trials, const char *gap, struct arena *arena)
{
	bool was_still_finding =
		trials->runs > LEAST_RUNS + PATIENCE && trials->idle_runs < PATIENCE;

	if (!trials->open || (was_still_finding && trials->open * 10 < trials->count))
		return explained(trials, arena);
	if (trials->failure || gap)
		return unknown(trials->failure ? trials->failure : gap, arena);
	if (!is_faithful(widest(trials, false)))
		return unknown("the rewritten kernel agrees with neither side", arena);
	if (!trials->has_rounded)
		return (struct rounding){
			ROUNDING_NONE, "every floating-point operation of the launch has an exact "
				       "result, so nothing is rounded"};
	if (trials->idle_runs < MIN(trials->runs - SHAKE_AT_RANDOM, PATIENCE) / 2)
		return unknown("the search was cut short", arena);
	return (struct rounding){
		ROUNDING_CANNOT,
		must(arena_printf(
			arena, "%s (%u runs; %s of %s differing values are beyond rounding)",
			spread_text(trials, widest(trials, false), arena), trials->runs,
			number_grouped(trials->open).text, number_grouped(trials->count).text))};
}

/* Code that is not understood, or that another program has, may round too. */
static bool may_round(const struct syntax *syntax)
{
	for (size_t i = 0; i < syntax->node_count; i++)
		if (node_is_real(syntax->nodes[i]))
			return true;
	for (size_t i = 0; i < syntax->routine_count; i++)
		if (syntax->routines[i].is_reached &&
		    !syntax_routine_named(syntax, token_of(syntax->routines[i].name)))
			return true;
	return syntax->error;
}

struct rounding rounding_explains(const struct dispute *dispute, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	const struct difference *difference = dispute->difference;
	struct trials trials = {
		.dispute = dispute,
		.code = dispute_code(dispute),
		.stride = difference->comparison.differing_values / MAX_VALUES + 1,
		.arena = &scratch,
	};

	if (!may_round(&trials.code->syntax))
		return (struct rounding){ROUNDING_NONE, "the kernel computes with integers alone"};
	for (size_t side = 0; side < 2; side++)
		trials.sides[side] = dispute_bytes(dispute, side, dispute->outputs[side], &scratch);
	if (!trials.sides[0] || !trials.sides[1])
		return unknown("the outputs cannot be read", arena);
	type_walk(difference->comparison.type, 0, difference->subject.size, collect_run, &trials);
	if (!trials.count)
		return unknown("no value differs", arena);

	struct rules rules[] = {dispute_rules(dispute, 0), dispute_rules(dispute, 1)};
	struct shaken shaken = shake_text(trials.code, rules, &scratch);
	trials.open = trials.count;
	trials.trial = (struct code_trial){.text = shaken.text, .dropped_flags = RELAXING_FLAGS};
	run_all(&trials);
	return conclude(&trials, shaken.gap, arena);
}
