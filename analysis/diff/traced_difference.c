/*
 * Compares a launch's input or a read's data, leaving out uninitialised bytes and pointers, and
 * traces some of the differing values to their writers.
 */
#include "analysis/diff/read_cache.h"
#include "analysis/diff/uninit.h"
#include "lib/compare/unmeasured.h"

/* About how many differing values are traced, and how many bytes apart they are at least. */
#define SAMPLES 16
#define SAMPLE_DISTANCE 256
/*
 * Unrelated uninitialised values can pass an absolute tolerance by being tiny. They do not pass
 * this relative one.
 */
#define MAX_RELATED_ERROR 0.5

struct data_filter {
	struct difference_filter filter;
	struct diff *diff;
	const struct typed_arg *typed_arg;
	const struct access_range *sides;
	struct uninit_test uninit;
	uint64_t uninit_bytes;
	/* Evenly spread values that count as differing, including the first and the last. */
	struct byte_range samples[SAMPLES + 2];
	uint64_t distance;
	size_t sample_count;
	/* What find_unexcused_lineage() has found. */
	struct lineage unexcused;
};

static bool holds_pointers_only(const struct data_filter *self, uint64_t offset)
{
	uint32_t steps[2] = {self->sides[0].step, self->sides[1].step};
	uint64_t words[2];

	return read_words(self->sides, self->uninit.contents, offset, words) &&
	       (pointers_agree(self->diff, steps, words) ||
		are_host_pointers(self->diff, steps, self->typed_arg, offset, words));
}

/* Whether a differing value counts. Records uninitialised bytes as a side effect. */
static bool is_data(struct data_filter *self, uint64_t offset, uint64_t size)
{
	if (uninit_test_value(&self->uninit, offset, size)) {
		self->uninit_bytes += size;
		if (self->sides->timeline->steps[self->sides->step].role == ROLE_READ)
			uninit_pass_on(self->diff, self->sides, offset, size);
		return false;
	}
	return size > sizeof(uint64_t) || !holds_pointers_only(self, offset);
}

static bool take_sample(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	struct data_filter *self = (struct data_filter *)filter;
	size_t count = self->sample_count;

	if (!is_data(self, offset, size))
		return false;
	/* The last sample is overwritten until it is far enough from the one before. */
	if (count < 2 ||
	    (count < COUNT_OF(self->samples) &&
	     self->samples[count - 1].offset - self->samples[count - 2].offset >= self->distance))
		self->sample_count++;
	self->samples[self->sample_count - 1] = (struct byte_range){offset, size};
	return true;
}

static void add_lineage(struct traced_difference *found, struct lineage lineage)
{
	for (size_t i = 0; i < found->lineage_count; i++)
		if (found->lineages[i].step == lineage.step &&
		    found->lineages[i].side == lineage.side &&
		    found->lineages[i].origin == lineage.origin)
			return;
	if (found->lineage_count < MAX_LINEAGES)
		found->lineages[found->lineage_count++] = lineage;
}

static int compare_ranges(struct data_filter *self, const struct tolerance *tolerance,
			  struct difference *difference, struct arena *arena, struct error *err)
{
	const struct typed_arg *typed_arg = &difference->typed_arg;
	struct byte_source sources[2];
	struct compared_side compared[2];
	struct tolerance allowed = typed_arg_tolerance(typed_arg, tolerance);
	struct unmeasured ranges;

	self->typed_arg = typed_arg;
	for (int side = 0; side < 2; side++) {
		sources[side] = (struct byte_source){*self->uninit.contents[side], NULL,
						     self->sides[side].timeline->reader};
		compared[side] = (struct compared_side){&sources[side], self->sides[side].offset};
	}

