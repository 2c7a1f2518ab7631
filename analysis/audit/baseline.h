/* How the builds and the setting of a run differ from those of a baseline. */
#pragma once

#include "analysis/audit/audit.h"

struct build_pair {
	/* `base` is NULL if the baseline has nothing like it. */
	const struct audited_build *own, *base;
	/* Flags that took effect in the run alone, and in the baseline alone. */
	struct flag_changes added, dropped;
	/* From the baseline's source to the run's, as they took effect. */
	struct text_diff source_diff;
	/* Without a name if the code is the same. */
	struct modifier source_by;
	/* The names of included files and headers that both have, with other contents. */
	const char **changed_files;
	size_t changed_file_count;
};

/* Something other than flags or code that differs. A value is NULL where it is absent. */
struct baseline_mismatch {
	const char *subject, *own, *base;
	/* What that may do, or NULL. */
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
