/*
 * Turns Oclgrind's log into typed reports, and drops or marks those that are its own artefacts. A
 * report is one unindented line, followed by indented lines about one or two entities.
 */
#include <stdlib.h>

#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/oclgrind/oclgrind_private.h"
#include "analysis/explain/observe/source_search.h"
#include "lib/base/number.h"

/*
 * An address has an allocation's number in its high bits, and a signed offset in this many low
 * bits.
 */
#define OFFSET_BITS 48
#define PRIVATE_OFFSET_BITS 32

/* In these tables the first match counts. */
static const struct {
	const char *words;
	enum oclgrind_report_kind kind;
} titles[] = {
	{"Invalid read of size", REPORT_BAD_READ},
	{"Invalid write of size", REPORT_BAD_WRITE},
	{"exceeds static array size", REPORT_BAD_INDEX},
	{"Read-write data race", REPORT_READ_WRITE_RACE},
	{"Write-write data race", REPORT_WRITE_WRITE_RACE},
	{"Work-group divergence detected", REPORT_DIVERGENCE},
	{"without waiting for events", REPORT_UNAWAITED_COPY},
	{"Uninitialized value written", REPORT_UNINIT_STORED},
	{"Uninitialized address", REPORT_UNINIT_DECIDES},
	{"depends on uninitialized", REPORT_UNINIT_DECIDES},
	{"uninitialized index", REPORT_UNINIT_DECIDES},
	{"not aligned", REPORT_MISALIGNED},
	{"Unaligned address", REPORT_MISALIGNED},
	{"Invalid write to read-only", REPORT_READ_ONLY_WRITE},
	{"Invalid wait event", REPORT_INVALID_EVENT},
	{"FATAL ERROR", REPORT_FATAL},
};

static const struct {
	const char *words[2];
	enum oclgrind_instruction instruction;
} instructions[] = {
	{{"= load ", ""}, INSTRUCTION_LOAD},
	{{"call ", "vload"}, INSTRUCTION_LOAD},
	{{"  store float ", ""}, INSTRUCTION_FLOAT_STORE},
	{{"  store double ", ""}, INSTRUCTION_FLOAT_STORE},
	{{"  store ", ""}, INSTRUCTION_STORE},
	{{"call ", "vstore"}, INSTRUCTION_STORE},
	{{"call ", "xchg"}, INSTRUCTION_EXCHANGE},
	{{"call ", "atom"}, INSTRUCTION_ATOMIC},
	{{"call ", "write_image"}, INSTRUCTION_IMAGE_WRITE},
	{{"call ", "barrier"}, INSTRUCTION_BARRIER},
};

static const char *const spaces[REPORTED_SPACES] = {
	[REPORTED_GLOBAL] = "global",
	[REPORTED_LOCAL] = "local",
	[REPORTED_PRIVATE] = "private",
	[REPORTED_CONSTANT] = "constant",
};

struct known_place {
	const char *text;
	struct source_location location;
};

struct log_reader {
	const struct launch_analysis *analysis;
	struct oclgrind_run *run;
	/* Thousands of reports name the same few lines. */
	struct known_place *places;
	size_t place_count;
};

/* What follows `label` in the line, or NULL. */
static const char *after(const char *line, const char *label)
{
	const char *found = strstr(line, label);

	return found ? found + strlen(label) : NULL;
}

static void read_number(const char *line, const char *label, uint64_t *number)
{
	const char *at = after(line, label);

	if (at)
		number_scan(&at, number);
}

/* Each number follows one character: "(1,0,0)". `at` may be NULL. */
static bool read_ids(const char *at, uint64_t ids[3])
{
	for (size_t d = 0; d < 3; d++)
		if (!at || !*at++ || !number_scan(&at, &ids[d]))
			return false;
	return true;
}

