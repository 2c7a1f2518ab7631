/* Compares each access of a launch: first by digest, and then argument by argument. */
#include "lib/compare/launch_compare.h"

#include <float.h>
#include <inttypes.h>

#include "lib/compare/address_filter.h"
#include "lib/compare/argument_ranges.h"
#include "lib/compare/expectation.h"
#include "lib/compare/typed_arg.h"
#include "lib/util/util.h"

/* The state while one access of a launch is compared. */
struct access_comparer {
	const struct compare_options *options;
	struct types *types;
	const struct command *launch;
	uint64_t access;
	struct byte_source reference;
	/* The other side is given by one of these two. */
	const struct byte_source *other;
	struct side_locator *locator;
	struct judgement *judgement;
	struct arena *arena;
	struct error *err;
	/*
	 * `other` is an execution on the launch's own inputs, compared with the recording or
	 * --expect.
	 */
	bool is_replay;
};

/* Whether `value` is far smaller than even a rounding error of the peak. */
static bool is_negligible_beside_peak(const struct comparison *comparison, double value)
{
	double epsilon = comparison->first.leaf->size == sizeof(double) ? DBL_EPSILON : FLT_EPSILON;

	return value < comparison->peak * epsilon / 1000;
}

/*
 * Memory that is never written, such as the ends of padded rows, can hold huge values beside which
 * any error looks tiny. If everything that the launch changed is negligible beside the peak, the
 * peak of the changed values is used instead.
 */
static int exclude_uninit_from_peak(struct access_comparer *comparer, struct difference *difference)
{
	SCOPED_ARENA(scratch);
	const struct typed_arg *typed_arg = &difference->typed_arg;
	struct comparison *comparison = &difference->comparison, written;
	struct byte_source before = {comparer->launch->accesses[comparer->access].before, NULL,
				     types_reader(comparer->types)};

	if (!comparison->differing_floats || typed_arg->type->leaf_count > 1 ||
	    difference->expected ||
	    !is_negligible_beside_peak(comparison, comparison->differing_peak))
		return 0;

	int readable =
		byte_source_can_read(&before, typed_arg->offset, typed_arg->size, comparer->err);
	if (readable <= 0)
		return readable;
	if (compare_bytes(typed_arg->type,
			  (struct compared_side){&comparer->reference, typed_arg->offset},
			  (struct compared_side){&before, typed_arg->offset}, typed_arg->size,
			  &(struct tolerance){0}, &written, &scratch, comparer->err) < 0)
		return -1;
	if (written.differing_peak > 0 &&
	    is_negligible_beside_peak(comparison, written.differing_peak)) {
		comparison->peak = MAX(written.differing_peak, comparison->differing_peak);
		comparison->max_of_peak = comparison->max_abs / comparison->peak;
	}
	return 0;
}

/* `reason` says why the differing values decide nothing, or is NULL. */
static void add_measured(struct access_comparer *comparer, struct difference *difference,
			 const char *reason)
{
	if (reason) {
		difference->verdict = VERDICT_SKIPPED;
		difference->is_inconclusive = true;
	} else if (difference->comparison.beyond_tolerance) {
		difference->verdict = VERDICT_DIVERGED;
	} else if (difference->comparison.differing) {
		difference->verdict = VERDICT_CLOSE;
	} else {
		difference->verdict = VERDICT_IDENTICAL;
	}
	judgement_add(comparer->judgement, difference, reason, comparer->arena);
}

/* Unequal digests prove a divergence only if no tolerance, padding or address can excuse them. */
static void add_unmeasured(struct access_comparer *comparer, struct difference *difference,
			   const struct unmeasured *found, const struct tolerance *tolerance)
{
	const struct type *type = difference->typed_arg.type;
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
		.type = type,
		.elements = (difference->typed_arg.size + type->size - 1) / type->size};
	difference->unmeasured = must(arena_copy(comparer->arena, found, sizeof *found));
	judgement_add(comparer->judgement, difference, reason, comparer->arena);
}

/*
 * Compares without the addresses of buffers first. If nothing else is beyond the tolerance,
 * compares again with them, and sets `reason`.
 */
static int compare_values(struct access_comparer *comparer, struct difference *difference,
			  const struct compared_side sides[2], const struct tolerance *tolerance,
			  struct difference_filter *filter, const char **reason)
{
	const struct typed_arg *typed_arg = &difference->typed_arg;
	struct address_filter addresses = {.inner = filter, typed_arg->type, sides};
	bool has_pointers = typed_arg->type->has_pointers && !difference->expected;

