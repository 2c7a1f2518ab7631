/* What `replay` prints, as text or as JSON. */
#pragma once

#include <jansson.h>

#include "lib/compare/summary.h"
#include "replay/sequence/result/growth.h"
#include "replay/sequence/result/noise.h"
#include "replay/sequence/result/replay_info.h"
#include "tools/replay/request.h"

/* All that the report on one capture is made from. */
struct replay_report {
	const struct replay_request *request;
	const struct portion *portion;
	/*
	 * NULL if an error ended the replay. Only print_report() and json_report_capture() allow
	 * that.
	 */
	const struct replay_info *info;
	const struct summary *summary;
	const struct growth *growth;
	const struct noise *noise;
};

/* What the overview says about one of several captures. */
struct capture_outcome {
	const struct portion *portion;
	struct verdict_counts counts;
	/* The exit status that this capture alone would give. */
	int status;
	/* The first divergence. The kernel is NULL if there is none. */
	uint64_t first_launch;
	const char *first_kernel;
};

extern const struct side_names replay_side_names;

/* These two stand above a report. Each macro is the most lines that its function prints. */
#define SHARD_LINES 2u
void print_shard(FILE *out, const struct sharding *sharding, const struct split *split);
/* "Not given: rank 1", if there is a gap in the ranks; else NULL. */
const char *absent_ranks_text(const struct split *split, struct arena *arena);
#define OVERVIEW_LINES 6u
void print_overview(FILE *out, const struct split *split, const struct capture_outcome *outcomes,
		    const struct capture_outcome *featured);

/* Prints all that is known of a launch. */
void print_launch_result(FILE *out, const struct launch_result *result);
/* Whether nothing is cut to fit the screen: with --verbose, or for a single launch. */
bool report_is_unabridged(const struct replay_report *report);
/* `lines_above` are the lines of the screen that are taken already. */
void print_report(FILE *out, const struct replay_report *report, size_t lines_above);

/* For --chain, with a curve of at most `rows` lines; and for --repeat. */
void print_growth(FILE *out, const struct replay_report *report, size_t rows);
void print_noise(FILE *out, const struct replay_report *report);
void print_spread(FILE *out, const struct spread *spread);

/* Prints what ran where, with which flags and source. */
void print_setting(FILE *out, const struct replay_report *report);
/* Prints the next command that is worth running, if there is one. */
void print_next_step(FILE *out, const struct replay_report *report);

/* One JSON object for all captures. Nothing is printed before the first launch. Start it zeroed. */
struct json_report {
	bool has_begun;
	struct verdict_counts counts;
	/* The members that follow the launches. */
	json_t *trailer;
};

void json_report_shard(struct json_report *json, const struct sharding *sharding,
		       const struct split *split);
void json_report_launch(struct json_report *json, const struct replay_request *request,
			const struct portion *portion, const struct launch_result *result);
/* The top level gets the divergences of the last capture that `is_featured`. */
void json_report_capture(struct json_report *json, const struct replay_report *report,
			 bool is_featured);
void json_report_note(struct json_report *json, const char *note);
void json_report_error(struct json_report *json, const char *message);
void json_report_end(struct json_report *json);