	int status = compare_unmeasured(compared[0], compared[1], typed_arg->size, &self->filter,
					&ranges, arena, err);
	difference->comparison = (struct comparison){.type = typed_arg->type};
	if (status > 0 && ranges.bytes)
		difference->unmeasured = must(arena_copy(arena, &ranges, sizeof ranges));
	if (!status)
		status = compare_filtered(typed_arg->type, compared[0], compared[1],
					  typed_arg->size, &allowed, &self->filter,
					  &difference->comparison, arena, err);
	if (difference->unmeasured || difference->comparison.beyond_tolerance)
		difference->verdict = VERDICT_DIVERGED;
	else if (difference->comparison.differing)
		difference->verdict = VERDICT_CLOSE;
	else
		difference->verdict = VERDICT_IDENTICAL;
	return status;
}

static void init_filter(struct data_filter *self, struct difference_filter filter,
			struct diff *diff, const struct access_range sides[2])
{
	*self = (struct data_filter){
		filter, diff, .sides = sides, .uninit = uninit_test_make(diff, sides),
		.distance = MAX(common_size(sides) / SAMPLES, SAMPLE_DISTANCE)};
}

int compare_and_trace(struct diff *diff, const struct access_range sides[2],
		      const struct tolerance *tolerance, struct traced_difference *found,
		      struct arena *arena, struct error *err)
{
	struct difference *difference = &found->difference;
	const struct sample *worst = &difference->comparison.worst;
	struct data_filter self;

	init_filter(&self, (struct difference_filter){take_sample}, diff, sides);
	difference->typed_arg.size = common_size(sides);
	if (compare_ranges(&self, tolerance, difference, arena, err) < 0)
		return -1;
	found->uninit_bytes = self.uninit_bytes;
	if (difference->comparison.differing)
		add_lineage(found, lineage_of_value(
					   diff, sides,
					   (struct byte_range){worst->offset, worst->leaf->size}));
	for (size_t i = 0; i < self.sample_count; i++)
		add_lineage(found, lineage_of_value(diff, sides, self.samples[i]));
	return 0;
}

static bool is_no_pointer(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	return size > sizeof(uint64_t) ||
	       !holds_pointers_only((struct data_filter *)filter, offset);
}

int read_passes_with_uninit(struct diff *diff, const struct access_range sides[2],
			    const struct typed_arg *typed_arg, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct tolerance *tolerance = &diff->settings.compare_options->tolerance;
	struct difference whole = {.typed_arg = *typed_arg};
	struct data_filter self;

	if (!tolerance_is_given(tolerance))
		return 0;
	init_filter(&self, (struct difference_filter){is_no_pointer}, diff, sides);
	if (compare_ranges(&self, tolerance, &whole, &arena, err) < 0)
		return -1;
	return whole.verdict == VERDICT_CLOSE && whole.comparison.max_rel < MAX_RELATED_ERROR;
}

/* A filter that is used only to visit each differing value. It lets none count. */
static bool look_for_unexcused(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	struct data_filter *self = (struct data_filter *)filter;

	if (self->unexcused.origin || !is_data(self, offset, size))
		return false;

	struct lineage lineage =
		lineage_of_value(self->diff, self->sides, (struct byte_range){offset, size});
	if (lineage.origin != ORIGIN_INHERITED ||
	    self->diff->states[lineage.step].verdict > VERDICT_CLOSE)
		self->unexcused = lineage;
	return false;
}

static uint64_t searches_given_up(const struct diff *diff)
{
	return diff->searches[0].given_up + diff->searches[1].given_up;
}

int find_unexcused_lineage(struct diff *diff, const struct access_range sides[2],
			   struct traced_difference *found, struct error *err)
{
	SCOPED_ARENA(arena);
	struct difference again = {.typed_arg = found->difference.typed_arg};
	uint64_t given_up = searches_given_up(diff);
	struct data_filter self;

	init_filter(&self, (struct difference_filter){look_for_unexcused}, diff, sides);
	if (compare_ranges(&self, &(struct tolerance){0}, &again, &arena, err) < 0)
		return -1;
	if (searches_given_up(diff) != given_up)
		return 0;
	if (self.unexcused.origin) {
		found->lineage_count = MIN(found->lineage_count + 1, MAX_LINEAGES);
		memmove(found->lineages + 1, found->lineages,
			(found->lineage_count - 1) * sizeof self.unexcused);
		found->lineages[0] = self.unexcused;
	}
	return 1;
}
