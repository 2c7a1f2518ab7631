#include "lib/compare/argument_ranges.h"

#include "lib/compare/compare_options.h"
#include "lib/compare/typed_arg.h"
#include "lib/util/util.h"

static bool is_in_access(const struct argument_ranges *ranges, size_t argument)
{
	return ranges->launch->arguments[argument].memory &&
	       ranges->launch->arguments[argument].access == ranges->access;
}

int argument_ranges_find(struct argument_ranges *ranges, bool uses_expectations,
			 struct arena *arena, struct error *err)
{
	for (size_t i = 0; i < ranges->launch->argument_count; i++) {
		const struct rule *type, *expect;

		if (!is_in_access(ranges, i))
			continue;
		if (rule_find(ranges->options, RULE_TYPE, ranges->types, ranges->launch, i, &type,
			      err) < 0 ||
		    rule_find(ranges->options, RULE_EXPECT, ranges->types, ranges->launch, i,
			      &expect, err) < 0)
			return -1;
		if (!uses_expectations)
			expect = NULL;
		*APPEND(arena, ranges->items, ranges->count) = (struct argument_range){
			.difference.typed_arg.argument = (int64_t)i,
			.expectation = expect ? expect->expectation : NULL,
		};
		ranges->has_expectation |= expect != NULL;
	}
	return 0;
}

static int assign_types(struct argument_ranges *ranges, struct arena *arena, struct error *err)
{
	for (size_t i = 0; i < ranges->count; i++) {
		struct typed_arg *typed_arg = &ranges->items[i].difference.typed_arg;

		if (typed_arg_init(ranges->options, ranges->types, ranges->launch,
				   (size_t)typed_arg->argument, typed_arg, arena, err) < 0)
			return -1;
	}
	return 0;
}

static bool same_type(const struct typed_arg *a, const struct typed_arg *b)
{
	return a->type->size == b->type->size && strcmp(a->type->name, b->type->name) == 0;
}

/*
 * A pointer has no length. Where one allocation holds arrays of several types, each is taken to end
 * where the next begins, so that floats are not also compared as the integers before them. The
 * kernel may still store past that end, so the next array may then hold integers.
 */
static void bound_pointers(struct argument_ranges *ranges)
{
	for (size_t i = 0; i < ranges->count; i++) {
		struct typed_arg *typed_arg = &ranges->items[i].difference.typed_arg;

		if (ranges->launch->arguments[typed_arg->argument].kind != ARG_POINTER)
			continue;
		for (size_t j = 0; j < ranges->count; j++) {
			struct typed_arg *next = &ranges->items[j].difference.typed_arg;
			const struct type *number = type_uniform(typed_arg->type);

			if (next->offset <= typed_arg->offset || same_type(typed_arg, next))
				continue;
			typed_arg->size = MIN(typed_arg->size, next->offset - typed_arg->offset);
			next->takes_integers |=
				!typed_arg->is_const && !(number && number->kind == TYPE_FLOAT);
		}
	}
}

/* Of the arguments that have the same bytes, the one with the highest priority is reported. */
enum {
	PRIORITY_CONST,
	PRIORITY_WRITABLE,
	PRIORITY_TYPE_OPTION,
	PRIORITY_EXPECTATION
};

static int alias_priority(const struct argument_range *range)
{
	const struct typed_arg *typed_arg = &range->difference.typed_arg;

	if (range->expectation)
		return PRIORITY_EXPECTATION;
	if (typed_arg->origin == FROM_OPTION)
		return PRIORITY_TYPE_OPTION;
	return typed_arg->is_const ? PRIORITY_CONST : PRIORITY_WRITABLE;
}

/* Two arguments of one type can still be compared differently, if the kernel casts one of them. */
static bool are_compared_alike(const struct typed_arg *a, const struct typed_arg *b)
{
	return same_type(a, b) && a->type->has_padding == b->type->has_padding &&
	       a->takes_integers == b->takes_integers && !a->doubt == !b->doubt;
}

/*
 * Whether `range` is reported in place of `other`. An alias of another type is compared in its own
 * right, unless it is const or the user has named `range` in --type or --expect.
 */
static bool represents(const struct argument_range *range, const struct argument_range *other)
{
	const struct typed_arg *a = &range->difference.typed_arg, *b = &other->difference.typed_arg;

	if (range->is_alias || other->is_alias || other->expectation || a->offset != b->offset ||
	    a->size != b->size)
		return false;
	if (alias_priority(range) == alias_priority(other))
		return range < other && are_compared_alike(a, b);
	return alias_priority(range) > alias_priority(other) &&
	       (alias_priority(range) >= PRIORITY_TYPE_OPTION || are_compared_alike(a, b) ||
		!a->type->has_padding);
}

static void merge_aliases(struct argument_ranges *ranges, struct arena *arena)
{
	for (int priority = PRIORITY_EXPECTATION; priority >= PRIORITY_CONST; priority--)
		for (size_t i = 0; i < ranges->count; i++) {
			struct argument_range *range = &ranges->items[i];
			struct difference *difference = &range->difference;

			for (size_t j = 0; alias_priority(range) == priority && j < ranges->count;
			     j++) {
				if (!represents(range, &ranges->items[j]))
					continue;
				ranges->items[j].is_alias = true;
				*APPEND(arena, difference->aliases, difference->alias_count) =
					(uint64_t)ranges->items[j].difference.typed_arg.argument;
			}
		}
}

int argument_ranges_resolve(struct argument_ranges *ranges, struct arena *arena, struct error *err)
{
	if (assign_types(ranges, arena, err) < 0)
		return -1;
	bound_pointers(ranges);
	merge_aliases(ranges, arena);
	return 0;
}

bool argument_ranges_next_gap(const struct argument_ranges *ranges, struct byte_range *gap)
{
	uint64_t size = ranges->launch->accesses[ranges->access].region.width;

	for (uint64_t at = gap->offset + gap->size, covered; at < size; at = covered) {
		uint64_t end = size;

		covered = at;
		for (size_t i = 0; i < ranges->count; i++) {
			const struct typed_arg *typed_arg = &ranges->items[i].difference.typed_arg;

			if (typed_arg->offset <= at)
				covered = MAX(covered, typed_arg->offset + typed_arg->size);
			else
				end = MIN(end, typed_arg->offset);
		}
		if (covered == at) {
			*gap = (struct byte_range){at, end - at};
			return true;
		}
	}
	return false;
}
