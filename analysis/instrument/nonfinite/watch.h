/*
 * Rewrites a kernel to watch every operation that can make a NaN or an infinity.
 *
 * An *event* is one site making one kind of value. For each event the host chooses at run time
 * whether the value is kept or *healed*, that is, replaced with a finite one. So one build serves
 * all executions of a search.
 */
#pragma once

#include "analysis/instrument/code_private.h"
#include "analysis/instrument/nonfinite/first_operation.h"

struct watched_site {
	const struct syntax_node *node;
	/* The expression whose value is tested. For a store as half, that is an argument. */
	const struct syntax_node *value;
	const char *name;
	/* A marker is a constant such as INFINITY. It has no operands. */
	const struct syntax_node *operands[MAX_FORMULA_OPERANDS];
	size_t operand_count;
	/* The first operand is the x of x += y. */
	bool is_update;
	/* A lane of the result depends on all lanes of the operands. */
	bool is_geometric;
	/* For a store as half: the least magnitude that becomes infinite. Otherwise NULL. */
	const char *half_limit;
};

struct watched_kernel {
	struct bytes text;
	struct watched_site *sites;
	size_t site_count;
};

/*
 * The kernel's extra buffer. Events are numbered MADE_KINDS * site + kind, and work-items by linear
 * global id.
 */
struct watch_buffer {
	/* The value to log: an event, a work-item, and which of its occurrences there. */
	uint32_t focus, item, occurrence;
	/* Heals all later values of the focus event, in that work-item and in higher ones. */
	uint32_t heals_later;
	/* The kernel sets the rest. How many values of the focus event `item` made. */
	uint32_t occurrences;
	uint32_t has_logged, lane, unused;
	uint64_t result, operands[MAX_OPERANDS];
	struct watched_event {
		uint32_t is_healed;
		/*
		 * The least work-item that had the event, and the least number of sites that any
		 * had passed before. The host sets both to UINT32_MAX.
		 */
		uint32_t item, time;
	} events[];
};

struct watched_kernel watch_source(const struct code *code, struct arena *arena);
/* Returns false if the node cannot make a NaN or an infinity. */
bool watched_site_of(const struct code *code, const struct syntax_node *node,
		     struct watched_site *site, struct arena *arena);
