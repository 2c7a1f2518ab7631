/* What `replay` prints, as text or as JSON. */
#pragma once

#include <jansson.h>

#include "replay/chain/growth.h"
#include "replay/noise.h"
#include "replay/summary.h"
#include "tools/replay/request.h"

/* The replay of one capture, come to its end. */
struct report {
	const struct request *request;
	const struct catalog *catalog;
	const struct reader *reader;
	const struct replayer *replayer;
	const struct summary *summary;
	const struct growth *growth;
	const struct noise *noise;
};

/* All that is known of a launch. */
void print_launch_result(FILE *out, const struct launch_result *result);
void print_report(const struct report *report);

/* For --chain, with a curve of at most `rows` lines; and for --repeat. */
void print_growth(FILE *out, const struct report *report, size_t rows);
void print_noise(FILE *out, const struct report *report);
void print_spread(FILE *out, const struct spread *spread);

/* The lines that say what ran where, with which flags and source. */
void print_setting(FILE *out, const struct report *report);
/* The line with the next command worth running, if there is one. */
void print_next_step(FILE *out, const struct report *report);

/* One object for all captures. It begins with the first launch. Zeroed, it is empty. */
struct json_report {
	bool has_begun;
	struct verdict_counts counts;
	/* The members that follow the launches. */
	json_t *rest;
};

void json_report_launch(struct json_report *json, const struct request *request, const char *file,
			const struct launch_result *result);
void json_report_capture(struct json_report *json, const struct report *report);
void json_report_error(struct json_report *json, const char *message);
void json_report_end(struct json_report *json);
