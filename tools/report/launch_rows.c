#include "tools/report/launch_rows.h"

#include <inttypes.h>
#include <math.h>

/* Stands for the infinite error beside a peak of 0, which JSON cannot hold. */
#define MAX_ERROR 1e30

void launch_rows_open(struct launch_rows *rows, uint64_t expected)
{
	*rows = (struct launch_rows){
		.per_interval = expected <= MAX_LAUNCH_ROWS
					? 1
					: expected / (MAX_LAUNCH_ROWS / VERDICTS) + 1,
		.words = must(json_array()),
		.indices = must(json_object()),
	};
	fputc('[', text_buffer_open(&rows->text));
}

static size_t word_index(struct launch_rows *rows, const char *word)
{
	json_t *known = json_object_get(rows->indices, word);
	size_t count = json_array_size(rows->words);

	if (known)
		return (size_t)json_integer_value(known);
	must_succeed(json_object_set_new_nocheck(rows->indices, word, json_unsigned(count)) == 0);
	json_append(rows->words, json_text(word));
	return count;
}

static void put_row(struct launch_rows *rows, const struct launch_row *row)
{
	const struct difference_stats *error = &row->error;
	FILE *out = rows->text.out;

	fprintf(out, "%s[%" PRId64 ",%zu,%d", rows->next_launch ? "," : "",
		(int64_t)(row->launch - rows->next_launch), row->kernel, row->verdict);
	if (row->verdict >= VERDICT_FAILED)
		fprintf(out, ",%zu", row->reason);
	else if (row->verdict != VERDICT_IDENTICAL)
		fprintf(out, ",%.2g,%.*g,%" PRIu64 "%s", fmin(error->max_of_peak, MAX_ERROR),
			error->max_ulp < 1000000 ? 6 : 2, (double)error->max_ulp, error->differing,
			error->new_nan || error->new_inf || error->lost ? ",1" : "");
	fputc(']', out);
	rows->next_launch = row->launch + 1;
}

/* Writes the rows of the current interval, in the order of their launches. */
static void put_pending(struct launch_rows *rows)
{
	for (;;) {
		struct launch_row *first = NULL;

		for (struct launch_row *at = rows->pending; at < rows->pending + VERDICTS; at++)
			if (at->is_used && (!first || at->launch < first->launch))
				first = at;
		if (!first)
			return;
		put_row(rows, first);
		first->is_used = false;
	}
}

void launch_rows_add(struct launch_rows *rows, const struct launch_result *result)
{
	struct launch_row *kept = &rows->pending[result->verdict];
	struct difference_stats error = difference_stats_of_worst(&result->judgement);

	if (!kept->is_used || difference_stats_exceed(&error, &kept->error)) {
		*kept = (struct launch_row){true, (uint64_t)result->command.launch.number,
					    result->verdict, word_index(rows, result->kernel->name),
					    .error = error};
		if (result->verdict >= VERDICT_FAILED)
			kept->reason = word_index(rows, result->reason);
	}
	if (++rows->count % rows->per_interval == 0)
		put_pending(rows);
}

struct bytes launch_rows_close(struct launch_rows *rows, json_t **words, struct arena *arena)
{
	put_pending(rows);
	fputc(']', rows->text.out);
	*words = rows->words;
	json_decref(rows->indices);

	struct bytes json = text_buffer_close(&rows->text, arena);
	rows->text.out = NULL;
	return json;
}
