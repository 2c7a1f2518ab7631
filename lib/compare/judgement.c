#include "lib/compare/judgement.h"

#include <stdlib.h>

#include "lib/compare/severity.h"
#include "lib/util/util.h"

#define LARGER_FIRST(a, b) (((a) < (b)) - ((a) > (b)))

const char *const verdict_names[VERDICTS] = {"identical", "close", "diverged", "failed", "skipped"};

const char *difference_doubt(const struct difference *difference)
{
	if (difference->typed_arg.doubt)
		return difference->typed_arg.doubt;
	return difference->comparison.withheld ? "all that differs looks like integers" : NULL;
}

int difference_order(const struct difference *a, const struct difference *b)
{
	const struct comparison *x = &a->comparison, *y = &b->comparison;
	const int orders[] = {
		LARGER_FIRST(verdict_rank(a->verdict), verdict_rank(b->verdict)),
		LARGER_FIRST(x->new_nan || x->new_inf, y->new_nan || y->new_inf),
		LARGER_FIRST(x->lost_nan || x->lost_inf, y->lost_nan || y->lost_inf),
		LARGER_FIRST(comparison_error(x), comparison_error(y)),
		LARGER_FIRST(!a->typed_arg.is_const, !b->typed_arg.is_const),
		LARGER_FIRST(x->max_ulp, y->max_ulp),
	};

	for (size_t i = 0; i < COUNT_OF(orders); i++)
		if (orders[i])
			return orders[i];
	return 0;
}

void judgement_add(struct judgement *judgement, const struct difference *difference,
		   const char *reason, struct arena *arena)
{
	if (verdict_rank(difference->verdict) > verdict_rank(judgement->verdict)) {
		judgement->verdict = difference->verdict;
		judgement->reason = reason;
	}
	*APPEND(arena, judgement->differences, judgement->count) = *difference;
}

static int worst_first(const void *first, const void *second)
{
	const struct difference *a = first, *b = second;
	int order = difference_order(a, b);

	/* As unsigned, memory without an argument comes last. */
	return order ? order
		     : LARGER_FIRST((uint64_t)b->typed_arg.argument,
				    (uint64_t)a->typed_arg.argument);
}

void judgement_sort(struct judgement *judgement)
{
	if (judgement->count)
		qsort(judgement->differences, judgement->count, sizeof *judgement->differences,
		      worst_first);
}
