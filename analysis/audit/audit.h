/*
 * Finds what tools and drivers changed in a run's builds and queues, and what could not be
 * observed.
 *
 * A capture has each build's flags and source as the application requested them, and as they
 * reached the driver. lib/program turns the flags into a history that names who made each change.
 * An audit groups equal builds, adds the changes to source and queues, and lists the settings that
 * can affect results.
 *
 * A change can be made at four levels: a preloaded library, a loader layer, a driver's variable, or
 * inside the driver. "Nothing was changed" holds only if all four were observed, so the audit
 * records that for each level. The last level is visible only to a probe, which needs
 * replay/runner.
 *
 *   audit.c          groups the builds and collects the changes
 *   coverage         whether each level was observed
 *   hidden_flags     the probe for flags that a driver does not report
 *   recording_probe  runs that probe for `record`, and stores the results in the captures
 *   baseline         compares the audits of two runs
 */
#pragma once

#include "lib/program/flag_history.h"
#include "lib/store/reader.h"
#include "lib/util/text_diff.h"

/* A group of builds with the same step, code, flags, device and outcome. */
struct audited_build {
	/* The first build of the group. */
	const struct build *build;
	const struct device *device;
	uint64_t *ids;
	size_t count;
	/* The distinct names of the kernels that were launched from these builds. */
	const char **kernels;
	size_t kernel_count;

	struct flag_history flag_history;
	/* Who changed the source. The name is NULL if nobody did. */
	struct modifier source_by;
	/* The diff is empty if a binary or IL replaced the source; `replaced_by` says which. */
	struct text_diff source_diff;
	const char *replaced_by;
};

/* A property that some queues gained or lost. */
struct queue_change {
	/* The property's name, such as "profiling", and what gaining or losing it may do. */
	const char *property, *meaning;
	bool added;
	struct modifier by;
	uint64_t *ids;
	size_t count;
};

/* An environment variable that adds no flags, but can affect results. */
struct audited_setting {
	const char *name, *value, *meaning;
};

struct level_coverage {
	bool observed;
	/* What was found at the level, or why it could not be observed. */
	const char *text;
};

struct audit {
	const char *path;
	/* The capture's run, plus the results of any probes that the audit made. */
	struct run run;
	const struct device **devices;
	size_t device_count;
	struct audited_build *builds;
	size_t build_count;
	struct queue_change *queue_changes;
	size_t queue_change_count;
	struct audited_setting *settings;
	size_t setting_count;
	struct level_coverage levels[LEVEL_COUNT];

	/* How many builds there were, were changed, and loaded a binary of unknown origin. */
	uint64_t builds_in_all, builds_changed, opaque_binaries;
	uint64_t queue_count;
	/* The properties that any queue had. */
	uint64_t queue_properties;
};

struct audit_options {
	/*
	 * Whether to probe a driver that `record` did not probe, if this is the machine of the
	 * recording. The probe uses no code, path or variable from the capture.
	 */
	bool may_probe;
	/* The driver to probe, as for --icd; NULL for those that are installed. */
	const char *icd;
};

/* The audit is allocated in `arena`, and must not outlive the reader. */
int audit_capture(struct audit *audit, struct reader *reader, struct audit_options options,
		  struct arena *arena, struct error *err);

bool build_was_changed(const struct audited_build *build);
/* Whether any build or queue was changed. */
bool audit_found_changes(const struct audit *audit);
/* Whether there were builds, and every level was observed to the end of the run. */
bool audit_is_complete(const struct audit *audit);

/* The queue properties that are audited. The last entry has no name. */
extern const struct queue_property {
	uint64_t bit;
	const char *name, *if_added, *if_removed;
} queue_properties[];
