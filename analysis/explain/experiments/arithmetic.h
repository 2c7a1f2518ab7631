/* The search among the levers, and what is concluded from it. */
#pragma once

#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/levers.h"

#define LEVERS 6

struct arithmetic {
	struct inquiry *inquiry;
	struct analysis *analysis;
	/* The lever that fits the trace, or NULL. */
	const struct lever *traced;
	struct options options[LEVERS];
	/* The trial that came nearest, and what it was made of. */
	struct trial best;
	struct measures measures;
	bool *chosen;
	unsigned trials;
};

/* The first operation that the trace shows to differ and that fits the lever, or NULL. */
const struct operation *arithmetic_origin(const struct arithmetic *work, const struct lever *lever);
/* The chosen measures but for a lever's; NULL if that leaves all or none. */
bool *arithmetic_without(const struct arithmetic *work, const struct lever *lever);
/* How much of the difference comes back without a lever's measures. */
double arithmetic_share(const struct arithmetic *work, const struct lever *lever);

void arithmetic_conclude(struct arithmetic *work);
void arithmetic_conclude_without_remedy(struct arithmetic *work);
