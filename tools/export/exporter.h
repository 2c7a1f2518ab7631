/*
 * `cldiverge export`. export.c reads the options and hands each selected launch to one of the
 * format_*.c files, which has replay/export write the launch. report.c collects what became of
 * each launch, and prints that as text or JSON.
 */
#pragma once

#include "replay/export/export.h"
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
	/* A format that writes a single file sets only the counts of files and bytes. */
	struct folder folder;
	/* Belongs to the format. */
	void *state;

	uint64_t exported, refused, partial;
	/* "launch 3 (scale)", for the first that was exported. */
	const char *first;
	/* The result that the first launch's reproducer expects, in words; or NULL. */
	const char *expectation;
	/* Lines of the text report, which shows only the first few reasons and arrays. */
	struct notes reasons, notes, arrays;
	uint64_t array_count;
	/* With --json, an item for each launch. */
	json_t *launches;
	struct arena arena;
};

/* What became of one launch. */
struct export_entry {
	/* Why nothing was written; why only the inputs were. NULL where that is not so. */
	const char *skip_reason, *partial_reason;
	struct notes notes;
	/* The JSON keys that the format adds for the launch. */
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
	/* The command that the report suggests: the words before and after the path. */
	const char *next_command[2];
};

extern const struct export_format format_c, format_npy, format_capture;

void export_report_add(struct exporter *exporter, const struct selected_launch *selected,
		       const struct export_entry *entry);
void export_report_print(const struct exporter *exporter);
