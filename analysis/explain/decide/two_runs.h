/* What the rules for host-input and host-choice share. */
#pragma once

#include "analysis/explain/decide/decide.h"

/* The changes that make two runs differ. */
struct host_blame {
	/* The most telling of them; NULL if the host is not to blame. */
	const struct host_change *change;
	enum grade grade;
	/* The results differ only as another order or precision of arithmetic makes them. */
	bool is_rounding;
	/* The changes include the global size or the work-group size. */
	bool changes_groups;
	const struct difference *difference;
	const struct host_changes_fact *changes;
	const struct swaps_fact *swaps;
};

struct host_blame blame_host(struct decision *decision);
/* The finding's `item` is the kind of the change, and its `form` is unused. */
struct finding *conclude_from_blame(struct decision *decision, enum cause cause,
				    const struct host_blame *blame);
