/* Prints an audit's changes, grouped by who made them. A change to many builds is one row. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/program/flag_meaning.h"
#include "lib/util/map.h"
#include "lib/util/util.h"
#include "tools/audit/report.h"
#include "tools/terminal.h"
#include "tools/view/field.h"

#define ROWS_SHOWN 8
#define DIFF_LINES_SHOWN 10
#define SUBJECT_SHOWN 60

struct row {
	/* For example "added -cl-opt-disable", and "which" with its effect. */
	const char *subject, *meaning;
	/* How many builds were changed so; 0 if the row is not about a number of builds. */
	uint64_t builds;
	const struct text_diff *diff;
};

/* The changes of one modifier. */
struct section {
	const char *by;
	/* struct row, by subject. */
	struct map rows;
};

struct change_table {
	/* struct section, by the modifier's name. */
	struct map sections;
	size_t row_count;
	uint64_t builds_in_all;
	bool verbose, has_shown_diff;
	struct arena *arena;
};

static void add_row(struct change_table *table, struct modifier by, struct row wanted)
{
	struct section *section =
		map_get(&table->sections, by.name, strlen(by.name), sizeof *section);
	struct row *row =
		map_get(&section->rows, wanted.subject, strlen(wanted.subject), sizeof *row);

	section->by = by.name;
	if (row->subject) {
		row->builds += wanted.builds;
	} else {
		*row = wanted;
		table->row_count++;
	}
}

static const char *meaning_of(const struct flag_change *change, struct arena *arena)
{
	if (change->is_moved)
		return "now has another place among the flags that set the same thing";
	if (!change->requested)
		return flag_meaning(&change->flag)->text;
	if (flag_equal(change->requested, &change->flag))
		return "the application had asked for anyway";
	return must(arena_printf(arena, "redefines the application's %s",
				 abridged(change->requested->text, SUBJECT_SHOWN, arena)));
}

static void add_flags(struct change_table *table, const char *verb,
		      const struct flag_changes *changes, const struct audited_build *group)
{
	for (size_t i = 0; i < changes->count; i++) {
		const struct flag_change *change = &changes->items[i];
		const char *meaning = change->is_ignored ? "is ignored by this driver"
							 : meaning_of(change, table->arena);
		const char *flag =
			table->verbose ? change->flag.text
				       : abridged(change->flag.text, SUBJECT_SHOWN, table->arena);

		add_row(table, change->by,
			(struct row){
				.subject =
					must(arena_printf(table->arena, "%s %s",
							  change->is_moved ? "moved" : verb, flag)),
				.meaning = must(arena_printf(table->arena, "which %s", meaning)),
				.builds = group->count});
	}
}

/* `otherwise` describes a change that has no diff. */
static void add_source(struct change_table *table, struct modifier by,
		       const struct audited_build *group, const struct text_diff *diff,
		       const char *otherwise)
{
	const char *how =
		diff->first_line
			? must(arena_printf(table->arena, "%s added, %zu removed",
					    counted(diff->added, "line", "lines", table->arena),
					    diff->removed))
			: otherwise;

	if (by.name)
		add_row(table, by,
			(struct row){.subject = must(arena_printf(
					     table->arena, "changed the source of build %" PRIu64,
					     group->build->id)),
				     .meaning = how,
				     .diff = diff->first_line ? diff : NULL});
}

static const char *replacement_text(const struct audited_build *group)
{
	if (!group->replaced_by)
		return NULL;
	return strcmp(group->replaced_by, "binary") == 0 ? "the driver got a binary instead"
							 : "the driver got SPIR-V instead";
}

static void add_audit(struct change_table *table, const struct audit *audit)
{
	for (size_t i = 0; i < audit->build_count; i++) {
		add_flags(table, "added", &audit->builds[i].flag_history.injected,
			  &audit->builds[i]);
		add_flags(table, "removed", &audit->builds[i].flag_history.removed,
			  &audit->builds[i]);
	}
	for (size_t i = 0; i < audit->queue_change_count; i++) {
		const struct queue_change *change = &audit->queue_changes[i];

		add_row(table, change->by,
			(struct row){.subject = must(arena_printf(
					     table->arena, "turned %s %s in %s of %s",
					     change->added ? "on" : "off", change->property,
					     number_grouped(change->count).text,
					     counted(audit->queue_count, "queue", "queues",
						     table->arena))),
				     .meaning = change->meaning});
	}
	for (size_t i = 0; i < audit->build_count; i++) {
		const struct audited_build *group = &audit->builds[i];

		add_source(table, group->source_by, group, &group->source_diff,
			   replacement_text(group));
	}
}

