/*
 * Finds the lines that access a buffer. With the buffer cut to one byte, Oclgrind or the checked
 * build reports every use of it as a bad access.
 */
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/operations/checked_launch.h"
#include "analysis/explain/observe/source_search.h"

/* The variation has no inputs if the access is an image, which cannot be cut. */
static struct variation cut_buffer(const struct launch_analysis *analysis, uint64_t access)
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
			return (struct variation){0};
		arguments[i].offset = 0;
		arguments[i].size = 1;
	}
	return (struct variation){.inputs = inputs, .arguments = arguments};
}

static struct oclgrind_run report_every_use(const struct launch_analysis *analysis, uint64_t access)
{
	struct variation cut = cut_buffer(analysis, access);

	return cut.inputs ? oclgrind_rerun_unchecked(analysis, &cut, 0) : (struct oclgrind_run){0};
}

/* The first access that may reach the bytes from `from` to `to`; else the first of all. */
static struct source_location locate_by_checks(const struct launch_analysis *analysis,
					       uint64_t access, bool writes, uint64_t from,
					       uint64_t to)
{
	SCOPED_ARENA(arena);
	struct variation cut = cut_buffer(analysis, access);
	const struct checked_launch *checked =
		cut.inputs ? analysis_checked_launch(analysis) : NULL;
	const struct check *best = NULL;

	if (!checked || checked->reason)
		return (struct source_location){0};

	struct checked_settings settings = {
		.inputs = cut.inputs,
		.arguments = cut.arguments,
		.limit_ns = time_limit_after(checked->run.execution.duration_ns)};
	struct checked_run run = checked_build_run(checked->build, &settings, &arena);
	for (size_t i = 0; i < run.violation_count; i++) {
		const struct violation *violation = &run.violations[i];
		const struct check *check = violation->check;
		int index = violation->object.argument;

		if (check->kind != CHECK_BOUNDS || !(writes ? check->writes : check->reads) ||
		    index < 0 || !cut.arguments[index].memory ||
		    cut.arguments[index].access != access)
			continue;

		bool reaches = violation->lowest_offset < (int64_t)to &&
			       violation->highest_offset + (int64_t)violation->size > (int64_t)from;
		if (!best || reaches)
			best = check;
		if (reaches)
			break;
	}
	if (!best)
		return (struct source_location){0};
	return code_node_location(checked->build->code, best->node, analysis->result_arena);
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
	if (best)
		return best->entities->location;

	struct source_location call = find_image_call(analysis, access, kind);
	return call.line ? call
			 : locate_by_checks(analysis, access, kind == REPORT_BAD_WRITE, from, to);
}
