/* What tools and drivers changed in a run's builds and queues, and what could not be seen. */
#pragma once

#include "lib/program/flag_history.h"
#include "lib/store/reader.h"
#include "lib/util/text_diff.h"

/* Builds with the same step, code, flags, device and outcome. */
struct audited_build {
	/* The first of them. */
	const struct build *build;
	const struct device *device;
	uint64_t *ids;
	size_t count;
	/* The names of the kernels that were launched from them, each once. */
	const char **kernels;
	size_t kernel_count;

	struct flag_history flag_history;
	/* Who changed the source; without a name if nobody did. */
	struct modifier source_by;
	/* Empty if the source was replaced by another form, which `replaced_by` then names. */
	struct text_diff source_diff;
	const char *replaced_by;
};

/* A property that some queues gained or lost. */
struct queue_change {
	/* "profiling"; and what gaining or losing it may do. */
	const char *property, *meaning;
	bool added;
	struct modifier by;
	uint64_t *ids;
	size_t count;
};

struct audited_setting {
	const char *name, *value, *meaning;
};

struct level_coverage {
	bool observed;
	/* What is there, or why it could not be observed. */
	const char *text;
};

struct audit {
	const char *path;
	/* With the results of any probes that the audit made. */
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

	/* Builds before grouping; those that were changed; binaries whose making was not seen. */
	uint64_t builds_in_all, builds_changed, opaque_binaries;
	uint64_t queue_count;
	/* The properties that any queue had. */
	uint64_t queue_properties;
};

struct audit_options {
	/*
	 * Whether to probe a driver that `record` did not, if this is the machine of the recording.
	 * No code, path or variable of the capture is used for that.
	 */
	bool may_probe;
	/* The driver to probe, as for --icd; NULL for those that are installed. */
	const char *icd;
};

/* The result lies in `arena`, and lasts no longer than the reader. */
int audit_capture(struct audit *audit, struct reader *reader, struct audit_options options,
		  struct arena *arena, struct error *err);

bool build_was_changed(const struct audited_build *build);
/* Whether any build or queue was changed. */
bool audit_found_changes(const struct audit *audit);
/* Whether there were builds, and every level was observed to the end of the run. */
bool audit_is_complete(const struct audit *audit);

/* The queue properties that have names here. Ends in an entry without one. */
extern const struct queue_property {
	uint64_t bit;
	const char *name, *if_added, *if_removed;
} queue_properties[];
