/* Each function here executes the same two builds with other settings in struct log_control. */
#include "analysis/instrument/trace/traced_run.h"

#include "lib/clc/types/value.h"
#include "lib/compare/severity.h"
#include "lib/util/util.h"

/* The most work-items that store their hashes in one execution. */
#define MAX_HASH_WINDOW (1U << 18)
/* A difference has vanished if it shrinks to this fraction of its size. */
#define VANISHED (1.0 / 16)
/* How many entries to log before the part that differs, since they may hold its operands. */
#define LEAD_IN 4096U

void traced_run_free(struct traced_run *traced)
{
	arena_free(&traced->sources);
	arena_free(&traced->results);
}

static bool execute_side(struct traced_run *traced, size_t side)
{
	const struct code *code = traced->pair->codes[side];
	const struct type *leaf = traced->output.leaf;
	uint64_t wanted = side == OTHER ? traced->output.other : traced->output.reference;
	size_t size = sizeof(struct value_log_buffer) +
		      traced->control.hashes_count * sizeof(struct item_hashes);
	struct value_log_buffer *buffer = must(arena_alloc(&traced->results, 1, size));

	/* The log maps every NaN to one quiet NaN. */
	if (leaf && leaf->kind == TYPE_FLOAT &&
	    value_magnitude(leaf, wanted) > value_infinity(leaf))
		wanted = value_infinity(leaf) | value_smallest_normal(leaf) >> 1;
	buffer->control = traced->control;
	buffer->control.wanted_low = (uint32_t)wanted;
	buffer->control.wanted_high = (uint32_t)(wanted >> 32);

	struct execution result =
		code_execute(code,
			     &(struct instrumented_kernel){.text = traced->texts[side],
							   .buffer = {buffer, size}},
			     &traced->results);
	if (result.reason) {
		traced->reason = result.reason;
		return false;
	}
	traced->outputs[side] = result.outputs;
	traced->buffers[side] = code_buffer(code, &result);
	return true;
}

bool traced_run_execute(struct traced_run *traced)
{
	arena_free(&traced->results);
	traced->reason = NULL;
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		traced->buffers[side] = NULL;
		traced->outputs[side] = traced->pair->outputs[side];
		if (traced->texts[side].data && !execute_side(traced, side))
			return false;
	}
	return true;
}

static void centre_hash_window(struct traced_run *traced, uint32_t item)
{
	uint32_t count = MIN(traced->item_count, MAX_HASH_WINDOW);

	traced->control.item = item;
	traced->control.hashes_count = count;
	traced->control.hashes_first = MIN(item - MIN(item, count / 2), traced->item_count - count);
}

/* Guesses the work-item from the element's index: most kernels order the two alike. */
static void target_worst_value(struct traced_run *traced, const struct comparison *comparison)
{
	struct sample output = comparison->worst.leaf ? comparison->worst : comparison->first;
	double part = (double)output.index / (double)MAX(comparison->elements, 1);

	traced->output = output;
	traced->control = (struct log_control){.barrier_limit = UINT32_MAX};
	centre_hash_window(
		traced, MIN((uint32_t)(part * traced->item_count + 0.5), traced->item_count - 1));
}

static bool compare_outputs(struct traced_run *traced, struct comparison *comparison)
{
	const struct typed_arg *typed_arg = &traced->pair->difference->typed_arg;
	struct byte_source sources[SIDE_COUNT];
	struct error err;

	for (size_t side = 0; side < SIDE_COUNT; side++) {
		sources[side] = (struct byte_source){
			.data = result_pair_bytes(traced->pair, side, traced->outputs[side],
						  &traced->results)};
		if (!sources[side].data) {
			traced->reason = "the outputs cannot be read";
			return false;
		}
	}
	return compare_bytes(traced->pair->difference->comparison.type,
			     (struct compared_side){&sources[REFERENCE], 0},
			     (struct compared_side){&sources[OTHER], 0}, typed_arg->size,
			     &(struct tolerance){0}, comparison, &traced->results, &err) == 0;
}

static bool has_vanished(const struct comparison *before, const struct comparison *now)
{
	if (before->new_nan || before->new_inf)
		return !now->new_nan && !now->new_inf;
	return !now->differing || comparison_error(now) < VANISHED * comparison_error(before);
}

/* The added code could itself be miscompiled, and that must not be blamed on the kernel. */
static bool has_grown(const struct comparison *before, const struct comparison *now)
{
	if (before->new_nan || before->new_inf)
		return false;
	return now->new_nan || now->new_inf ||
	       (comparison_error(now) > SEVERITY_SUBSTANTIAL &&
		VANISHED * comparison_error(now) > comparison_error(before));
}

