#include "lib/compare/parties.h"

#include "lib/base/must.h"
#include "lib/compare/rule.h"
#include "lib/compare/subject.h"

static bool is_in_access(const struct parties *parties, size_t argument)
{
	return parties->launch->arguments[argument].memory &&
	       parties->launch->arguments[argument].access == parties->access;
}

int parties_find(struct parties *parties, bool heeds_expectations, struct arena *arena,
		 struct error *err)
{
	for (size_t i = 0; i < parties->launch->argument_count; i++) {
		const struct rule *type, *expect;

		if (!is_in_access(parties, i))
			continue;
		if (rule_find(parties->judge, RULE_TYPE, parties->types, parties->launch, i, &type,
			      err) < 0 ||
		    rule_find(parties->judge, RULE_EXPECT, parties->types, parties->launch, i,
			      &expect, err) < 0)
			return -1;
		if (!heeds_expectations)
			expect = NULL;
		*APPEND(arena, parties->items, parties->count) = (struct party){
			.difference.subject.argument = (int64_t)i,
			.expectation = expect ? expect->expectation : NULL,
		};
		parties->has_expectation |= expect != NULL;
	}
	return 0;
}

static int type_parties(struct parties *parties, struct arena *arena, struct error *err)
{
	for (size_t i = 0; i < parties->count; i++) {
		struct subject *subject = &parties->items[i].difference.subject;

		if (subject_of_argument(parties->judge, parties->types, parties->launch,
					(size_t)subject->argument, subject, arena, err) < 0)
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
 * at the next, so that floats are not also judged as the integers before them. Nothing keeps the
 * kernel from storing beyond that end, though.
 */
static void bound_pointers(struct parties *parties)
{
	for (size_t i = 0; i < parties->count; i++) {
		struct subject *subject = &parties->items[i].difference.subject;

		if (parties->launch->arguments[subject->argument].kind != ARG_POINTER)
			continue;
		for (size_t j = 0; j < parties->count; j++) {
			struct subject *next = &parties->items[j].difference.subject;
			const struct type *number = type_uniform(subject->type);

			if (next->offset <= subject->offset || same_type(subject, next))
				continue;
			subject->size = MIN(subject->size, next->offset - subject->offset);
			next->takes_integers |=
				!subject->is_const && !(number && number->kind == TYPE_FLOAT);
		}
	}
}

/* Of arguments that are the same bytes, the one with the highest claim is reported. */
static int claim(const struct party *party)
{
	const struct subject *subject = &party->difference.subject;

	return party->expectation ? 3 : subject->origin == FROM_OPTION ? 2 : !subject->is_const;
}

/* Casts can make a difference count in one argument and not in another of its type. */
static bool are_judged_alike(const struct subject *a, const struct subject *b)
{
	return same_type(a, b) && a->type->has_padding == b->type->has_padding &&
	       a->takes_integers == b->takes_integers && !a->doubt == !b->doubt;
}

/* An alias of another type is judged as that too, unless it is an input or the user has spoken. */
static bool stands_for(const struct party *party, const struct party *other)
{
	const struct subject *a = &party->difference.subject, *b = &other->difference.subject;

	if (party->is_alias || other->is_alias || other->expectation || a->offset != b->offset ||
	    a->size != b->size)
		return false;
	if (claim(party) == claim(other))
		return party < other && are_judged_alike(a, b);
	return claim(party) > claim(other) &&
	       (claim(party) > 1 || are_judged_alike(a, b) || !a->type->has_padding);
}

static void merge_aliases(struct parties *parties, struct arena *arena)
{
	for (int rank = 3; rank >= 0; rank--)
		for (size_t i = 0; i < parties->count; i++) {
			struct party *party = &parties->items[i];
			struct difference *own = &party->difference;

			for (size_t j = 0; claim(party) == rank && j < parties->count; j++) {
				if (!stands_for(party, &parties->items[j]))
					continue;
				parties->items[j].is_alias = true;
				*APPEND(arena, own->aliases, own->alias_count) =
					(uint64_t)parties->items[j].difference.subject.argument;
			}
		}
}

int parties_divide(struct parties *parties, struct arena *arena, struct error *err)
{
	if (type_parties(parties, arena, err) < 0)
		return -1;
	bound_pointers(parties);
	merge_aliases(parties, arena);
	return 0;
}

bool parties_next_gap(const struct parties *parties, struct byte_range *gap)
{
	uint64_t size = parties->launch->accesses[parties->access].region.width;

	for (uint64_t at = gap->offset + gap->size, covered; at < size; at = covered) {
		uint64_t end = size;

		covered = at;
		for (size_t i = 0; i < parties->count; i++) {
			const struct subject *subject = &parties->items[i].difference.subject;

			if (subject->offset <= at)
				covered = MAX(covered, subject->offset + subject->size);
			else
				end = MIN(end, subject->offset);
		}
		if (covered == at) {
			*gap = (struct byte_range){at, end - at};
			return true;
		}
	}
	return false;
}
