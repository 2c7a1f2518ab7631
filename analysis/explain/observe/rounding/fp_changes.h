/* The changes that take each freedom of floating-point arithmetic away, in one launch. */
#pragma once

#include "analysis/explain/observe/fix.h"
#include "analysis/instrument/sites.h"

#define MAX_ALTERNATIVES 5
/* The alternative that edits every site by itself, where a freedom has one. */
#define SITE_BY_SITE 1

/* One indivisible change: a flag, a preamble or an edit. */
struct fp_change {
	enum freedom freedom;
	const char *added_flag, *dropped_flag, *preamble;
	/* The flag is only for devices with these bits in their single_fp_config. */
	uint64_t needs;
	struct site_edit edit;
};

struct fp_changes {
	struct fp_change *items;
	size_t count;
};

/* Several ways to take one freedom away, the cheapest first. Any of them may be empty. */
struct fp_options {
	struct fp_changes alternatives[MAX_ALTERNATIVES];
	/* The alternative to use when several freedoms are taken away together. */
	size_t most_reliable;
};

struct fp_options fp_options_for(const struct launch_analysis *analysis, enum freedom freedom);
void fp_changes_append(struct fp_changes *changes, struct fp_change change, struct arena *arena);
/* The changes on each side that can be executed. The fix lives as long as the explanation. */
struct fix fp_changes_fix(const struct launch_analysis *analysis, struct fp_changes changes);
