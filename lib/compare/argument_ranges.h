/*
 * Divides one access of a launch among the arguments that point into it. Several can: sub-buffers,
 * SVM pointers into one allocation, or one buffer passed twice.
 */
#pragma once

#include "lib/compare/launch_compare.h"

/* An argument that lies in the access. */
struct argument_range {
	/* Only `typed_arg` and the aliases are filled in here. */
	struct difference difference;
	const struct expectation *expectation;
	/* Another argument has the same bytes, and is reported for both. */
	bool is_alias;
};

/* Set the first four members and zero the rest. */
struct argument_ranges {
	const struct compare_options *options;
	struct types *types;
	const struct command *launch;
	uint64_t access;

	struct argument_range *items;
	size_t count;
	bool has_expectation;
};

/*
 * Lists the arguments, and marks the rules that name them as used. This is cheap: the source is
 * parsed only if a rule gives a parameter by name.
 */
int argument_ranges_find(struct argument_ranges *ranges, bool uses_expectations,
			 struct arena *arena, struct error *err);
/* Gives each argument its type, bytes and aliases. This may have to parse the source. */
int argument_ranges_resolve(struct argument_ranges *ranges, struct arena *arena, struct error *err);
/*
 * Advances `gap`, which starts zeroed, to the next bytes outside all arguments. False at the end.
 */
bool argument_ranges_next_gap(const struct argument_ranges *ranges, struct byte_range *gap);
