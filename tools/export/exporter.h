/* What the formats of `export` share. */
#pragma once

#include "replay/export/folder.h"
#include "replay/export/launch_iter.h"
#include "replay/sequence/result/output.h"
#include "tools/json.h"

struct export_request {
	const struct export_format *format;
	struct output_options output;
	struct selection selection;
	struct compare_options compare_options;
	/* The capture of --expect-from, or NULL. */
	const char *expect_from;
	/* For replaying a light capture. */
	const char *device, *icd;
	bool as_json;
};

struct exporter {
	const struct export_request *request;
	struct launch_iter iter;
	/* A format that writes one file has only the counts. */
	struct folder folder;
	/* The format's own. */
	void *state;

	uint64_t exported, refused, partial;
	/* "launch 3 (scale)", for the first that was exported. */
	const char *first;
	/* What its reproducer takes for the right result, or NULL. */
	const char *expectation;
	/* Lines for the reader; the lists are cut short. */
	struct notes reasons, notes, arrays;
	uint64_t array_count;
	/* With --json, an item for each launch. */
	json_t *launches;
	struct arena arena;
};

/* What became of one launch. */
struct export_entry {
	/* Why nothing, or not all, was written. */
	const char *skip_reason, *partial_reason;
	struct notes notes;
	/* The format's own keys. */
	json_t *details;
};

struct export_format {
	const char *name;
	/* Whether it makes sense to take every launch of a run when none is named. */
	bool takes_all_by_default;
	bool takes_types, takes_tolerance;
	int (*open)(struct exporter *exporter, struct error *err);
	int (*add)(struct exporter *exporter, const struct selected_launch *selected,
		   struct export_entry *entry, struct arena *arena, struct error *err);
	/* Follows an open() that succeeded, also after a failure. May be NULL. */
	int (*close)(struct exporter *exporter, bool has_failed, struct error *err);
	/* What to type next, with the path between the two. */
	const char *next_command[2];
};

extern const struct export_format format_c, format_npy, format_capture;

void export_report_add(struct exporter *exporter, const struct selected_launch *selected,
		       const struct export_entry *entry);
void export_report_print(const struct exporter *exporter);
