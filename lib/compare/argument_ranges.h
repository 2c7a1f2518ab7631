/* Which arguments of a launch own which bytes of one of its accesses. */
#pragma once

#include "lib/compare/launch_compare.h"

/* An argument that lies in the access. */
struct argument_range {
	/* Only its subject and its aliases are filled in here. */
	struct difference difference;
	const struct expectation *expectation;
	/* Another party stands for the same bytes. */
	bool is_alias;
};

/* Set the first four and zero the rest. */
struct argument_ranges {
	const struct compare_options *options;
	struct types *types;
	const struct command *launch;
	uint64_t access;

	struct argument_range *items;
	size_t count;
	bool has_expectation;
};

/* Also marks the rules as used, which needs no types unless they name parameters. */
int argument_ranges_find(struct argument_ranges *ranges, bool uses_expectations,
			 struct arena *arena, struct error *err);
/* Gives each its type, its bytes and its aliases. This is what can be slow. */
int argument_ranges_resolve(struct argument_ranges *ranges, struct arena *arena, struct error *err);
/* Advances a zeroed range to the next bytes that no party has. False after the last. */
bool argument_ranges_next_gap(const struct argument_ranges *ranges, struct byte_range *gap);
