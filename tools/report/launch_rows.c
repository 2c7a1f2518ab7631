#include "tools/report/launch_rows.h"

#include <inttypes.h>
#include <math.h>

/* Where all was zero the error has no limit. */
#define MAX_ERROR 1e30

void launch_rows_open(struct launch_rows *launch_rows, uint64_t expected)
{
	*launch_rows = (struct launch_rows){
		.per_interval = expected <= MAX_LAUNCH_ROWS
					? 1
					: expected / (MAX_LAUNCH_ROWS / VERDICTS) + 1,
		.words = must(json_array()),
		.indices = must(json_object()),
	};
	fputc('[', text_buffer_open(&launch_rows->rows));
}

static size_t word_index(struct launch_rows *launch_rows, const char *word)
{
	json_t *known = json_object_get(launch_rows->indices, word);
	size_t count = json_array_size(launch_rows->words);

	if (known)
		return (size_t)json_integer_value(known);
	must_succeed(
		json_object_set_new_nocheck(launch_rows->indices, word, json_unsigned(count)) == 0);
	json_append(launch_rows->words, json_text(word));
	return count;
}

static void put_row(struct launch_rows *launch_rows, const struct launch_row *row)
{
	const struct difference_stats *error = &row->error;
	FILE *out = launch_rows->rows.out;

	fprintf(out, "%s[%" PRId64 ",%zu,%d", launch_rows->next_launch ? "," : "",
		(int64_t)(row->launch - launch_rows->next_launch), row->kernel, row->verdict);
	if (row->verdict >= VERDICT_FAILED)
		fprintf(out, ",%zu", row->reason);
	else if (row->verdict != VERDICT_IDENTICAL)
		fprintf(out, ",%.2g,%.*g,%" PRIu64 "%s", fmin(error->max_of_peak, MAX_ERROR),
			error->max_ulp < 1000000 ? 6 : 2, (double)error->max_ulp, error->differing,
			error->new_nan || error->new_inf || error->lost ? ",1" : "");
	fputc(']', out);
	launch_rows->next_launch = row->launch + 1;
}

static void put_pending(struct launch_rows *launch_rows)
{
	for (;;) {
		struct launch_row *first = NULL;

		for (struct launch_row *at = launch_rows->pending;
		     at < launch_rows->pending + VERDICTS; at++)
			if (at->is_used && (!first || at->launch < first->launch))
				first = at;
		if (!first)
			return;
		put_row(launch_rows, first);
		first->is_used = false;
	}
}

void launch_rows_add(struct launch_rows *launch_rows, const struct launch_result *result)
{
	struct launch_row *kept = &launch_rows->pending[result->verdict];
	struct difference_stats error = difference_stats_of_worst(&result->judgement);

	if (!kept->is_used || difference_stats_exceed(&error, &kept->error)) {
		*kept = (struct launch_row){
			true, (uint64_t)result->command.launch.number, result->verdict,
			word_index(launch_rows, result->kernel->name), .error = error};
		if (result->verdict >= VERDICT_FAILED)
			kept->reason = word_index(launch_rows, result->reason);
	}
	if (++launch_rows->count % launch_rows->per_interval == 0)
		put_pending(launch_rows);
}

struct bytes launch_rows_close(struct launch_rows *launch_rows, json_t **words, struct arena *arena)
{
	put_pending(launch_rows);
	fputc(']', launch_rows->rows.out);
	*words = launch_rows->words;
	json_decref(launch_rows->indices);

	struct bytes rows = text_buffer_close(&launch_rows->rows, arena);
	launch_rows->rows.out = NULL;
	return rows;
}
