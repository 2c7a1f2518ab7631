#include "analysis/instrument/follow/pursuit.h"

#include "lib/base/must.h"
#include "lib/clc/types/value.h"

#define CENSUS_SIZE (1U << 18)
/* A difference counts as gone if it has shrunk to this part of what it was. */
#define VANISHED (1.0 / 16)
/* As a part of the peak: more than other ways of fusing do to most kernels. */
#define GROSS 1e-3
/* Entries before the stretch that differs, which may hold its operands. */
#define LEAD_IN 4096U

void pursuit_free(struct pursuit *pursuit)
{
	arena_free(&pursuit->sources);
	arena_free(&pursuit->runs);
}

static bool run_side(struct pursuit *pursuit, size_t side)
{
	const struct code *code = pursuit->dispute->codes[side];
	const struct type *leaf = pursuit->output.leaf;
	uint64_t wanted = side ? pursuit->output.other : pursuit->output.reference;
	size_t size = sizeof(struct watch_buffer) +
		      pursuit->control.census_count * sizeof(struct census_line);
	struct watch_buffer *buffer = must(arena_alloc(&pursuit->runs, 1, size));

	if (leaf && leaf->kind == TYPE_FLOAT &&
	    value_magnitude(leaf, wanted) > value_infinity(leaf))
		wanted = value_infinity(leaf) | value_smallest_normal(leaf) >> 1;
	buffer->control = pursuit->control;
	buffer->control.wanted_low = (uint32_t)wanted;
	buffer->control.wanted_high = (uint32_t)(wanted >> 32);

	struct lab_result result = code_run(
		code, &(struct code_trial){.text = pursuit->texts[side], .buffer = {buffer, size}},
		&pursuit->runs);
	if (result.failure) {
		pursuit->failure = result.failure;
		return false;
	}
	pursuit->outputs[side] = result.outputs;
	pursuit->buffers[side] = code_buffer(code, &result);
	return true;
}

bool pursuit_run(struct pursuit *pursuit)
{
	arena_free(&pursuit->runs);
	pursuit->failure = NULL;
	for (size_t side = 0; side < 2; side++) {
		pursuit->buffers[side] = NULL;
		pursuit->outputs[side] = pursuit->dispute->outputs[side];
		if (pursuit->texts[side].data && !run_side(pursuit, side))
			return false;
	}
	return true;
}

static void centre_census(struct pursuit *pursuit, uint32_t item)
{
	uint32_t count = MIN(pursuit->item_count, CENSUS_SIZE);

	pursuit->control.item = item;
	pursuit->control.census_count = count;
	pursuit->control.census_first =
		MIN(item - MIN(item, count / 2), pursuit->item_count - count);
}

/* Most kernels have work-items and elements in the same order. */
static void aim_at(struct pursuit *pursuit, const struct comparison *comparison)
{
	struct sample output = comparison->worst.leaf ? comparison->worst : comparison->first;
	double part = (double)output.index / (double)MAX(comparison->elements, 1);

	pursuit->output = output;
	pursuit->control = (struct control){.barrier_limit = UINT32_MAX};
	centre_census(pursuit,
		      MIN((uint32_t)(part * pursuit->item_count + 0.5), pursuit->item_count - 1));
}

static bool compare_outputs(struct pursuit *pursuit, struct comparison *comparison)
{
	const struct subject *subject = &pursuit->dispute->difference->subject;
	struct byte_source sources[2];
	struct error err;

	for (size_t side = 0; side < 2; side++) {
		sources[side] = (struct byte_source){.data = dispute_bytes(pursuit->dispute, side,
									   pursuit->outputs[side],
									   &pursuit->runs)};
		if (!sources[side].data) {
			pursuit->failure = "the outputs cannot be read";
			return false;
		}
	}
	return compare_bytes(pursuit->dispute->difference->comparison.type,
			     (struct compared_side){&sources[0], 0},
			     (struct compared_side){&sources[1], 0}, subject->size,
			     &(struct tolerance){0}, comparison, &pursuit->runs, &err) == 0;
}

static bool has_vanished(const struct comparison *before, const struct comparison *now)
{
	if (before->new_nan || before->new_inf)
		return !now->new_nan && !now->new_inf;
	return !now->differing || comparison_weight(now) < VANISHED * comparison_weight(before);
}

