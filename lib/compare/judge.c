#include "lib/compare/judge.h"

#include <float.h>
#include <inttypes.h>

#include "lib/base/must.h"
#include "lib/compare/addresses.h"
#include "lib/compare/expect.h"
#include "lib/compare/parties.h"
#include "lib/compare/subject.h"

/* One access of a launch being judged. */
struct judging {
	const struct judge *judge;
	struct types *types;
	const struct command *launch;
	uint64_t access;
	struct byte_source recorded;
	/* One of these two. */
	const struct byte_source *other;
	struct opponent *opponent;
	struct judgement *judgement;
	struct arena *arena;
	struct error *err;
	/* `other` is a run on the launch's own inputs, held against the recording or --expect. */
	bool is_replay;
};

/* Whether `value` is too small beside the peak even to be what rounding has left of that. */
static bool is_dwarfed(const struct comparison *comparison, double value)
{
	double epsilon = comparison->first.leaf->size == sizeof(double) ? DBL_EPSILON : FLT_EPSILON;

	return value < comparison->peak * epsilon / 1000;
}

/*
 * Memory that is never written, such as the ends of padded rows, holds garbage beside which any
 * error looks tiny. If the peak dwarfs all that the launch wrote, the peak of that is taken.
 */
static int discount_garbage(struct judging *judging, struct difference *difference)
{
	SCOPED_ARENA(scratch);
	const struct subject *subject = &difference->subject;
	struct comparison *comparison = &difference->comparison, written;
	struct byte_source before = {judging->launch->accesses[judging->access].before, NULL,
				     types_reader(judging->types)};

	if (!comparison->differing_floats || subject->type->leaf_count > 1 ||
	    difference->expected || !is_dwarfed(comparison, comparison->differing_peak))
		return 0;

	int readable = source_can_read(&before, subject->offset, subject->size, judging->err);
	if (readable <= 0)
		return readable;
	if (compare_bytes(subject->type,
			  (struct compared_side){&judging->recorded, subject->offset},
			  (struct compared_side){&before, subject->offset}, subject->size,
			  &(struct tolerance){0}, &written, &scratch, judging->err) < 0)
		return -1;
	if (written.differing_peak > 0 && is_dwarfed(comparison, written.differing_peak)) {
		comparison->peak = MAX(written.differing_peak, comparison->differing_peak);
		comparison->max_of_peak = comparison->max_abs / comparison->peak;
	}
	return 0;
}

static void add_unmeasured(struct judging *judging, struct difference *difference,
			   const struct unmeasured *found, const struct tolerance *tolerance)
{
	const struct type *type = difference->subject.type;
	const char *reason = NULL;

	if (!found->is_certain)
		reason = "a light capture lacks the bytes, and their digests cannot be compared";
	else if (tolerance_is_given(tolerance) && !tolerance->is_withheld)
		reason = "its bits differ, but a light capture lacks the values that a tolerance "
			 "needs";
	else if (type->has_padding)
		reason = "its bits differ, but a light capture cannot show whether only in padding";
	else if (type->has_pointers)
		reason = "its bits differ, but a light capture cannot show whether only in "
			 "addresses";
	difference->verdict = reason ? VERDICT_SKIPPED : VERDICT_DIVERGED;
	difference->comparison = (struct comparison){
		.type = type, .elements = (difference->subject.size + type->size - 1) / type->size};
	difference->unmeasured = must(arena_copy(judging->arena, found, sizeof *found));
	judgement_add(judging->judgement, difference, reason, judging->arena);
}

/* Addresses of buffers are in the comparison only if nothing else is beyond the tolerance. */
static int measure(struct judging *judging, struct difference *difference,
		   const struct compared_side sides[2], const struct tolerance *tolerance,
		   struct sieve *sieve)
{
	const struct subject *subject = &difference->subject;
	struct address_sieve addresses = {.inner = sieve, subject->type, sides};
	bool has_pointers = subject->type->has_pointers && !difference->expected;

	if (has_pointers && address_sieve_init(&addresses, types_reader(judging->types),
					       judging->launch, judging->arena, judging->err) < 0)
		return -1;
	if (compare_sieved(subject->type, sides[0], sides[1], subject->size, tolerance,
			   has_pointers ? &addresses.sieve : sieve, &difference->comparison,
			   judging->arena, judging->err) < 0 ||
	    addresses.has_failed)
		return -1;
	if (!addresses.has_set_aside || difference->comparison.beyond_tolerance)
		return 0;
	difference->has_only_addresses = true;
	return compare_sieved(subject->type, sides[0], sides[1], subject->size, tolerance, sieve,
			      &difference->comparison, judging->arena, judging->err);
}

static int compare_subject(struct judging *judging, struct difference *difference,
			   struct compared_side reference)
{
	const struct subject *subject = &difference->subject;
	const struct comparison *comparison = &difference->comparison;
	struct unmeasured unmeasured;
	struct compared_side other = {judging->other, subject->offset};
	struct sieve *sieve = NULL;
	int found = judging->opponent
			    ? judging->opponent->locate(judging->opponent, &difference->subject,
							&other, &sieve, judging->err)
			    : 1;

	if (found <= 0)
		return found;

	struct tolerance tolerance = subject_tolerance(subject, &judging->judge->tolerance);
	found = compare_unmeasured(reference, other, subject->size, sieve, &unmeasured,
				   judging->arena, judging->err);
	if (found > 0 && unmeasured.bytes)
		add_unmeasured(judging, difference, &unmeasured, &tolerance);
	if (found)
		return MIN(found, 0);