	if (has_pointers &&
	    address_filter_init(&addresses, types_reader(comparer->types), comparer->launch,
				comparer->arena, comparer->err) < 0)
		return -1;
	if (compare_filtered(typed_arg->type, sides[0], sides[1], typed_arg->size, tolerance,
			     has_pointers ? &addresses.filter : filter, &difference->comparison,
			     comparer->arena, comparer->err) < 0 ||
	    addresses.has_failed)
		return -1;
	if (!addresses.has_excluded_address || difference->comparison.beyond_tolerance)
		return 0;
	*reason = "it stores addresses of buffers, which cannot be compared between runs";
	return compare_filtered(typed_arg->type, sides[0], sides[1], typed_arg->size, tolerance,
				filter, &difference->comparison, comparer->arena, comparer->err);
}

/*
 * If gaps that may hold data differ, and no value is beyond the tolerance, compares again with the
 * padding as values, and sets `reason`.
 */
static int compare_doubtful_gaps(struct access_comparer *comparer, struct difference *difference,
				 const struct compared_side sides[2],
				 const struct tolerance *tolerance,
				 struct difference_filter *filter, const char **reason)
{
	SCOPED_ARENA(scratch);
	struct typed_arg *typed_arg = &difference->typed_arg;
	struct comparison *comparison = &difference->comparison, gaps;

	if (!typed_arg->has_doubtful_gaps || !comparison->differing_padding ||
	    comparison->beyond_tolerance)
		return 0;
	if (compare_bytes(type_with_whole_vectors(typed_arg->type, &scratch), sides[0], sides[1],
			  typed_arg->size, tolerance, &gaps, &scratch, comparer->err) < 0)
		return -1;
	if (!gaps.differing_padding)
		return 0;

	const struct type *filled = type_without_padding(typed_arg->type, comparer->arena);
	struct comparison with_padding;
	if (compare_filtered(filled, sides[0], sides[1], typed_arg->size, tolerance, filter,
			     &with_padding, comparer->arena, comparer->err) < 0)
		return -1;
	/* The filter may have rejected every byte of the padding. */
	if (with_padding.differing_values == comparison->differing_values)
		return 0;
	typed_arg->type = filled;
	*comparison = with_padding;
	*reason = "the padding of its structs differs, and a store may have run past a member "
		  "into it";
	return 0;
}

static int compare_typed_arg(struct access_comparer *comparer, struct difference *difference,
			     struct compared_side reference)
{
	const struct typed_arg *typed_arg = &difference->typed_arg;
	const struct comparison *comparison = &difference->comparison;
	struct unmeasured unmeasured;
	struct compared_side other = {comparer->other, typed_arg->offset};
	struct difference_filter *filter = NULL;

	if (comparer->locator) {
		int found = comparer->locator->locate(comparer->locator, &difference->typed_arg,
						      &other, &filter, comparer->err);

		if (found <= 0)
			return found;
	}

	struct tolerance tolerance = typed_arg_tolerance(typed_arg, &comparer->options->tolerance);
	int lacks_bytes = compare_unmeasured(reference, other, typed_arg->size, filter, &unmeasured,
					     comparer->arena, comparer->err);
	if (lacks_bytes < 0)
		return -1;
	if (lacks_bytes) {
		if (unmeasured.bytes)
			add_unmeasured(comparer, difference, &unmeasured, &tolerance);
		return 0;
	}

	const struct compared_side sides[2] = {reference, other};
	const char *reason = NULL;
	if (compare_values(comparer, difference, sides, &tolerance, filter, &reason) < 0 ||
	    compare_doubtful_gaps(comparer, difference, sides, &tolerance, filter, &reason) < 0)
		return -1;
	if (!comparison->differing && !comparison->differing_padding)
		return 0;
	if (exclude_uninit_from_peak(comparer, difference) < 0)
		return -1;
	add_measured(comparer, difference, reason);

	struct difference_observer *observer = comparer->options->observer;
	return observer ? observer->observe(observer, difference, sides, filter, comparer->err) : 0;
}

static int compare_with_reference(struct access_comparer *comparer, struct difference *difference)
{
	if (comparer->is_replay &&
	    typed_arg_check_overrun(&difference->typed_arg, types_reader(comparer->types),
				    comparer->launch, comparer->other, comparer->arena,
				    comparer->err) < 0)
		return -1;
	return compare_typed_arg(
		comparer, difference,
		(struct compared_side){&comparer->reference, difference->typed_arg.offset});
}

