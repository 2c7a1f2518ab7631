/* Oclgrind's log: each report is a line at the margin, and indented lines with its details. */
#include <stdlib.h>

#include "analysis/explain/simulation.h"
#include "lib/base/number.h"

/* An address is the number of an allocation, and below that this many bits of offset. */
#define OFFSET_BITS 48
#define PRIVATE_OFFSET_BITS 32

/* The first match counts. */
static const struct {
	const char *words;
	enum report_kind kind;
} titles[] = {
	{"Invalid read of size", REPORT_BAD_READ},
	{"Invalid write of size", REPORT_BAD_WRITE},
	{"exceeds static array size", REPORT_BAD_INDEX},
	{"Read-write data race", REPORT_READ_WRITE_RACE},
	{"Write-write data race", REPORT_WRITE_WRITE_RACE},
	{"Work-group divergence detected", REPORT_DIVERGENCE},
	{"Uninitialized value written", REPORT_UNSET_STORED},
	{"Uninitialized address", REPORT_UNSET_DECIDES},
	{"depends on uninitialized", REPORT_UNSET_DECIDES},
	{"uninitialized index", REPORT_UNSET_DECIDES},
	{"FATAL ERROR", REPORT_FATAL},
	{"not aligned", REPORT_OTHER},
	{"Unaligned address", REPORT_OTHER},
	{"Invalid wait event", REPORT_OTHER},
	{"without waiting for events", REPORT_OTHER},
};

static const char *const spaces[] = {"global", "local", "private", "constant"};

static bool read_title(char *line, struct report *report)
{
	char *address = strstr(line, " address 0x");
	size_t i = 0;

	while (i < COUNT_OF(titles) && !strstr(line, titles[i].words))
		i++;
	if (i == COUNT_OF(titles))
		return false;
	*report = (struct report){titles[i].kind, line, .space = ""};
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

/* Returns whether the line ends the site. */
static bool read_detail(char *line, struct report_site *site)
{
	const char *group = strstr(line, " Group("), *rest = line + strlen("\tAt line ");
	char *file = strstr(line, ") of ");

	if (strncmp(line, "\t  ", 3) == 0 && !site->instruction && site->group)
		site->instruction = line + 3;
	else if (group && !site->group)
		site->group = group + 1;
	else if (strncmp(line, "\tAt line ", strlen("\tAt line ")) == 0 && file) {
		number_scan(&rest, &site->line);
		line[strlen(line) - 1] = '\0';
		site->file = file + strlen(") of ");
		return true;
	}
	return strstr(line, "Debugging information not available");
}

struct reports reports_parse(char *log, struct arena *arena)
{
	struct reports reports = {0};
	struct report report, *open = NULL;
	size_t site = 0;

	for (char *line; (line = strsep(&log, "\n"));) {
		if (*line == '\t') {
			if (open && site < COUNT_OF(open->sites))
				site += read_detail(line, &open->sites[site]);
		} else if (read_title(line, &report)) {
			open = APPEND(arena, reports.items, reports.count);
			*open = report;
			site = 0;
		} else if (*line && open && open->kind == REPORT_FATAL) {
			open->title = line;
			open = NULL;
		}
	}
	return reports;
}
