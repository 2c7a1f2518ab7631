/* Describes the elements that a launch never stores, and finds out what makes it store them. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

struct unwritten_bytes {
	const struct launch_analysis *analysis;
	const struct setup *setup;
	size_t access;
	/* For each byte of the access: whether it is in question. */
	const uint8_t *marks;
	/* What the launch should give, or NULL if any value will do in the marked bytes. */
	const struct byte_source *wanted;
};

/* Describes the first argument that lies in an access. Returns false if there is none. */
bool first_argument_in_access(const struct launch_analysis *analysis, size_t access,
			      struct typed_arg *typed_arg);
/* Executes the launch, with a variation or NULL, after filling the marked bytes with `pattern`. */
struct execution unwritten_execute(const struct unwritten_bytes *bytes,
				   const struct variation *variation, uint8_t pattern,
				   struct arena *arena);
/* The result lives as long as the explanation. */
struct unwritten_part unwritten_describe(const struct unwritten_bytes *bytes);
/* Sets the part's mend, line and remedy. */
void unwritten_mend(const struct unwritten_bytes *bytes, struct unwritten_part *part);
