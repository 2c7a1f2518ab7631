#include "lib/compare/severity.h"

struct difference_stats difference_stats_of(const struct difference *difference)
{
	const struct comparison *c = &difference->comparison;

	if (difference->verdict == VERDICT_IDENTICAL)
		return (struct difference_stats){0};
	return (struct difference_stats){
		.differs = true,
		.is_measured = !difference->unmeasured,
		.argument = difference->typed_arg.argument,
		.name = difference->typed_arg.name,
		.differing = c->differing,
		.max_ulp = c->max_ulp,
		.max_abs = c->max_abs,
		.max_of_peak = c->max_of_peak,
		.new_nan = c->new_nan,
		.new_inf = c->new_inf,
		.lost = c->lost_nan + c->lost_inf,
	};
}

struct difference_stats difference_stats_of_worst(const struct judgement *judgement)
{
	struct difference_stats worst = {0};

	for (size_t i = 0; i < judgement->count; i++) {
		struct difference_stats own = difference_stats_of(&judgement->differences[i]);

		if (!judgement->differences[i].has_only_addresses &&
		    difference_stats_exceed(&own, &worst))
			worst = own;
	}
	return worst;
}

static int grade(const struct difference_stats *m)
{
	return m->new_nan ? 5 : m->new_inf ? 4 : m->lost ? 3 : m->is_measured ? 2 : m->differs;
}

bool difference_stats_exceed(const struct difference_stats *a, const struct difference_stats *b)
{
	if (grade(a) != grade(b))
		return grade(a) > grade(b);
	if (a->max_of_peak != b->max_of_peak)
		return a->max_of_peak > b->max_of_peak;
	return a->max_ulp > b->max_ulp;
}
