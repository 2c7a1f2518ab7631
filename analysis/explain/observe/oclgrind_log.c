/* Parses Oclgrind's log. A report is one unindented line, followed by indented lines of details. */
#include <stdlib.h>

#include "analysis/explain/observe/oclgrind.h"
#include "lib/base/number.h"

/*
 * An address has an allocation's number in its high bits, and a signed offset in this many low
 * bits.
 */
#define OFFSET_BITS 48
#define PRIVATE_OFFSET_BITS 32

/* The first match counts. */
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
	{"Uninitialized value written", REPORT_UNINIT_STORED},
	{"Uninitialized address", REPORT_UNINIT_DECIDES},
	{"depends on uninitialized", REPORT_UNINIT_DECIDES},
	{"uninitialized index", REPORT_UNINIT_DECIDES},
	{"FATAL ERROR", REPORT_FATAL},
	{"not aligned", REPORT_OTHER},
	{"Unaligned address", REPORT_OTHER},
	{"Invalid wait event", REPORT_OTHER},
	{"without waiting for events", REPORT_OTHER},
};

static const char *const spaces[] = {"global", "local", "private", "constant"};

static bool parse_title(char *line, struct oclgrind_report *report)
{
	char *address = strstr(line, " address 0x");
	size_t i = 0;

	while (i < COUNT_OF(titles) && !strstr(line, titles[i].words))
		i++;
	if (i == COUNT_OF(titles))
		return false;
	*report = (struct oclgrind_report){titles[i].kind, line, .space = ""};
	for (size_t space = 0; space < COUNT_OF(spaces); space++)
		if (strstr(line, spaces[space]))
			report->space = spaces[space];
	if (address) {
		uint64_t bits = strtoull(address + strlen(" address "), NULL, 16);
		int above =
			64 - (strcmp(report->space, "private") ? OFFSET_BITS : PRIVATE_OFFSET_BITS);

		report->offset = (int64_t)(bits << above) >> above;
		*address = '\0';
	}
	return true;
}

/* Returns whether the line is the entity's last. */
static bool parse_detail(char *line, struct oclgrind_entity *entity)
{
	const char *group = strstr(line, " Group("), *rest = line + strlen("\tAt line ");
	char *file = strstr(line, ") of ");

	if (strncmp(line, "\t  ", 3) == 0 && !entity->instruction && entity->group)
		entity->instruction = line + 3;
	else if (group && !entity->group)
		entity->group = group + 1;
	else if (strncmp(line, "\tAt line ", strlen("\tAt line ")) == 0 && file) {
		number_scan(&rest, &entity->line);
		line[strlen(line) - 1] = '\0';
		entity->file = file + strlen(") of ");
		return true;
	}
	return strstr(line, "Debugging information not available");
}

struct oclgrind_reports oclgrind_parse_log(char *log, struct arena *arena)
{
	struct oclgrind_reports reports = {0};
	struct oclgrind_report report, *open = NULL;
	size_t entity = 0;

	for (char *line; (line = strsep(&log, "\n"));) {
		if (*line == '\t') {
			if (open && entity < COUNT_OF(open->entities) &&
			    parse_detail(line, &open->entities[entity]))
				entity++;
		} else if (parse_title(line, &report)) {
			open = APPEND(arena, reports.items, reports.count);
			*open = report;
			entity = 0;
		} else if (*line && open && open->kind == REPORT_FATAL) {
			open->title = line;
			open = NULL;
		}
	}
	return reports;
}
