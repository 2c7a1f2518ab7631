#include "tools/report/series.h"

#include <inttypes.h>
#include <math.h>

/* Where all was zero the error has no limit. */
#define LARGEST_ERROR 1e30

void series_open(struct series *series, uint64_t expected)
{
	*series = (struct series){
		.per_stretch = expected <= SERIES_MOST_ROWS
				       ? 1
				       : expected / (SERIES_MOST_ROWS / VERDICTS) + 1,
		.words = must(json_array()),
		.indices = must(json_object()),
	};
	fputc('[', buffer_open(&series->rows));
}

static size_t word_index(struct series *series, const char *word)
{
	json_t *known = json_object_get(series->indices, word);
	size_t count = json_array_size(series->words);

	if (known)
		return (size_t)json_integer_value(known);
	must_succeed(json_object_set_new_nocheck(series->indices, word, json_unsigned(count)) == 0);
	json_append(series->words, json_text(word));
	return count;
}

static void put_row(struct series *series, const struct series_row *row)
{
	const struct magnitude *error = &row->error;
	FILE *out = series->rows.out;

	fprintf(out, "%s[%" PRId64 ",%zu,%d", series->next_launch ? "," : "",
		(int64_t)(row->launch - series->next_launch), row->kernel, row->verdict);
	if (row->verdict >= VERDICT_FAILED)
		fprintf(out, ",%zu", row->reason);
	else if (row->verdict != VERDICT_IDENTICAL)
		fprintf(out, ",%.2g,%.*g,%" PRIu64 "%s", fmin(error->max_of_peak, LARGEST_ERROR),
			error->max_ulp < 1000000 ? 6 : 2, (double)error->max_ulp, error->differing,
			error->new_nan || error->new_inf || error->lost ? ",1" : "");
	fputc(']', out);
	series->next_launch = row->launch + 1;
}

static void put_pending(struct series *series)
{
	for (;;) {
		struct series_row *first = NULL;

		for (struct series_row *at = series->pending; at < series->pending + VERDICTS; at++)
			if (at->is_there && (!first || at->launch < first->launch))
				first = at;
		if (!first)
			return;
		put_row(series, first);
		first->is_there = false;
	}
}

void series_add(struct series *series, const struct launch_result *result)
{
	struct series_row *kept = &series->pending[result->verdict];
	struct magnitude error = magnitude_of_worst(&result->judgement);

	if (!kept->is_there || magnitude_exceeds(&error, &kept->error)) {
		*kept = (struct series_row){
			true, (uint64_t)result->command.launch.number, result->verdict,
			word_index(series, result->kernel->name), .error = error};
		if (result->verdict >= VERDICT_FAILED)
			kept->reason = word_index(series, result->reason);
	}
	if (++series->count % series->per_stretch == 0)
		put_pending(series);
}

struct bytes series_close(struct series *series, json_t **words, struct arena *arena)
{
	put_pending(series);
	fputc(']', series->rows.out);
	*words = series->words;
	json_decref(series->indices);

	struct bytes rows = buffer_close(&series->rows, arena);
	series->rows.out = NULL;
	return rows;
}