static int compare_with_expected(struct access_comparer *comparer, struct argument_range *range)
{
	SCOPED_ARENA(scratch);
	struct typed_arg *typed_arg = &range->difference.typed_arg;
	uint8_t *bytes = must(arena_alloc(&scratch, typed_arg->size, 1));

	if (byte_source_read(comparer->other, typed_arg->offset, bytes, typed_arg->size,
			     comparer->err) < 0)
		return -1;
	if (expectation_apply(range->expectation, typed_arg, bytes, comparer->err) < 0)
		return fail(comparer->err,
			    "--expect for argument %" PRId64 " of launch %" PRId64 ": %s",
			    typed_arg->argument, comparer->launch->launch.number,
			    comparer->err->text);
	range->difference.expected = range->expectation->path;
	return compare_typed_arg(comparer, &range->difference,
				 (struct compared_side){&(struct byte_source){.data = bytes}, 0});
}

/* Compares the bytes of the access that lie in no argument. */
static int compare_unnamed_bytes(struct access_comparer *comparer,
				 const struct argument_ranges *ranges)
{
	for (struct byte_range gap = {0}; argument_ranges_next_gap(ranges, &gap);) {
		struct difference rest = {0};

		if (typed_arg_init_unnamed(comparer->types, comparer->launch, comparer->access,
					   gap.offset, gap.size, &rest.typed_arg,
					   comparer->err) < 0 ||
		    compare_with_reference(comparer, &rest) < 0)
			return -1;
	}
	return 0;
}

/* Returns 1 if the access may differ, 0 if its digests are equal, or -1. */
static int may_differ(const struct access_comparer *comparer)
{
	if (!comparer->other)
		return comparer->locator &&
		       comparer->locator->may_differ(comparer->locator, comparer->access);
	if (comparer->other->content.size != comparer->reference.content.size)
		return fail(comparer->err,
			    "launch %" PRId64 " has memory of different sizes on the two sides",
			    comparer->launch->launch.number);
	return !byte_sources_known_equal(&comparer->reference, comparer->other);
}

static int compare_access(struct access_comparer *comparer)
{
	SCOPED_ARENA(scratch);
	struct argument_ranges ranges = {comparer->options, comparer->types, comparer->launch,
					 .access = comparer->access};
	int differs = may_differ(comparer);

	if (differs < 0 ||
	    argument_ranges_find(&ranges, comparer->is_replay, &scratch, comparer->err) < 0)
		return -1;
	if (!differs && !ranges.has_expectation)
		return 0;
	if (argument_ranges_resolve(&ranges, comparer->arena, comparer->err) < 0)
		return -1;
	for (size_t i = 0; i < ranges.count; i++) {
		struct argument_range *range = &ranges.items[i];

		if (range->is_alias)
			continue;
		if (range->expectation) {
			if (compare_with_expected(comparer, range) < 0)
				return -1;
		} else if (differs && compare_with_reference(comparer, &range->difference) < 0) {
			return -1;
		}
	}
	return differs ? compare_unnamed_bytes(comparer, &ranges) : 0;
}

/* `shared` has the members that are the same for all accesses. */
static int compare_accesses(struct access_comparer shared, const struct byte_source *references,
			    const struct byte_source *others)
{
	*shared.judgement = (struct judgement){.verdict = VERDICT_IDENTICAL};

	shared.is_replay = !references && !shared.locator;
	for (size_t i = 0; i < shared.launch->access_count; i++) {
		struct access_comparer comparer = shared;

		comparer.access = i;
		comparer.reference = (struct byte_source){shared.launch->accesses[i].after, NULL,
							  types_reader(shared.types)};
		if (references)
			comparer.reference = references[i];
		comparer.other = others ? &others[i] : NULL;
		if (compare_access(&comparer) < 0)
			return -1;
	}
	judgement_sort(shared.judgement);
	return 0;
}

int launch_compare_executions(const struct compare_options *options, struct types *types,
			      const struct command *launch, const struct byte_source *references,
			      const struct byte_source *others, struct judgement *judgement,
			      struct arena *arena, struct error *err)
{
	struct access_comparer shared = {.options = options,
					 .types = types,
					 .launch = launch,
					 .judgement = judgement,
					 .arena = arena,
					 .err = err};

	return compare_accesses(shared, references, others);
}

int launch_compare_with_locator(const struct compare_options *options, struct types *types,
				const struct command *launch, struct side_locator *locator,
				struct judgement *judgement, struct arena *arena, struct error *err)
{
	struct access_comparer shared = {.options = options,
					 .types = types,
					 .launch = launch,
					 .locator = locator,
					 .judgement = judgement,
					 .arena = arena,
					 .err = err};

	return compare_accesses(shared, NULL, NULL);
}

int launch_compare(const struct compare_options *options, struct types *types,
		   const struct command *launch, const struct byte_source *others,
		   struct judgement *judgement, struct arena *arena, struct error *err)
{
	return launch_compare_executions(options, types, launch, NULL, others, judgement, arena,
					 err);
}