	const struct compared_side sides[2] = {reference, other};
	if (measure(judging, difference, sides, &tolerance, sieve) < 0)
		return -1;
	if (!comparison->differing && !comparison->differing_padding)
		return 0;
	if (discount_garbage(judging, difference) < 0)
		return -1;
	difference->verdict = difference->has_only_addresses ? VERDICT_SKIPPED
			      : comparison->beyond_tolerance ? VERDICT_DIVERGED
			      : comparison->differing	     ? VERDICT_CLOSE
							     : VERDICT_IDENTICAL;
	judgement_add(
		judging->judgement, difference,
		difference->has_only_addresses
			? "it stores addresses of buffers, which cannot be compared between runs"
			: NULL,
		judging->arena);

	struct witness *witness = judging->judge->witness;
	return witness ? witness->see(witness, difference, sides, sieve, judging->err) : 0;
}

static int compare_with_recorded(struct judging *judging, struct difference *difference)
{
	if (judging->is_replay &&
	    subject_check_gaps(&difference->subject, types_reader(judging->types), judging->launch,
			       judging->other, judging->arena, judging->err) < 0)
		return -1;
	return compare_subject(
		judging, difference,
		(struct compared_side){&judging->recorded, difference->subject.offset});
}

static int compare_with_expected(struct judging *judging, struct party *party)
{
	SCOPED_ARENA(scratch);
	struct subject *subject = &party->difference.subject;
	uint8_t *bytes = must(arena_alloc(&scratch, subject->size, 1));

	if (source_read(judging->other, subject->offset, bytes, subject->size, judging->err) < 0)
		return -1;
	if (expectation_apply(party->expectation, subject, bytes, judging->err) < 0)
		return fail(judging->err,
			    "--expect for argument %" PRId64 " of launch %" PRId64 ": %s",
			    subject->argument, judging->launch->launch.number, judging->err->text);
	party->difference.expected = party->expectation->path;
	return compare_subject(judging, &party->difference,
			       (struct compared_side){&(struct byte_source){.data = bytes}, 0});
}

/* Judges the bytes of the access that lie in no argument. */
static int compare_rest(struct judging *judging, const struct parties *parties)
{
	for (struct byte_range gap = {0}; parties_next_gap(parties, &gap);) {
		struct difference rest = {0};

		if (subject_of_rest(judging->types, judging->launch, judging->access, gap.offset,
				    gap.size, &rest.subject, judging->err) < 0 ||
		    compare_with_recorded(judging, &rest) < 0)
			return -1;
	}
	return 0;
}

/* Returns 1, or 0 if the digests show that it does not, or -1. */
static int may_differ(const struct judging *judging)
{
	if (!judging->other)
		return judging->opponent &&
		       judging->opponent->may_differ(judging->opponent, judging->access);
	if (judging->other->content.size != judging->recorded.content.size)
		return fail(judging->err,
			    "launch %" PRId64 " has memory of different sizes on the two sides",
			    judging->launch->launch.number);
	return !sources_known_equal(&judging->recorded, judging->other);
}

static int judge_access(struct judging *judging)
{
	SCOPED_ARENA(scratch);
	struct parties parties = {judging->judge, judging->types, judging->launch,
				  .access = judging->access};
	int differs = may_differ(judging);

	if (differs < 0 || parties_find(&parties, judging->is_replay, &scratch, judging->err) < 0)
		return -1;
	if (!differs && !parties.has_expectation)
		return 0;
	if (parties_divide(&parties, judging->arena, judging->err) < 0)
		return -1;
	for (size_t i = 0; i < parties.count; i++) {
		struct party *party = &parties.items[i];

		if (party->is_alias || !(differs || party->expectation))
			continue;
		if ((party->expectation ? compare_with_expected(judging, party)
					: compare_with_recorded(judging, &party->difference)) < 0)
			return -1;
	}
	return differs ? compare_rest(judging, &parties) : 0;
}

/* `model` has what all accesses share. */
static int judge_accesses(struct judging model, const struct byte_source *references,
			  const struct byte_source *others)
{
	*model.judgement = (struct judgement){.verdict = VERDICT_IDENTICAL};

	model.is_replay = !references && !model.opponent;
	for (size_t i = 0; i < model.launch->access_count; i++) {
		struct judging judging = model;

		judging.access = i;
		judging.recorded = (struct byte_source){model.launch->accesses[i].after, NULL,
							types_reader(model.types)};
		if (references)
			judging.recorded = references[i];
		judging.other = others ? &others[i] : NULL;
		if (judge_access(&judging) < 0)
			return -1;
	}
	judgement_sort(model.judgement);
	return 0;
}

int judge_runs(const struct judge *judge, struct types *types, const struct command *launch,
	       const struct byte_source *references, const struct byte_source *others,
	       struct judgement *judgement, struct arena *arena, struct error *err)
{
	struct judging model = {judge,		types,	   launch, .judgement = judgement,
				.arena = arena, .err = err};

	return judge_accesses(model, references, others);
}

int judge_against(const struct judge *judge, struct types *types, const struct command *launch,
		  struct opponent *opponent, struct judgement *judgement, struct arena *arena,
		  struct error *err)
{
	struct judging model = {
		judge,		types,	   launch, .opponent = opponent, .judgement = judgement,
		.arena = arena, .err = err};

	return judge_accesses(model, NULL, NULL);
}

int judge_launch(const struct judge *judge, struct types *types, const struct command *launch,
		 const struct byte_source *others, struct judgement *judgement, struct arena *arena,
		 struct error *err)
{
	return judge_runs(judge, types, launch, NULL, others, judgement, arena, err);
}
