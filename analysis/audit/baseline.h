/*
 * How the builds, devices, queues and settings of a run differ from those of a baseline run. Builds
 * are paired first, and each difference is attributed to the tool that explains it, if any.
 */
#pragma once

#include "analysis/audit/audit.h"

struct build_pair {
	/* `base` is NULL if the baseline has no such build. */
	const struct audited_build *own, *base;
	/* Flags that took effect only in the run, and only in the baseline. */
	struct flag_changes added, dropped;
	/* From the baseline's source to the run's, as they took effect. */
	struct text_diff source_diff;
	/* Who made the code differ. The name is NULL if the code is the same. */
	struct modifier source_by;
	/* The included files and headers that both builds have, with different contents. */
	const char **changed_files;
	size_t changed_file_count;
};

/* A difference in something other than flags or code. An absent value is NULL. */
struct baseline_mismatch {
	const char *subject, *own, *base;
	/* What the difference may do, or NULL. */
	const char *meaning;
};

struct baseline {
	const struct audit *own, *base;
	/* One for each of own->builds. */
	struct build_pair *pairs;
	/* The baseline's builds that are in no pair. */
	const struct audited_build **unpaired;
	size_t unpaired_count;
	struct baseline_mismatch *mismatches;
	size_t mismatch_count;
};

struct baseline baseline_compare(const struct audit *own, const struct audit *base,
				 struct arena *arena);
bool build_pair_differs(const struct build_pair *pair);
bool baseline_differs(const struct baseline *baseline);
