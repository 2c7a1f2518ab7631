/* What the formats of `export` share. */
#pragma once

#include "replay/export/folder.h"
#include "replay/export/picker.h"
#include "replay/sequence/result/output.h"
#include "tools/json.h"

struct request {
	const struct format *format;
	struct output_options output;
	struct selection selection;
	struct judge judge;
	/* The capture of --expect-from, or NULL. */
	const char *answers;
	/* For replaying a light capture. */
	const char *device, *icd;
	bool as_json;
};

struct exporter {
	const struct request *request;
	struct picker picker;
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
	struct notes refusals, notes, arrays;
	uint64_t array_count;
	/* With --json, an item for each launch. */
	json_t *launches;
	struct arena arena;
};

/* What became of one launch. */
struct entry {
	/* Why nothing, or not all, was written. */
	const char *refusal, *omission;
	struct notes notes;
	/* The format's own keys. */
	json_t *details;
};

struct format {
	const char *name;
	/* Whether it makes sense to take every launch of a run when none is named. */
	bool suits_all;
	bool takes_types, takes_criteria;
	int (*open)(struct exporter *exporter, struct error *err);
	int (*add)(struct exporter *exporter, const struct pick *pick, struct entry *entry,
		   struct arena *arena, struct error *err);
	/* Follows an open() that succeeded, also after a failure. May be NULL. */
	int (*close)(struct exporter *exporter, bool has_failed, struct error *err);
	/* What to type next, with the path between the two. */
	const char *advice[2];
};

extern const struct format format_c, format_npy, format_capture;

void report_entry(struct exporter *exporter, const struct pick *pick, const struct entry *entry);
void report_print(const struct exporter *exporter);