/* Our code is compiled too, and a fault in that would pass for the kernel's. */
static bool has_grown(const struct comparison *before, const struct comparison *now)
{
	if (before->new_nan || before->new_inf)
		return false;
	return now->new_nan || now->new_inf ||
	       (comparison_weight(now) > GROSS &&
		VANISHED * comparison_weight(now) > comparison_weight(before));
}

bool pursuit_keeps_difference(struct pursuit *pursuit)
{
	const struct comparison *before = &pursuit->dispute->difference->comparison;
	struct comparison now;

	aim_at(pursuit, before);
	if (!pursuit_run(pursuit) || !compare_outputs(pursuit, &now) || has_vanished(before, &now))
		return false;
	if (has_grown(before, &now)) {
		pursuit->failure = "its results are far from the kernel's own";
		return false;
	}

	struct sample sought = pursuit->output;
	aim_at(pursuit, &now);
	return (pursuit->output.reference == sought.reference &&
		pursuit->output.other == sought.other && pursuit->output.index == sought.index) ||
	       pursuit_run(pursuit);
}

/* With one side only, both lines are that side's. */
typedef unsigned rank(const struct census_line *a, const struct census_line *b, uint32_t group);

static unsigned rank_writer(const struct census_line *a, const struct census_line *b,
			    uint32_t group)
{
	bool differs = a == b || a->stores != b->stores;

	(void)group;
	return 8U * (differs && a->stored_wanted && b->stored_wanted) + 4U * differs +
	       2U * (a->stored_wanted || b->stored_wanted) + (a->early != b->early);
}

static unsigned rank_earlier(const struct census_line *a, const struct census_line *b,
			     uint32_t group)
{
	return a->early != b->early && a->group == group;
}

/* Among those of the highest rank, the nearest to the present one. */
static bool choose(struct pursuit *pursuit, rank *rank_of)
{
	const struct watch_buffer *a = pursuit->buffers[!pursuit->buffers[0]],
				  *b = pursuit->buffers[!!pursuit->buffers[1]];
	struct control *control = &pursuit->control;
	uint32_t present = control->item - control->census_first, least = 0;
	unsigned best = 0;

	for (uint32_t i = 0; a && b && i < control->census_count; i++) {
		unsigned score = rank_of(&a->census[i], &b->census[i], a->census[present].group);
		uint32_t distance = i > present ? i - present : present - i;

		if (score > best || (score == best && distance < least)) {
			best = score;
			least = distance;
			control->item = control->census_first + i;
		}
	}
	return best;
}

bool pursuit_choose_writer(struct pursuit *pursuit)
{
	const struct control *control = &pursuit->control;
	const struct watch_buffer *buffer = pursuit->buffers[!!pursuit->buffers[1]];
	uint32_t finder = buffer ? buffer->control.finder - 1 : UINT32_MAX;

	if (finder < pursuit->item_count &&
	    finder - control->census_first >= control->census_count) {
		centre_census(pursuit, finder);
		if (!pursuit_run(pursuit))
			return false;
	}
	choose(pursuit, rank_writer);
	return true;
}

bool pursuit_choose_earlier(struct pursuit *pursuit, uint32_t barriers)
{
	pursuit->control.barrier_limit = barriers;
	centre_census(pursuit, pursuit->control.item);
	return pursuit_run(pursuit) && choose(pursuit, rank_earlier);
}

bool pursuit_log(struct pursuit *pursuit)
{
	pursuit->control.census_count = pursuit->control.skipped = 0;
	if (!pursuit_run(pursuit))
		return false;

	const struct watch_buffer *a = pursuit->buffers[0], *b = pursuit->buffers[1];
	if (!a || !b)
		return true;

	uint32_t reached = MIN(a->control.total, b->control.total) / MILESTONE_STRIDE, agreed = 0;
	while (agreed < MIN(reached, MILESTONES - 1) &&
	       a->milestones[agreed + 1] == b->milestones[agreed + 1])
		agreed++;
	if (agreed < LOG_SIZE / MILESTONE_STRIDE - 1)
		return true;
	pursuit->control.skipped = agreed * MILESTONE_STRIDE - LEAD_IN;
	return pursuit_run(pursuit);
}
