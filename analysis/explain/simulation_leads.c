/* From Oclgrind's reports to the source, and experiments that only Oclgrind can make. */
#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"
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

/* A header's path is that of its copy, which ends as the recorded one does. */
const struct text *report_text(const struct inquiry *inquiry, const struct report_site *site)
{
	const struct text *best = NULL;

	if (!site->file)
		return NULL;
	if (strcmp(site->file, "input.cl") == 0)
		return source_of_kernel(inquiry);
	for (size_t i = 0; i < inquiry->texts.count; i++) {
		const struct text *text = &inquiry->texts.items[i];

		if (text->name && strcmp(base_name(text->name), base_name(site->file)) == 0 &&
		    (!best ||
		     common_ending(text->name, site->file) > common_ending(best->name, site->file)))
			best = text;
	}
	return best;
}

struct place report_place(struct inquiry *inquiry, const struct report_site *site)
{
	return source_place(inquiry, report_text(inquiry, site), site->line);
}

bool report_group(const struct simulation *simulation, const struct report_site *site,
		  uint64_t group[3])
{
	const char *at = site->group ? site->group + strlen("Group") : "";
	uint64_t place = 0, stride = 1, id;

	/* The groups of a part run in one stack. */
	for (size_t d = 0; d < 3; stride *= range_groups_along(&simulation->part, d++)) {
		if (!*at++ || !number_scan(&at, &id))
			return false;
		place += id * (simulation_is_whole(simulation) ? stride : 1);
	}
	for (size_t d = 0; d < 3; d++) {
		uint64_t running = range_groups_along(&simulation->part, d);

		group[d] = schedule_group(&simulation->whole, &simulation->part, simulation->focus,
					  d, place % running);
		place /= running;
	}
	return true;
}

bool report_is_atomic(const struct report_site *site)
{
	return site->instruction && strstr(site->instruction, "call ") &&
	       strstr(site->instruction, "atom");
}

struct reordering reorder_simulated(struct inquiry *inquiry, const struct variation *variation)
{
	enum schedule boldest = schedule_boldest(inquiry, &inquiry_simulation(inquiry)->whole);
	struct reordering reordering = {.device = "Oclgrind"};

	if (!boldest) {
		reordering.obstacle = "its work-groups are not all of one size";
		return reordering;
	}

	struct simulation usual = simulate_plainly(inquiry, variation, SCHEDULE_USUAL);
	reordering.obstacle = usual.obstacle;
	for (enum schedule at = boldest;
	     at > SCHEDULE_USUAL && !reordering.obstacle && !reordering.difference; at--) {
		struct simulation other = simulate_plainly(inquiry, variation, at);

		reordering.obstacle = other.obstacle;
		reordering.difference = inquiry_difference(inquiry, usual.outputs, other.outputs);
	}
	return reordering;
}

/* With the buffer cut to one byte, Oclgrind reports every use of it. */
static struct simulation simulate_uses(struct inquiry *inquiry, uint64_t access)
{
	const struct command *command = &inquiry->specimen.command;
	struct arena *arena = &inquiry->scratch;
	struct bytes *inputs = must(arena_alloc(arena, command->access_count, sizeof *inputs));
	struct argument *arguments = must(
		arena_copy(arena, command->arguments, command->argument_count * sizeof *arguments));

	inputs[access] = (struct bytes){"", 1};
	for (size_t i = 0; i < command->argument_count; i++) {
		if (!arguments[i].memory || arguments[i].access != access)
			continue;
		if (arguments[i].kind == ARG_IMAGE)
			return (struct simulation){0};
		arguments[i].offset = 0;
		arguments[i].size = 1;
	}
	return simulate_plainly(inquiry,
				&(struct variation){.inputs = inputs, .arguments = arguments}, 0);
}

struct place simulate_atomic(struct inquiry *inquiry, uint64_t access)
{
	struct simulation cut = simulate_uses(inquiry, access);

	for (size_t i = 0; i < cut.reports.count; i++)
		if (report_is_atomic(cut.reports.items[i].sites))
			return report_place(inquiry, cut.reports.items[i].sites);
	return (struct place){0};
}

/* An image cannot be cut so that each use strays. */
static struct place find_image_call(struct inquiry *inquiry, uint64_t access, enum report_kind kind)
{
	const struct command *command = &inquiry->specimen.command;
	struct place place = {0};

	for (size_t i = 0; i < command->argument_count && !place.line; i++)
		if (command->arguments[i].kind == ARG_IMAGE &&
		    command->arguments[i].access == access)
			place = source_find_call(
				inquiry, kind == REPORT_BAD_READ ? "read_image" : "write_image",
				inquiry->signature->parameters[i].name);
	return place;
}

struct place simulate_access(struct inquiry *inquiry, uint64_t access, enum report_kind kind,
			     uint64_t from, uint64_t to)
{
	struct simulation cut = simulate_uses(inquiry, access);
	const struct report *best = simulation_find(&cut, kind, kind);

	for (size_t i = cut.reports.count; i--;) {
		const struct report *report = &cut.reports.items[i];

		if (report->kind == kind && (uint64_t)report->offset >= from &&
		    (uint64_t)report->offset < to)
			best = report;
	}
	return best ? report_place(inquiry, best->sites) : find_image_call(inquiry, access, kind);
}
