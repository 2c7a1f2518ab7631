/* What `replay` prints, as text or as JSON. */
#pragma once

#include <jansson.h>

#include "lib/compare/summary.h"
#include "replay/sequence/result/growth.h"
#include "replay/sequence/result/noise.h"
#include "replay/sequence/result/replay_info.h"
#include "tools/replay/request.h"

/* The replay of one capture. */
struct replay_report {
	const struct replay_request *request;
	const struct portion *portion;
	/* NULL if an error ended it. Only the whole report, text or JSON, can then be made. */
	const struct replay_info *info;
	const struct summary *summary;
	const struct growth *growth;
	const struct noise *noise;
};

/* What became of one of several captures. */
struct capture_outcome {
	const struct portion *portion;
	struct verdict_counts counts;
	/* As an exit status. */
	int status;
	/* Its first divergence. The kernel is NULL if there is none. */
	uint64_t first_launch;
	const char *first_kernel;
};

extern const struct side_names replay_side_names;

/* What stands above a report, and the most lines that it takes. */
#define SHARD_LINES 2u
void print_shard(FILE *out, const struct sharding *sharding, const struct split *split);
/* "Not given: rank 1", if there is a gap in the ranks; else NULL. */
const char *absent_ranks_text(const struct split *split, struct arena *arena);
#define OVERVIEW_LINES 6u
void print_overview(FILE *out, const struct split *split, const struct capture_outcome *outcomes,
		    const struct capture_outcome *featured);

/* All that is known of a launch. */
void print_launch_result(FILE *out, const struct launch_result *result);
void print_report(FILE *out, const struct replay_report *report, size_t lines_above);

/* For --chain, with a curve of at most `rows` lines; and for --repeat. */
void print_growth(FILE *out, const struct replay_report *report, size_t rows);
void print_noise(FILE *out, const struct replay_report *report);
void print_spread(FILE *out, const struct spread *spread);

/* The lines that say what ran where, with which flags and source. */
void print_setting(FILE *out, const struct replay_report *report);
/* The line with the next command worth running, if there is one. */
void print_next_step(FILE *out, const struct replay_report *report);

/* One object for all captures. It begins with the first launch. Zeroed, it is empty. */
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
/* The divergences of the whole are those of the last capture that takes the lead. */
void json_report_capture(struct json_report *json, const struct replay_report *report,
			 bool is_featured);
void json_report_note(struct json_report *json, const char *note);
void json_report_error(struct json_report *json, const char *message);
void json_report_end(struct json_report *json);
