/* Compares memory as launches find it and as the host reads it, leaving out garbage. */
#include "analysis/diff/garbage.h"
#include "analysis/diff/recall.h"
#include "lib/compare/unmeasured.h"

/* Differing values whose writers are looked for: how many at most, and how far apart at least. */
#define SAMPLES 16
#define SAMPLE_DISTANCE 256
/* Unrelated garbage passes an absolute tolerance by being tiny, but not this relative one. */
#define LIKE_VALUES 0.5

struct snapshot_sieve {
	struct sieve sieve;
	struct diff *diff;
	const struct subject *subject;
	const struct stretch *sides;
	struct garbage_test garbage;
	uint64_t unwritten_bytes;
	/* Values that count, the last of all among them. */
	struct byte_range samples[SAMPLES + 2];
	uint64_t distance;
	size_t sample_count;
	/* What find_stray_trail() has found. */
	struct trail stray;
};

static bool holds_pointers_only(const struct snapshot_sieve *own, uint64_t offset)
{
	uint32_t steps[2] = {own->sides[0].step, own->sides[1].step};
	uint64_t words[2];

	return read_words(own->sides, own->garbage.contents, offset, words) &&
	       (pointers_agree(own->diff, steps, words) ||
		are_host_pointers(own->diff, steps, own->subject, offset, words));
}

static bool is_data(struct snapshot_sieve *own, uint64_t offset, uint64_t size)
{
	if (is_garbage(&own->garbage, offset, size)) {
		own->unwritten_bytes += size;
		if (own->sides->timeline->steps[own->sides->step].role == ROLE_READ)
			garbage_pass_on(own->diff, own->sides, offset, size);
		return false;
	}
	return size > sizeof(uint64_t) || !holds_pointers_only(own, offset);
}

static bool take_sample(struct sieve *sieve, uint64_t offset, uint64_t size)
{
	struct snapshot_sieve *own = (struct snapshot_sieve *)sieve;
	size_t count = own->sample_count;

	if (!is_data(own, offset, size))
		return false;
	if (count < 2 ||
	    (count < COUNT_OF(own->samples) &&
	     own->samples[count - 1].offset - own->samples[count - 2].offset >= own->distance))
		own->sample_count++;
	own->samples[own->sample_count - 1] = (struct byte_range){offset, size};
	return true;
}

static void add_trail(struct discrepancy *found, struct trail trail)
{
	for (size_t i = 0; i < found->trail_count; i++)
		if (found->trails[i].step == trail.step && found->trails[i].side == trail.side &&
		    found->trails[i].onset == trail.onset)
			return;
	if (found->trail_count < MAX_TRAILS)
		found->trails[found->trail_count++] = trail;
}

static int measure(struct snapshot_sieve *own, const struct tolerance *tolerance,
		   struct difference *difference, struct arena *arena, struct error *err)
{
	const struct subject *subject = &difference->subject;
	struct byte_source sources[2];
	struct compared_side compared[2];
	struct tolerance allowed = subject_tolerance(subject, tolerance);
	struct unmeasured ranges;

	own->subject = subject;
	for (int side = 0; side < 2; side++) {
		sources[side] = (struct byte_source){*own->garbage.contents[side], NULL,
						     own->sides[side].timeline->reader};
		compared[side] = (struct compared_side){&sources[side], own->sides[side].offset};
	}

	int status = compare_unmeasured(compared[0], compared[1], subject->size, &own->sieve,
					&ranges, arena, err);
	difference->comparison = (struct comparison){.type = subject->type};
	if (status > 0 && ranges.bytes)
		difference->unmeasured = must(arena_copy(arena, &ranges, sizeof ranges));
	if (!status)
		status = compare_sieved(subject->type, compared[0], compared[1], subject->size,
					&allowed, &own->sieve, &difference->comparison, arena, err);
	difference->verdict = difference->unmeasured || difference->comparison.beyond_tolerance
				      ? VERDICT_DIVERGED
			      : difference->comparison.differing ? VERDICT_CLOSE
								 : VERDICT_IDENTICAL;
	return status;
}

static void set_up(struct snapshot_sieve *own, struct sieve sieve, struct diff *diff,
		   const struct stretch sides[2])
{
	*own = (struct snapshot_sieve){
		sieve, diff, .sides = sides, .garbage = garbage_test_of(diff, sides),
		.distance = MAX(common_size(sides) / SAMPLES, SAMPLE_DISTANCE)};
}

int find_discrepancy(struct diff *diff, const struct stretch sides[2],
		     const struct tolerance *tolerance, struct discrepancy *found,
		     struct arena *arena, struct error *err)
{
	struct difference *difference = &found->difference;
	const struct sample *worst = &difference->comparison.worst;
	struct snapshot_sieve own;

	set_up(&own, (struct sieve){take_sample}, diff, sides);
	difference->subject.size = common_size(sides);
	if (measure(&own, tolerance, difference, arena, err) < 0)
		return -1;
	found->unwritten_bytes = own.unwritten_bytes;
	if (difference->comparison.differing)
		add_trail(found,
			  follow_value(diff, sides,
				       (struct byte_range){worst->offset, worst->leaf->size}));
	for (size_t i = 0; i < own.sample_count; i++)
		add_trail(found, follow_value(diff, sides, own.samples[i]));
	return 0;
}

static bool is_no_pointer(struct sieve *sieve, uint64_t offset, uint64_t size)
{
	return size > sizeof(uint64_t) ||
	       !holds_pointers_only((struct snapshot_sieve *)sieve, offset);
}

int passes_as_results(struct diff *diff, const struct stretch sides[2],
		      const struct subject *subject, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct tolerance *tolerance = &diff->settings.judge->tolerance;
	struct difference whole = {.subject = *subject};
	struct snapshot_sieve own;

	if (!tolerance_is_given(tolerance))
		return 0;
	set_up(&own, (struct sieve){is_no_pointer}, diff, sides);
	if (measure(&own, tolerance, &whole, &arena, err) < 0)
		return -1;
	return whole.verdict == VERDICT_CLOSE && whole.comparison.max_rel < LIKE_VALUES;
}

static bool seek_stray(struct sieve *sieve, uint64_t offset, uint64_t size)
{
	struct snapshot_sieve *own = (struct snapshot_sieve *)sieve;

	if (own->stray.onset || !is_data(own, offset, size))
		return false;

	struct trail trail = follow_value(own->diff, own->sides, (struct byte_range){offset, size});
	if (trail.onset != ONSET_INHERITED || own->diff->nodes[trail.step].verdict > VERDICT_CLOSE)
		own->stray = trail;
	return false;
}

static uint64_t searches_given_up(const struct diff *diff)
{
	return diff->searches[0].given_up + diff->searches[1].given_up;
}

int find_stray_trail(struct diff *diff, const struct stretch sides[2], struct discrepancy *found,
		     struct error *err)
{
	SCOPED_ARENA(arena);
	struct difference again = {.subject = found->difference.subject};
	uint64_t given_up = searches_given_up(diff);
	struct snapshot_sieve own;

	set_up(&own, (struct sieve){seek_stray}, diff, sides);
	if (measure(&own, &(struct tolerance){0}, &again, &arena, err) < 0)
		return -1;
	if (searches_given_up(diff) != given_up)
		return 0;
	if (own.stray.onset) {
		found->trail_count = MIN(found->trail_count + 1, MAX_TRAILS);
		memmove(found->trails + 1, found->trails,
			(found->trail_count - 1) * sizeof own.stray);
		found->trails[0] = own.stray;
	}
	return 1;
}
