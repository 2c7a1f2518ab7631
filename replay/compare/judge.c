#include "replay/compare/judge.h"

#include <float.h>
#include <inttypes.h>

#include "base/must.h"
#include "replay/compare/expect.h"
#include "replay/compare/rule.h"
#include "replay/compare/subject.h"

const char *const verdict_names[VERDICTS] = {"identical", "close", "diverged", "failed", "skipped"};

/* One access of a launch being judged. */
struct trial {
	const struct judge *judge;
	struct types *types;
	const struct command *launch;
	uint64_t access;
	struct byte_source recorded;
	/* One of these two. */
	const struct byte_source *other;
	struct opponent *opponent;
	struct judgement *judgement;
	struct arena *arena, *scratch;
	struct error *err;
	/* The arguments that lie in the access. */
	struct party {
		struct difference difference;
		const struct expectation *expectation;
		/* Another party stands for the same bytes. */
		bool is_alias;
	} * parties;
	size_t party_count;
	bool heeds_expectations, has_expectation;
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
static int discount_garbage(struct trial *trial, struct difference *difference)
{
	SCOPED_ARENA(scratch);
	const struct subject *subject = &difference->subject;
	struct comparison *comparison = &difference->comparison, written;
	struct byte_source before = {trial->launch->accesses[trial->access].before, NULL,
				     types_reader(trial->types)};

	if (!comparison->differing_floats || subject->type->leaf_count > 1 ||
	    difference->expected || !is_dwarfed(comparison, comparison->differing_peak))
		return 0;

	int readable = source_can_read(&before, subject->offset, subject->size, trial->err);
	if (readable <= 0)
		return readable;
	if (compare_bytes(subject->type, (struct compared_side){&trial->recorded, subject->offset},
			  (struct compared_side){&before, subject->offset}, subject->size,
			  &(struct tolerance){0}, &written, &scratch, trial->err) < 0)
		return -1;
	if (written.differing_peak > 0 && is_dwarfed(comparison, written.differing_peak)) {
		comparison->peak = MAX(written.differing_peak, comparison->differing_peak);
		comparison->max_of_peak = comparison->max_abs / comparison->peak;
	}
	return 0;
}

void judgement_add(struct judgement *judgement, const struct difference *difference,
		   const char *reason, struct arena *arena)
{
	if (verdict_rank(difference->verdict) > verdict_rank(judgement->verdict)) {
		judgement->verdict = difference->verdict;
		judgement->reason = reason;
	}
	judgement->differences = must(
		arena_grow(arena, judgement->differences, judgement->count, sizeof *difference));
	judgement->differences[judgement->count++] = *difference;
}

static void add_unmeasured(struct trial *trial, struct difference *difference,
			   const struct unmeasured *found, const struct tolerance *tolerance)
{
	const struct type *type = difference->subject.type;
	const char *reason = NULL;

	if (!found->is_certain)
		reason = "a light capture lacks the bytes, and their digests cannot be compared";
	else if (tolerance_is_given(tolerance))
		reason = "its bits differ, but a light capture lacks the values that a tolerance "
			 "needs";
	else if (type->has_padding)
		reason = "its bits differ, but a light capture cannot show whether only in padding";
	difference->verdict = reason ? VERDICT_SKIPPED : VERDICT_DIVERGED;
	difference->comparison = (struct comparison){
		.type = type, .elements = (difference->subject.size + type->size - 1) / type->size};
	difference->unmeasured = must(arena_copy(trial->arena, found, sizeof *found));
	judgement_add(trial->judgement, difference, reason, trial->arena);
}

static int compare_subject(struct trial *trial, struct difference *difference,
			   struct compared_side reference)
{
	static const struct tolerance none;
	const struct subject *subject = &difference->subject;
	const struct comparison *comparison = &difference->comparison;
	struct unmeasured unmeasured;
	/* If the look of the data misleads, a small error of a float is any error of a byte. */
	const struct tolerance *tolerance =
		subject->origin == FROM_DATA ? &none : &trial->judge->tolerance;
	struct compared_side other = {trial->other, subject->offset};
	struct sieve *sieve = NULL;
	int found = trial->opponent ? trial->opponent->locate(trial->opponent, &difference->subject,
							      &other, &sieve, trial->err)
				    : 1;