static bool read_title(const char *line, struct oclgrind_report *report)
{
	const char *address = after(line, " address 0x");
	size_t i = 0;

	while (i < COUNT_OF(titles) && !strstr(line, titles[i].words))
		i++;
	if (i == COUNT_OF(titles))
		return false;
	*report = (struct oclgrind_report){.kind = titles[i].kind};
	for (enum oclgrind_space space = REPORTED_GLOBAL; space < REPORTED_SPACES; space++)
		if (strstr(line, spaces[space]))
			report->space = space;
	read_number(line, " of size ", &report->size);
	if (address) {
		int above = 64 -
			    (report->space == REPORTED_PRIVATE ? PRIVATE_OFFSET_BITS : OFFSET_BITS);

		report->offset = (int64_t)(strtoull(address, NULL, 16) << above) >> above;
	}
	return true;
}

static enum oclgrind_instruction read_instruction(const char *line)
{
	for (size_t i = 0; i < COUNT_OF(instructions); i++)
		if (strstr(line, instructions[i].words[0]) &&
		    strstr(line, instructions[i].words[1]))
			return instructions[i].instruction;
	return INSTRUCTION_OTHER;
}

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static size_t common_ending(const char *a, const char *b)
{
	size_t left = strlen(a), right = strlen(b), length = 0;

	while (length < MIN(left, right) && a[left - 1 - length] == b[right - 1 - length])
		length++;
	return length;
}

/* Oclgrind names the temporary copy of a header, whose path ends like the recorded path. */
static const struct program_text *text_named(const struct launch_analysis *analysis,
					     const char *file)
{
	const struct program_text *best = NULL;

	if (strcmp(file, "input.cl") == 0)
		return source_of_kernel(analysis);
	for (size_t i = 0; i < analysis->texts.count; i++) {
		const struct program_text *text = &analysis->texts.items[i];

		if (text->name && strcmp(base_name(text->name), base_name(file)) == 0 &&
		    (!best || common_ending(text->name, file) > common_ending(best->name, file)))
			best = text;
	}
	return best;
}

/* "At line 12 (column 9) of input.cl" */
static struct source_location read_place(struct log_reader *reader, const char *line)
{
	const struct launch_analysis *analysis = reader->analysis;
	uint64_t number = 0;

	for (size_t i = 0; i < reader->place_count; i++)
		if (strcmp(reader->places[i].text, line) == 0)
			return reader->places[i].location;
	read_number(line, "At line ", &number);

	struct source_location location =
		source_line_location(analysis, text_named(analysis, after(line, ") of ")), number);
	*APPEND(analysis->scratch, reader->places, reader->place_count) =
		(struct known_place){line, location};
	return location;
}

/* Turns the ids of a group in the part that ran into those in the whole launch. */
static void place_group(const struct oclgrind_run *run, uint64_t group[3])
{
	uint64_t linear = 0;

	if (oclgrind_ran_all_groups(run))
		return;
	/* The groups of a sample are stacked along one dimension, so their ids simply add up. */
	for (size_t d = 0; d < 3; d++)
		linear += group[d];
	for (size_t d = 0; d < 3; d++) {
		uint64_t running = ndrange_groups_along(&run->part, d);

		group[d] = id_remap_group(&run->whole, &run->part, run->focus, d, linear % running);
		linear /= running;
	}
}

/* Returns whether the line is the entity's last. */
static bool read_detail(struct log_reader *reader, char *line, struct oclgrind_report *report,
			struct oclgrind_entity *entity)
{
	if (strncmp(line, "\tAt line ", strlen("\tAt line ")) == 0 && strstr(line, ") of ")) {
		line[strlen(line) - 1] = '\0';
		entity->location = read_place(reader, line);
		return true;
	}
	/* The instruction follows the ids. Before them comes the last entity's line of source. */
	if (strncmp(line, "\t  ", 3) == 0) {
		if (entity->has_group && !entity->instruction)
			entity->instruction = read_instruction(line);
		return false;
	}
	if (read_ids(after(line, " Group"), entity->group) ||
	    read_ids(after(line, "\tWork-group: "), entity->group)) {
		entity->has_group = true;
		place_group(reader->run, entity->group);
	}
	read_ids(after(line, " Local"), entity->local_id);
	read_number(line, "\tOnly ", &report->arrived);
	read_number(line, " out of ", &report->expected);
	return strstr(line, "Debugging information not available");
}

