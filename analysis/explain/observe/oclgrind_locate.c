/*
 * Maps Oclgrind's reports to source lines and work-groups, and uses the reports to find the lines
 * that access a buffer.
 */
#include "analysis/explain/observe/oclgrind.h"
#include "analysis/explain/observe/source_search.h"
#include "lib/base/number.h"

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
const struct program_text *oclgrind_entity_text(const struct launch_analysis *analysis,
						const struct oclgrind_entity *entity)
{
	const struct program_text *best = NULL;

	if (!entity->file)
		return NULL;
	if (strcmp(entity->file, "input.cl") == 0)
		return source_of_kernel(analysis);
	for (size_t i = 0; i < analysis->texts.count; i++) {
		const struct program_text *text = &analysis->texts.items[i];

		if (text->name && strcmp(base_name(text->name), base_name(entity->file)) == 0 &&
		    (!best || common_ending(text->name, entity->file) >
				      common_ending(best->name, entity->file)))
			best = text;
	}
	return best;
}

struct source_location oclgrind_entity_location(const struct launch_analysis *analysis,
						const struct oclgrind_entity *entity)
{
	return source_line_location(analysis, oclgrind_entity_text(analysis, entity), entity->line);
}

bool oclgrind_entity_group(const struct oclgrind_run *oclgrind,
			   const struct oclgrind_entity *entity, uint64_t group[3])
{
	const char *at = entity->group ? entity->group + strlen("Group") : "";
	uint64_t linear = 0, stride = 1, id;

	/* The groups of a sample are stacked along one dimension, so their ids simply add up. */
	for (size_t d = 0; d < 3; d++) {
		/* Each number follows one character: "(1,0,0)". */
		if (!*at++ || !number_scan(&at, &id))
			return false;
		linear += oclgrind_ran_all_groups(oclgrind) ? id * stride : id;
		stride *= ndrange_groups_along(&oclgrind->part, d);
	}
	for (size_t d = 0; d < 3; d++) {
		uint64_t running = ndrange_groups_along(&oclgrind->part, d);

		group[d] = id_remap_group(&oclgrind->whole, &oclgrind->part, oclgrind->focus, d,
					  linear % running);
		linear /= running;
	}
	return true;
}

bool oclgrind_entity_is_atomic(const struct oclgrind_entity *entity)
{
	return entity->instruction && strstr(entity->instruction, "call ") &&
	       strstr(entity->instruction, "atom");
}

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
			return oclgrind_entity_location(analysis,
							truncated.reports.items[i].entities);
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
	return best ? oclgrind_entity_location(analysis, best->entities)
		    : find_image_call(analysis, access, kind);
}