static void add_pair_source(struct change_table *table, const struct build_pair *pair)
{
	static const struct modifier files = {LEVEL_UNKNOWN, "an edit of included files"};
	const char *otherwise = replacement_text(pair->own);

	if (!otherwise)
		otherwise = must(arena_printf(
			table->arena, "it is %s here, and other %s in the baseline",
			build_form_names[pair->own->build->form],
			pair->base->replaced_by ? pair->base->replaced_by
						: build_form_names[pair->base->build->form]));
	add_source(table, pair->source_by, pair->own, &pair->source_diff, otherwise);
	for (size_t i = 0; i < pair->changed_file_count; i++)
		add_row(table, files,
			(struct row){.subject = must(arena_printf(table->arena, "changed %s",
								  pair->changed_files[i])),
				     .builds = pair->own->count});
}

static void add_baseline(struct change_table *table, const struct baseline *baseline)
{
	const struct build_pair *end = baseline->pairs + baseline->own->build_count;

	for (const struct build_pair *pair = baseline->pairs; pair < end; pair++) {
		add_flags(table, "only this run has", &pair->added, pair->own);
		add_flags(table, "only the baseline has", &pair->dropped, pair->own);
	}
	for (const struct build_pair *pair = baseline->pairs; pair < end; pair++)
		if (pair->base)
			add_pair_source(table, pair);
}

static enum colour diff_line_colour(char first)
{
	if (first == '+')
		return COLOUR_GOOD;
	return first == '-' ? COLOUR_BAD : COLOUR_DIM;
}

static void print_diff(const struct text_diff *diff, size_t limit)
{
	const char *at = diff->hunks.data, *end = at + diff->hunks.size;

	for (size_t lines = 0; at < end && lines < limit; lines++) {
		size_t size = (size_t)((const char *)memchr(at, '\n', (size_t)(end - at)) - at) + 1;

		fputs(colour(diff_line_colour(*at)), stdout);
		print_block(stdout, "      ", at, size);
		fputs(colour(COLOUR_OFF), stdout);
		at += size;
	}
	if (at < end)
		puts("      (--verbose shows the rest)");
}

static void print_row(struct change_table *table, const struct row *row)
{
	printf("  %s", colour(COLOUR_WARNING));
	print_line(stdout, row->subject);
	fputs(colour(COLOUR_OFF), stdout);
	if (row->builds && row->builds < table->builds_in_all)
		printf(" in %s", counted(row->builds, "build", "builds", table->arena));
	if (row->meaning) {
		fputs(row->builds ? ", " : ": ", stdout);
		print_line(stdout, row->meaning);
	}
	putchar('\n');
	if (row->diff && (table->verbose || !table->has_shown_diff))
		print_diff(row->diff, table->verbose ? SIZE_MAX : DIFF_LINES_SHOWN);
	table->has_shown_diff |= row->diff != NULL;
}

static void print_table(struct change_table *table)
{
	size_t shown = 0, limit = table->verbose ? SIZE_MAX : ROWS_SHOWN;

	for (const struct section *at = map_first(&table->sections); at && shown < limit;
	     at = map_next(at)) {
		printf("%s%sBy ", shown ? "" : "\n", colour(COLOUR_BOLD));
		print_line(stdout, at->by);
		printf("%s:\n", colour(COLOUR_OFF));
		for (const struct row *row = map_first(&at->rows); row && shown < limit;
		     row = map_next(row), shown++)
			print_row(table, row);
	}
	if (shown < table->row_count)
		printf("  and %s more; --verbose shows all\n",
		       number_grouped(table->row_count - shown).text);
}

void print_audit_changes(const struct audit *audit, const struct baseline *baseline, bool verbose)
{
	SCOPED_ARENA(arena);
	struct change_table table = {
		.builds_in_all = audit->builds_in_all, .verbose = verbose, .arena = &arena};

	if (baseline)
		add_baseline(&table, baseline);
	else
		add_audit(&table, audit);
	print_table(&table);
	for (struct section *at = map_first(&table.sections); at; at = map_next(at))
		map_free(&at->rows);
	map_free(&table.sections);
}