static uint64_t linear_id(const struct oclgrind_run *run, const struct oclgrind_entity *entity)
{
	const uint64_t *id = entity->local_id, *size = run->whole.local;

	return id[0] + size[0] * (id[1] + size[1] * id[2]);
}

static void describe_race(const struct oclgrind_run *run, struct oclgrind_report *race)
{
	struct oclgrind_entity first = race->entities[0], second = race->entities[1];
	uint64_t a = linear_id(run, &first), b = linear_id(run, &second);

	if (second.instruction == INSTRUCTION_LOAD || oclgrind_entity_is_atomic(&first)) {
		race->entities[0] = second;
		race->entities[1] = first;
	}
	race->is_within_group = first.has_group && second.has_group &&
				memcmp(first.group, second.group, sizeof first.group) == 0;
	if (race->is_within_group)
		race->item_distance = MAX(a, b) - MIN(a, b);
	if (race->entities[0].instruction == INSTRUCTION_LOAD &&
	    race->entities[1].instruction == INSTRUCTION_EXCHANGE)
		race->kind = REPORT_READ_BEFORE_EXCHANGE;
}

static bool is_about_uninit(const struct oclgrind_report *report)
{
	return report->kind == REPORT_UNINIT_STORED || report->kind == REPORT_UNINIT_DECIDES;
}

/*
 * To Oclgrind, what a bad read returns is uninitialised. So is what an asynchronous copy brings,
 * and in some executions what is read from an image.
 */
static void sift_uninit_reports(const struct launch_analysis *analysis, struct oclgrind_run *run)
{
	if (!oclgrind_find_report(run, REPORT_UNINIT_STORED, REPORT_UNINIT_DECIDES))
		return;

	bool has_bad_read = oclgrind_find_report(run, REPORT_BAD_READ, REPORT_BAD_READ);
	bool is_misled = kernel_may_use(analysis, USES_IMAGES | USES_ASYNC_COPIES);
	size_t kept = 0;

	for (size_t i = 0; i < run->reports.count; i++) {
		struct oclgrind_report report = run->reports.items[i];

		report.may_be_artefact = is_about_uninit(&report) && is_misled;
		if (!is_about_uninit(&report) || !has_bad_read)
			run->reports.items[kept++] = report;
	}
	run->reports.count = kept;
}

const char *oclgrind_read_log(const struct launch_analysis *analysis, struct oclgrind_run *run,
			      char *log)
{
	struct log_reader reader = {analysis, .run = run};
	struct oclgrind_report report, *open = NULL;
	const char *fatal = NULL;
	size_t entity = 0;

	run->reports = (struct oclgrind_reports){0};
	run->is_log_full = log && strstr(log, "suppressing further errors");
	for (char *line; (line = strsep(&log, "\n"));) {
		if (*line == '\t') {
			if (open && entity < COUNT_OF(open->entities) &&
			    read_detail(&reader, line, open, &open->entities[entity]))
				entity++;
		} else if (read_title(line, &report)) {
			open = APPEND(analysis->scratch, run->reports.items, run->reports.count);
			*open = report;
			entity = 0;
			if (report.kind == REPORT_FATAL)
				fatal = line;
		} else if (*line && open && open->kind == REPORT_FATAL) {
			fatal = line;
			open = NULL;
		}
	}
	for (size_t i = 0; i < run->reports.count; i++)
		if (report_is_race(&run->reports.items[i]))
			describe_race(run, &run->reports.items[i]);
	sift_uninit_reports(analysis, run);
	return fatal;
}