	if (found <= 0)
		return found;
	found = compare_unmeasured(reference, other, subject->size, sieve, &unmeasured,
				   trial->arena, trial->err);
	if (found > 0 && unmeasured.bytes)
		add_unmeasured(trial, difference, &unmeasured, tolerance);
	if (found)
		return MIN(found, 0);
	if (compare_sieved(subject->type, reference, other, subject->size, tolerance, sieve,
			   &difference->comparison, trial->arena, trial->err) < 0)
		return -1;
	if (!comparison->differing && !comparison->differing_padding)
		return 0;
	if (discount_garbage(trial, difference) < 0)
		return -1;
	difference->verdict = comparison->beyond_tolerance ? VERDICT_DIVERGED
			      : comparison->differing	   ? VERDICT_CLOSE
							   : VERDICT_IDENTICAL;
	judgement_add(trial->judgement, difference, NULL, trial->arena);

	struct witness *witness = trial->judge->witness;
	return witness ? witness->see(witness, difference,
				      (struct compared_side[]){reference, other}, sieve, trial->err)
		       : 0;
}

static int compare_with_recorded(struct trial *trial, struct difference *difference)
{
	return compare_subject(
		trial, difference,
		(struct compared_side){&trial->recorded, difference->subject.offset});
}

static int compare_with_expected(struct trial *trial, struct party *party)
{
	SCOPED_ARENA(scratch);
	struct subject *subject = &party->difference.subject;
	uint8_t *bytes = must(arena_alloc(&scratch, subject->size, 1));

	if (source_read(trial->other, subject->offset, bytes, subject->size, trial->err) < 0)
		return -1;
	if (expectation_apply(party->expectation, subject, bytes, trial->err) < 0)
		return fail(trial->err,
			    "--expect for argument %" PRId64 " of launch %" PRId64 ": %s",
			    subject->argument, trial->launch->launch.number, trial->err->text);
	party->difference.expected = party->expectation->path;
	return compare_subject(trial, &party->difference,
			       (struct compared_side){&(struct byte_source){.data = bytes}, 0});
}

static bool is_in_access(const struct trial *trial, size_t argument)
{
	return trial->launch->arguments[argument].memory &&
	       trial->launch->arguments[argument].access == trial->access;
}

/* Also marks the rules as used, which needs no types unless they name parameters. */
static int find_parties(struct trial *trial)
{
	for (size_t i = 0; i < trial->launch->argument_count; i++) {
		const struct rule *type, *expect;

		if (!is_in_access(trial, i))
			continue;
		if (rule_find(trial->judge, RULE_TYPE, trial->types, trial->launch, i, &type,
			      trial->err) < 0 ||
		    rule_find(trial->judge, RULE_EXPECT, trial->types, trial->launch, i, &expect,
			      trial->err) < 0)
			return -1;
		if (!trial->heeds_expectations)
			expect = NULL;
		trial->parties = must(arena_grow(trial->scratch, trial->parties, trial->party_count,
						 sizeof *trial->parties));
		trial->parties[trial->party_count++] = (struct party){
			.difference.subject.argument = (int64_t)i,
			.expectation = expect ? expect->expectation : NULL,
		};
		trial->has_expectation |= expect != NULL;
	}
	return 0;
}

static int type_parties(struct trial *trial)
{
	for (size_t i = 0; i < trial->party_count; i++) {
		struct subject *subject = &trial->parties[i].difference.subject;

		if (subject_of_argument(trial->judge, trial->types, trial->launch,
					(size_t)subject->argument, subject, trial->arena,
					trial->err) < 0)
			return -1;
	}
	return 0;
}

static bool same_type(const struct subject *a, const struct subject *b)
{
	return a->type->size == b->type->size && strcmp(a->type->name, b->type->name) == 0;
}

/*
 * A pointer has no length. Where one allocation is carved into arrays of several types, each ends
 * at the next, so that floats are not also judged as the integers before them.
 */
static void bound_pointers(struct trial *trial)
{
	for (size_t i = 0; i < trial->party_count; i++) {
		struct subject *subject = &trial->parties[i].difference.subject;

		if (trial->launch->arguments[subject->argument].kind != ARG_POINTER)
			continue;
		for (size_t j = 0; j < trial->party_count; j++) {
			const struct subject *next = &trial->parties[j].difference.subject;

			if (next->offset > subject->offset && !same_type(subject, next))
				subject->size = MIN(subject->size, next->offset - subject->offset);
		}
	}
}

/* Of arguments that are the same bytes, the one with the highest claim is reported. */
static int claim(const struct party *party)
{
	const struct subject *subject = &party->difference.subject;

	return party->expectation ? 3 : subject->origin == FROM_OPTION ? 2 : !subject->is_const;
}

/* An alias of another type is judged as that too, unless it is an input or the user has spoken. */
static bool stands_for(const struct party *party, const struct party *other)
{
	const struct subject *a = &party->difference.subject, *b = &other->difference.subject;

	if (party->is_alias || other->is_alias || other->expectation || a->offset != b->offset ||
	    a->size != b->size)
		return false;
	if (claim(party) == claim(other))
		return party < other && same_type(a, b);
	return claim(party) > claim(other) &&
	       (claim(party) > 1 || same_type(a, b) || !a->type->has_padding);
}

static void merge_aliases(struct trial *trial)
{
	for (int rank = 3; rank >= 0; rank--)
		for (size_t i = 0; i < trial->party_count; i++) {
			struct party *party = &trial->parties[i];
			struct difference *own = &party->difference;

			for (size_t j = 0; claim(party) == rank && j < trial->party_count; j++) {
				if (!stands_for(party, &trial->parties[j]))
					continue;
				trial->parties[j].is_alias = true;
				own->aliases =
					must(arena_grow(trial->arena, own->aliases,
							own->alias_count, sizeof *own->aliases));
				own->aliases[own->alias_count++] =
					(uint64_t)trial->parties[j].difference.subject.argument;
			}
		}
}

/* Judges the bytes of the access that lie in no argument. */
static int compare_rest(struct trial *trial)
{
	uint64_t size = trial->recorded.content.size;

	for (uint64_t at = 0; at < size;) {
		uint64_t covered = at, gap_end = size;

		for (size_t i = 0; i < trial->party_count; i++) {
			const struct subject *subject = &trial->parties[i].difference.subject;

			if (subject->offset <= at)
				covered = MAX(covered, subject->offset + subject->size);
			else
				gap_end = MIN(gap_end, subject->offset);
		}

		struct difference rest = {0};
		if (covered == at &&
		    (subject_of_rest(trial->types, trial->launch, trial->access, at, gap_end - at,
				     &rest.subject, trial->err) < 0 ||
		     compare_with_recorded(trial, &rest) < 0))
			return -1;
		at = covered > at ? covered : gap_end;
	}
	return 0;
}

/* Returns 1, or 0 if the digests show that it does not, or -1. */
static int may_differ(const struct trial *trial)
{
	if (!trial->other)
		return trial->opponent &&
		       trial->opponent->may_differ(trial->opponent, trial->access);
	if (trial->other->content.size != trial->recorded.content.size)
		return fail(trial->err,
			    "launch %" PRId64 " has memory of different sizes on the two sides",
			    trial->launch->launch.number);
	return !sources_known_equal(&trial->recorded, trial->other);
}

static int judge_access(struct trial *trial)
{
	int differs = may_differ(trial);

	if (differs < 0 || find_parties(trial) < 0)
		return -1;
	if (!differs && !trial->has_expectation)
		return 0;
	if (type_parties(trial) < 0)
		return -1;
	bound_pointers(trial);
	merge_aliases(trial);
	for (size_t i = 0; i < trial->party_count; i++) {
		struct party *party = &trial->parties[i];

		if (party->is_alias || !(differs || party->expectation))
			continue;
		if ((party->expectation ? compare_with_expected(trial, party)
					: compare_with_recorded(trial, &party->difference)) < 0)
			return -1;
	}
	return differs ? compare_rest(trial) : 0;
}

/* `model` has what the trials of all accesses share. */
static int judge_accesses(struct trial model, const struct byte_source *references,
			  const struct byte_source *others)
{
	SCOPED_ARENA(scratch);

	*model.judgement = (struct judgement){.verdict = VERDICT_IDENTICAL};
	model.scratch = &scratch;
	model.heeds_expectations = !references && !model.opponent;
	for (size_t i = 0; i < model.launch->access_count; i++) {
		struct trial trial = model;

		trial.access = i;
		trial.recorded = (struct byte_source){model.launch->accesses[i].after, NULL,
						      types_reader(model.types)};
		if (references)
			trial.recorded = references[i];
		trial.other = others ? &others[i] : NULL;
		if (judge_access(&trial) < 0)
			return -1;
	}
	judgement_sort(model.judgement);
	return 0;
}

int judge_runs(const struct judge *judge, struct types *types, const struct command *launch,
	       const struct byte_source *references, const struct byte_source *others,
	       struct judgement *judgement, struct arena *arena, struct error *err)
{
	struct trial model = {judge,	      types,	 launch, .judgement = judgement,
			      .arena = arena, .err = err};

	return judge_accesses(model, references, others);
}

int judge_against(const struct judge *judge, struct types *types, const struct command *launch,
		  struct opponent *opponent, struct judgement *judgement, struct arena *arena,
		  struct error *err)
{
	struct trial model = {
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
