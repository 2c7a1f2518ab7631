/*
 * Executes the perturbed kernel with one mode after another, and keeps each differing value's
 * spread: the range of the results that it takes. A value is explained once its spread is
 * comparable to the difference between the sides. The search ends when every value is explained, or
 * when further executions explain no more.
 */
#include "analysis/instrument/rounding.h"

#include <assert.h>

#include "analysis/instrument/perturb.h"
#include "lib/clc/types/value.h"
#include "lib/util/util.h"

/* A value is explained if the sides differ by at most this many times its spread. */
#define MARGIN 4
/* The search ends after this many executions in a row that explain no further value. */
#define MAX_IDLE_EXECUTIONS 24
#define MAX_EXECUTIONS 200
/* Lack of time does not end the search before this many executions. */
#define MIN_EXECUTIONS (PERTURB_AT_RANDOM + 4)
/* If more values than this differ, an even sample and the worst element are examined. */
#define MAX_VALUES 65536

/* One value that differs. */
struct differing_value {
	const struct type *leaf;
	uint64_t offset, sides[SIDE_COUNT];
	/* The unperturbed result, and the range of position_of() over all finite results. */
	uint64_t plain;
	double low, high;
	bool is_explained;
};

struct rounding_search {
	const struct result_pair *pair;
	const struct code *code;
	const struct input_mover *mover;
	const uint8_t *sides[SIDE_COUNT];
	struct differing_value *values;
	size_t count, unexplained;
	uint64_t seen, stride;
	struct instrumented_kernel instrumented;
	unsigned executions, idle_executions;
	bool has_rounded;
	const char *reason;
	struct arena *arena;
};

static void collect_run(void *context, const struct value_run *run)
{
	struct rounding_search *search = context;
	const struct comparison *comparison = &search->pair->difference->comparison;

	for (uint64_t i = 0, at = run->offset; i < run->count; i++, at += run->leaf->size) {
		if (at + run->leaf->size > search->pair->difference->typed_arg.size)
			return;

		uint64_t a = value_load(run->leaf, search->sides[REFERENCE] + at),
			 b = value_load(run->leaf, search->sides[OTHER] + at);
		if (a == b)
			continue;

		bool is_sampled = search->seen++ % search->stride == 0;
		if (!is_sampled && at / comparison->type->size != comparison->worst.index)
			continue;
		*APPEND(search->arena, search->values, search->count) = (struct differing_value){
			run->leaf, at, {a, b}, .low = INFINITY, .high = -INFINITY};
	}
}

/*
 * A value as a point on the number line. Integers are counted from the reference's value, since a
 * double cannot tell large integers apart.
 */
static double position_of(const struct differing_value *value, uint64_t bits)
{
	const struct type *leaf = value->leaf;
	uint64_t sign = leaf->kind == TYPE_SIGNED ? value_sign_bit(leaf) : 0;

	if (leaf->kind == TYPE_FLOAT)
		return value_number(leaf, bits);
	return (double)value_steps(leaf, bits, value->sides[REFERENCE]) * value_unit(leaf) *
	       ((bits ^ sign) < (value->sides[REFERENCE] ^ sign) ? -1 : 1);
}

static double difference_of(const struct differing_value *value)
{
	return fabs(position_of(value, value->sides[REFERENCE]) -
		    position_of(value, value->sides[OTHER]));
}

static double spread_of(const struct differing_value *value)
{
	return value->high > value->low ? value->high - value->low : 0;
}

static bool is_explained_by(struct differing_value *value, uint64_t bits, bool has_rounded)
{
	const struct type *leaf = value->leaf;
	double position = position_of(value, bits), gap = difference_of(value);
	double reference = position_of(value, value->sides[REFERENCE]),
	       other = position_of(value, value->sides[OTHER]);

	if (isfinite(position)) {
		value->low = fmin(value->low, position);
		value->high = fmax(value->high, position);
	}
	if (!isfinite(position) != !isfinite(position_of(value, value->plain)))
		return true;
	if (!isfinite(gap))
		return isnan(reference) && isnan(other);
	/* The final conversion, to a half or to a pixel, rounds too. */
	if (leaf->normalized || (leaf->kind == TYPE_FLOAT && (has_rounded || leaf->size == 2)))
		if (value_steps(leaf, value->sides[REFERENCE], value->sides[OTHER]) <= 1)
			return true;
	return gap <= MARGIN * spread_of(value);
}

