/* A few numbers for every launch: what the page's strip and its curve of errors are drawn from. */
#pragma once

#include "lib/compare/severity.h"
#include "lib/util/text_buffer.h"
#include "replay/sequence/result/summary.h"
#include "tools/json.h"

/* With more launches, each stretch of them keeps only its worst launch of each verdict. */
#define MAX_LAUNCH_ROWS 100000

struct launch_row {
	bool is_used;
	uint64_t launch;
	enum verdict verdict;
	/* Among the words. */
	size_t kernel, reason;
	struct difference_stats error;
};

struct launch_rows {
	uint64_t count, per_interval, next_launch;
	struct launch_row pending[VERDICTS];
	struct text_buffer rows;
	/* The names of kernels and the reasons, each once; and by its text, the index of each. */
	json_t *words, *indices;
};

void launch_rows_open(struct launch_rows *launch_rows, uint64_t expected);
void launch_rows_add(struct launch_rows *launch_rows, const struct launch_result *result);
/*
 * The rows as a JSON array. Each is [launches left out before it, kernel, verdict], and then a
 * reason; or the error as a part of the peak, in ULP, and the elements that differ (0 if they were
 * not measured), and 1 if a NaN or an infinity came or went. The first number is negative where
 * threads issued launches out of turn. The caller gets the words.
 */
struct bytes launch_rows_close(struct launch_rows *launch_rows, json_t **words,
			       struct arena *arena);
