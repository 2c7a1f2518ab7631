/*
 * The basic algorithm of E. Myers, "An O(ND) Difference Algorithm and Its Variations" (1986).
 *
 * It marks the changed lines of both texts, and the hunks are then printed from the marks. In the
 * search, rows[d][r] is the number of lines of the first text that the best path with d changes
 * consumes, where r of those changes are removals.
 */
#include "lib/util/text_diff.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

#include "lib/util/text_buffer.h"

#define CONTEXT_LINES ((size_t)3)
/* The search takes memory in proportion to the square of this. */
#define MAX_CHANGES 2000
/* If a few lines repeat throughout, each change can cost as many comparisons as there are lines. */
#define MAX_COMPARISONS 200000000

struct line {
	/* Includes the line break, if the line has one. */
	const char *start;
	uint32_t size;
	bool changed;
};

struct lines {
	struct line *items;
	size_t count;
};

/* Line numbers in both texts, from 0. */
struct line_pair {
	size_t before, after;
};

static const char *line_end(const char *at, const char *end)
{
	const char *line_break = memchr(at, '\n', MIN((size_t)(end - at), UINT32_MAX - 1));

	return line_break ? line_break + 1 : at + MIN((size_t)(end - at), UINT32_MAX);
}

static struct lines split_lines(struct bytes text, struct arena *arena)
{
	const char *start = text.data ? text.data : "", *end = start + (text.data ? text.size : 0);
	struct lines lines = {0};

	for (const char *at = start; at < end; at = line_end(at, end))
		lines.count++;
	lines.items = must(arena_alloc(arena, lines.count + 1, sizeof *lines.items));
	for (size_t i = 0; i < lines.count; i++) {
		const char *next = line_end(start, end);

		lines.items[i] = (struct line){start, (uint32_t)(next - start), false};
		start = next;
	}
	return lines;
}

static bool lines_equal(const struct line *a, const struct line *b)
{
	return a->size == b->size && memcmp(a->start, b->start, a->size) == 0;
}

/* Whether the last change of the best path is an addition. `previous` is row `changes` - 1. */
static bool ends_in_addition(const size_t *previous, size_t changes, size_t removals)
{
	return removals == 0 || (removals < changes && previous[removals - 1] < previous[removals]);
}

static void mark_path(size_t *const *rows, size_t changes, size_t removals, struct lines a,
		      struct lines b)
{
	for (; changes; changes--) {
		const size_t *previous = rows[changes - 1];

		if (ends_in_addition(previous, changes, removals)) {
			size_t added = previous[removals] + changes - 1 - 2 * removals;

			assert(added < b.count);
			b.items[added].changed = true;
		} else {
			removals--;
			assert(previous[removals] < a.count);
			a.items[previous[removals]].changed = true;
		}
	}
}

/* Returns false, and marks nothing, if the search would take too long. */
static bool mark_shortest_edit(struct lines a, struct lines b, struct arena *arena)
{
	size_t **rows = must(arena_alloc(arena, MAX_CHANGES, sizeof *rows)), comparisons = 0;

	for (size_t d = 0; d < MAX_CHANGES && comparisons < MAX_COMPARISONS; d++) {
		rows[d] = must(arena_alloc(arena, d + 1, sizeof **rows));
		for (size_t removals = 0; removals <= d; removals++) {
			size_t x = 0;

			if (d && ends_in_addition(rows[d - 1], d, removals))
				x = rows[d - 1][removals];
			else if (d)
				x = rows[d - 1][removals - 1] + 1;

			size_t y = x + d - 2 * removals;
			for (; x < a.count && y < b.count && lines_equal(&a.items[x], &b.items[y]);
			     x++, y++)
				comparisons++;
			rows[d][removals] = x;
			if (x == a.count && y == b.count) {
				mark_path(rows, d, removals, a, b);
				return true;
			}
		}
	}
	return false;
}

static void mark_changes(struct lines a, struct lines b, struct arena *arena)
{
	while (a.count && b.count && lines_equal(a.items, b.items)) {
		a = (struct lines){a.items + 1, a.count - 1};
		b = (struct lines){b.items + 1, b.count - 1};
	}
	while (a.count && b.count && lines_equal(&a.items[a.count - 1], &b.items[b.count - 1])) {
		a.count--;
		b.count--;
	}
	if (a.count && b.count && mark_shortest_edit(a, b, arena))
		return;
	for (size_t i = 0; i < a.count; i++)
		a.items[i].changed = true;
	for (size_t i = 0; i < b.count; i++)
		b.items[i].changed = true;
}

/* Counts the unchanged lines from `at` on. Each array ends in a spare line that is unchanged. */
static size_t common_run(struct lines a, struct lines b, struct line_pair at)
{
	size_t run = 0;

	while (at.before + run < a.count && !a.items[at.before + run].changed &&
	       !b.items[at.after + run].changed)
		run++;
	return run;
}

static bool is_end(struct lines a, struct lines b, struct line_pair at)
{
	return at.before == a.count && at.after == b.count;
}

static struct line_pair advanced(struct line_pair at, size_t lines)
{
	return (struct line_pair){at.before + lines, at.after + lines};
}

/* The end of the hunk whose first change is at `at`, including its trailing context. */
static struct line_pair hunk_end(struct lines a, struct lines b, struct line_pair at)
{
	for (;;) {
		while (a.items[at.before].changed)
			at.before++;
		while (b.items[at.after].changed)
			at.after++;

		size_t run = common_run(a, b, at);
		if (run > 2 * CONTEXT_LINES || is_end(a, b, advanced(at, run)))
			return advanced(at, MIN(run, CONTEXT_LINES));
		at = advanced(at, run);
	}
}

static void put_line(FILE *out, char sign, const struct line *line)
{
	fputc(sign, out);
	fwrite(line->start, 1, line->size, out);
	if (line->start[line->size - 1] != '\n')
		fputs("\n\\ No newline at end of file\n", out);
}

static void put_hunk(FILE *out, struct lines a, struct lines b, struct line_pair at,
		     struct line_pair end, struct text_diff *diff)
{
	size_t before = end.before - at.before, after = end.after - at.after;

	/* Lines count from 1, but an empty range is given by the line in front of it. */
	fprintf(out, "@@ -%zu,%zu +%zu,%zu @@\n", before ? at.before + 1 : at.before, before,
		after ? at.after + 1 : at.after, after);
	while (at.before < end.before || at.after < end.after) {
		if (a.items[at.before].changed) {
			put_line(out, '-', &a.items[at.before++]);
			diff->removed++;
		} else if (b.items[at.after].changed) {
			put_line(out, '+', &b.items[at.after++]);
			diff->added++;
		} else {
			put_line(out, ' ', &a.items[at.before]);
			at = advanced(at, 1);
		}
	}
}

struct text_diff text_diff(struct bytes before, struct bytes after, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct lines a = split_lines(before, &scratch), b = split_lines(after, &scratch);
	struct text_diff diff = {0};
	struct text_buffer hunks;
	FILE *out = text_buffer_open(&hunks);

	mark_changes(a, b, &scratch);
	for (struct line_pair at = {0};;) {
		size_t run = common_run(a, b, at);
		struct line_pair change = advanced(at, run);

		if (is_end(a, b, change))
			break;
		if (!diff.first_line)
			diff.first_line = change.before + 1;

		struct line_pair end = hunk_end(a, b, change);
		put_hunk(out, a, b, advanced(at, run - MIN(run, CONTEXT_LINES)), end, &diff);
		at = end;
	}
	diff.hunks = text_buffer_close(&hunks, arena);
	return diff;
}