/*
 * Whether the unperturbed result matches either side. If not, the rewritten kernel says nothing
 * about them.
 */
static bool matches_a_side(const struct differing_value *value)
{
	double plain = position_of(value, value->plain);

	for (size_t side = 0; side < SIDE_COUNT; side++) {
		double position = position_of(value, value->sides[side]);

		if (value->plain == value->sides[side] || (isnan(plain) && isnan(position)) ||
		    fabs(plain - position) <= MARGIN * spread_of(value))
			return true;
	}
	return false;
}

static void add_outputs(struct rounding_search *search, const uint8_t *bytes)
{
	search->idle_executions++;
	for (size_t i = 0; i < search->count; i++) {
		struct differing_value *value = &search->values[i];
		uint64_t bits = value_load(value->leaf, bytes + value->offset);

		if (!search->executions)
			value->plain = bits;
		if (!is_explained_by(value, bits, search->has_rounded) || value->is_explained)
			continue;
		value->is_explained = true;
		search->unexplained--;
		search->idle_executions = 0;
	}
}

static bool execute_once(struct rounding_search *search)
{
	SCOPED_ARENA(scratch);
	struct perturb_control control = {.mode = search->executions};

	search->instrumented.buffer = (struct bytes){&control, sizeof control};
	if (search->mover && search->executions) {
		struct moved_inputs moved =
			search->mover->move(search->mover, search->executions, &scratch);

		search->instrumented.inputs = moved.inputs;
		search->instrumented.arguments = moved.arguments;
	}

	struct execution result = code_execute(search->code, &search->instrumented, &scratch);
	const uint8_t *bytes =
		result.reason ? NULL
			      : result_pair_bytes(search->pair, OTHER, result.outputs, &scratch);
	search->instrumented.buffer.data = NULL;
	if (!bytes) {
		search->reason = must(
			arena_strdup(search->arena,
				     result.reason ? result.reason : "its outputs cannot be read"));
		return false;
	}
	/* A perturbed loop may never converge. */
	if (!search->executions)
		search->instrumented.limit_ns = time_limit_after(result.duration_ns);
	search->has_rounded |=
		((const struct perturb_control *)code_buffer(search->code, &result))->has_rounded;
	add_outputs(search, bytes);
	search->executions++;
	return true;
}

/* Leaves half of the remaining time to other experiments. */
static void execute_all(struct rounding_search *search)
{
	uint64_t reserve = runner_time_left(search->code->runner) / 2;

	while (execute_once(search) && search->has_rounded && search->unexplained &&
	       search->executions < MAX_EXECUTIONS && search->idle_executions < MAX_IDLE_EXECUTIONS)
		if (search->executions >= MIN_EXECUTIONS &&
		    runner_time_left(search->code->runner) < reserve)
			return;
}

static const struct differing_value *most_different(const struct rounding_search *search,
						    bool is_explained)
{
	const struct differing_value *worst = NULL;

	for (size_t i = 0; i < search->count; i++) {
		const struct differing_value *value = &search->values[i];

		if (value->is_explained == is_explained &&
		    (!worst || !(difference_of(value) <= difference_of(worst))))
			worst = value;
	}
	assert(worst);
	return worst;
}

static struct rounding answer_about(const struct rounding_search *search,
				    enum rounding_answer answer, enum rounding_sign sign,
				    const struct differing_value *value)
{
	struct rounding_evidence evidence = {
		sign,
		.element = value->offset / search->pair->difference->comparison.type->size,
		.spread = spread_of(value),
		.gap = difference_of(value),
		.executions = search->executions,
		.values = search->count,
		.unexplained = search->unexplained,
	};

	return (struct rounding){answer, .evidence = evidence};
}

