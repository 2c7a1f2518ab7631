/* Uses Oclgrind's reports to find the lines that access a buffer. */
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/source_search.h"

/* With the buffer cut to one byte, Oclgrind reports every use of it as a bad access. */
static struct oclgrind_run report_every_use(const struct launch_analysis *analysis, uint64_t access)
{
	const struct command *command = &analysis->launch->command;
	struct arena *arena = analysis->scratch;
	struct bytes *inputs = must(arena_alloc(arena, command->access_count, sizeof *inputs));
	struct argument *arguments = must(
		arena_copy(arena, command->arguments, command->argument_count * sizeof *arguments));

	inputs[access] = (struct bytes){"", 1};
	for (size_t i = 0; i < command->argument_count; i++) {
		if (!arguments[i].memory || arguments[i].access != access)
			continue;
		if (arguments[i].kind == ARG_IMAGE)
			return (struct oclgrind_run){0};
		arguments[i].offset = 0;
		arguments[i].size = 1;
	}
	return oclgrind_rerun_unchecked(
		analysis, &(struct variation){.inputs = inputs, .arguments = arguments}, 0);
}

struct source_location oclgrind_locate_atomic(const struct launch_analysis *analysis,
					      uint64_t access)
{
	struct oclgrind_run truncated = report_every_use(analysis, access);

	for (size_t i = 0; i < truncated.reports.count; i++)
		if (oclgrind_entity_is_atomic(truncated.reports.items[i].entities))
			return truncated.reports.items[i].entities->location;
	return (struct source_location){0};
}

/* An image cannot be truncated like that, so the source is searched for a call instead. */
static struct source_location find_image_call(const struct launch_analysis *analysis,
					      uint64_t access, enum oclgrind_report_kind kind)
{
	const struct command *command = &analysis->launch->command;
	struct source_location location = {0};

	for (size_t i = 0; i < command->argument_count && !location.line; i++)
		if (command->arguments[i].kind == ARG_IMAGE &&
		    command->arguments[i].access == access)
			location = source_find_call(
				analysis, kind == REPORT_BAD_READ ? "read_image" : "write_image",
				analysis->signature->parameters[i].name);
	return location;
}

struct source_location oclgrind_locate_access(const struct launch_analysis *analysis,
					      uint64_t access, enum oclgrind_report_kind kind,
					      uint64_t from, uint64_t to)
{
	struct oclgrind_run truncated = report_every_use(analysis, access);
	const struct oclgrind_report *best = oclgrind_find_report(&truncated, kind, kind);

	for (size_t i = truncated.reports.count; i--;) {
		const struct oclgrind_report *report = &truncated.reports.items[i];

		if (report->kind == kind && (uint64_t)report->offset >= from &&
		    (uint64_t)report->offset < to)
			best = report;
	}
	return best ? best->entities->location : find_image_call(analysis, access, kind);
}
