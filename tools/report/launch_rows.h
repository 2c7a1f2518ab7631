/* A few numbers for every launch, from which the page draws its timeline. */
#pragma once

#include "lib/compare/severity.h"
#include "lib/compare/summary.h"
#include "lib/util/text_buffer.h"
#include "tools/json.h"

/* A longer run is divided into intervals, each of which keeps its worst launch of each verdict. */
#define MAX_LAUNCH_ROWS 100000

struct launch_row {
	bool is_used;
	uint64_t launch;
	enum verdict verdict;
	/* Indices into `words`. */
	size_t kernel, reason;
	struct difference_stats error;
};

struct launch_rows {
	uint64_t count, per_interval, next_launch;
	/* The worst launch of each verdict in the current interval. */
	struct launch_row pending[VERDICTS];
	struct text_buffer text;
	/*
	 * An array of the distinct kernel names and reasons, and an object with the index of each.
	 */
	json_t *words, *indices;
};

void launch_rows_open(struct launch_rows *rows, uint64_t expected);
void launch_rows_add(struct launch_rows *rows, const struct launch_result *result);
/*
 * Returns the rows as a JSON array, and gives the caller the words. By its verdict, a row is
 *
 *   identical          [gap, kernel, verdict]
 *   failed or skipped  [gap, kernel, verdict, reason]
 *   close or diverged  [gap, kernel, verdict, error of the peak, ULP, differing elements]
 *
 * `gap` counts the launches left out before the row, and is negative where threads issued launches
 * out of order. The elements are 0 if they were not measured. The last form ends in an extra 1 if a
 * NaN or an infinity came or went.
 */
struct bytes launch_rows_close(struct launch_rows *rows, json_t **words, struct arena *arena);