static struct rounding answer_can(const struct rounding_search *search)
{
	const struct differing_value *value = most_different(search, true);
	enum rounding_sign sign = SIGN_FINITENESS;

	if (value->leaf->kind != TYPE_FLOAT && !value->leaf->normalized)
		sign = SIGN_FLIPPED_INTEGER;
	else if (difference_of(value) <= MARGIN * spread_of(value))
		sign = SIGN_SPREAD;
	else if (isfinite(difference_of(value)) &&
		 value_steps(value->leaf, value->sides[REFERENCE], value->sides[OTHER]) <= 1)
		sign = SIGN_NEIGHBOURS;
	return answer_about(search, ROUNDING_CAN, sign, value);
}

static struct rounding answer_unknown(const char *reason, struct arena *arena)
{
	return (struct rounding){ROUNDING_UNKNOWN, .reason = must(arena_strdup(arena, reason))};
}

/*
 * If a value jumps at a threshold, only some executions cross it. So if values were still being
 * explained when the search ended, and under a tenth are left, those count as explained too.
 */
static struct rounding answer_of(const struct rounding_search *search, const char *unmodelled,
				 struct arena *arena)
{
	bool was_still_finding = search->executions > MIN_EXECUTIONS + MAX_IDLE_EXECUTIONS &&
				 search->idle_executions < MAX_IDLE_EXECUTIONS;

	if (!search->unexplained || (was_still_finding && search->unexplained * 10 < search->count))
		return answer_can(search);
	if (search->reason || unmodelled)
		return answer_unknown(search->reason ? search->reason : unmodelled, arena);
	if (!matches_a_side(most_different(search, false)))
		return answer_unknown("the rewritten kernel agrees with neither side", arena);
	if (!search->has_rounded)
		return (struct rounding){ROUNDING_NONE, .evidence.sign = SIGN_EXACT_OPERATIONS};
	if (search->idle_executions <
	    MIN(search->executions - PERTURB_AT_RANDOM, MAX_IDLE_EXECUTIONS) / 2)
		return answer_unknown("the search was cut short", arena);
	return answer_about(search, ROUNDING_CANNOT, SIGN_SPREAD, most_different(search, false));
}

/* Code that libclang rejects, or that lies in another unit, may round too. */
static bool may_round(const struct syntax *syntax)
{
	for (size_t i = 0; i < syntax->node_count; i++)
		if (node_is_real(syntax->nodes[i]))
			return true;
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].is_reached &&
		    !syntax_function_named(syntax, token_of(syntax->functions[i].name)))
			return true;
	return syntax->error;
}

struct rounding rounding_explains(const struct result_pair *pair, const struct input_mover *mover,
				  struct arena *arena)
{
	SCOPED_ARENA(scratch);
	const struct difference *difference = pair->difference;
	struct rounding_search search = {
		.pair = pair,
		.code = result_pair_code(pair),
		.mover = mover,
		.has_rounded = mover,
		.stride = difference->comparison.differing_values / MAX_VALUES + 1,
		.arena = &scratch,
	};

	if (!may_round(&search.code->syntax))
		return (struct rounding){ROUNDING_NONE, .evidence.sign = SIGN_NO_FLOATS};
	for (size_t side = 0; side < SIDE_COUNT; side++)
		search.sides[side] = result_pair_bytes(pair, side, pair->outputs[side], &scratch);
	if (!search.sides[REFERENCE] || !search.sides[OTHER])
		return answer_unknown("the outputs cannot be read", arena);
	type_walk(difference->comparison.type, 0, difference->typed_arg.size, collect_run, &search);
	if (!search.count)
		return answer_unknown("no value differs", arena);

	struct fp_rules rules[] = {result_pair_rules(pair, REFERENCE),
				   result_pair_rules(pair, OTHER)};
	struct perturbed_source perturbed = perturb_source(search.code, rules, &scratch);
	search.unexplained = search.count;
	search.instrumented = (struct instrumented_kernel){.text = perturbed.text,
							   .dropped_flags = RELAXING_FLAGS};
	execute_all(&search);
	return answer_of(&search, perturbed.unmodelled, arena);
}