bool traced_run_keeps_difference(struct traced_run *traced)
{
	const struct comparison *before = &traced->pair->difference->comparison;
	struct comparison now;

	target_worst_value(traced, before);
	if (!traced_run_execute(traced) || !compare_outputs(traced, &now) ||
	    has_vanished(before, &now))
		return false;
	if (has_grown(before, &now)) {
		traced->reason = "its results are far from the kernel's own";
		return false;
	}

	struct sample sought = traced->output;
	target_worst_value(traced, &now);
	return (traced->output.reference == sought.reference &&
		traced->output.other == sought.other && traced->output.index == sought.index) ||
	       traced_run_execute(traced);
}

/* Rates a work-item by its hashes on both sides. With only one side, `a` and `b` are the same. */
typedef unsigned item_score(const struct item_hashes *a, const struct item_hashes *b,
			    uint32_t group);

static unsigned score_writer(const struct item_hashes *a, const struct item_hashes *b,
			     uint32_t group)
{
	bool differs = a == b || a->stores != b->stores;
	unsigned score = 0;

	(void)group;
	if (differs && a->stored_wanted && b->stored_wanted)
		score += 8;
	if (differs)
		score += 4;
	if (a->stored_wanted || b->stored_wanted)
		score += 2;
	if (a->early != b->early)
		score += 1;
	return score;
}

static unsigned score_earlier(const struct item_hashes *a, const struct item_hashes *b,
			      uint32_t group)
{
	return a->early != b->early && a->group == group;
}

/* A side's buffer, or the opposite side's if it has none. */
static const struct value_log_buffer *buffer_or_opposite(const struct traced_run *traced,
							 size_t side)
{
	return traced->buffers[side] ? traced->buffers[side] : traced->buffers[opposite_side(side)];
}

/* Chooses the work-item with the highest score, and among equals the nearest to the current one. */
static bool choose_item(struct traced_run *traced, item_score *score_of)
{
	const struct value_log_buffer *a = buffer_or_opposite(traced, REFERENCE),
				      *b = buffer_or_opposite(traced, OTHER);
	struct log_control *control = &traced->control;
	uint32_t present = control->item - control->hashes_first, least = 0;
	unsigned best = 0;

	for (uint32_t i = 0; a && b && i < control->hashes_count; i++) {
		unsigned score = score_of(&a->hashes[i], &b->hashes[i], a->hashes[present].group);
		uint32_t distance = i > present ? i - present : present - i;

		if (score > best || (score == best && distance < least)) {
			best = score;
			least = distance;
			control->item = control->hashes_first + i;
		}
	}
	return best;
}

bool traced_run_choose_writer(struct traced_run *traced)
{
	const struct log_control *control = &traced->control;
	const struct value_log_buffer *buffer = buffer_or_opposite(traced, OTHER);
	uint32_t writer = buffer ? buffer->control.writer - 1 : UINT32_MAX;

	if (writer < traced->item_count &&
	    writer - control->hashes_first >= control->hashes_count) {
		centre_hash_window(traced, writer);
		if (!traced_run_execute(traced))
			return false;
	}
	choose_item(traced, score_writer);
	return true;
}

bool traced_run_choose_earlier(struct traced_run *traced, uint32_t barriers)
{
	traced->control.barrier_limit = barriers;
	centre_hash_window(traced, traced->control.item);
	return traced_run_execute(traced) && choose_item(traced, score_earlier);
}

bool traced_run_log_divergence(struct traced_run *traced)
{
	traced->control.hashes_count = traced->control.skipped = 0;
	if (!traced_run_execute(traced))
		return false;

	const struct value_log_buffer *a = traced->buffers[REFERENCE], *b = traced->buffers[OTHER];
	if (!a || !b)
		return true;

	uint32_t reached = MIN(a->control.total, b->control.total) / CHECKPOINT_STRIDE, agreed = 0;
	while (agreed < MIN(reached, MAX_CHECKPOINTS - 1) &&
	       a->checkpoints[agreed + 1] == b->checkpoints[agreed + 1])
		agreed++;
	if (agreed < LOG_SIZE / CHECKPOINT_STRIDE - 1)
		return true;
	traced->control.skipped = agreed * CHECKPOINT_STRIDE - LEAD_IN;
	return traced_run_execute(traced);
}
