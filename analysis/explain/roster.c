#include "analysis/explain/roster.h"

#include <stdlib.h>

#include "lib/base/must.h"
#include "lib/program/sources.h"

/* Each round through a light capture costs a replay of it, so there must be few. */
#define LIGHT_GROWTH 32

struct taking {
	struct roster *roster;
	struct reader *reader;
	const struct selection *selection;
	struct error *err;
};

static struct digest key_of(const struct kernel *kernel, const struct build *build)
{
	struct bytes code = build_source(build);
	const char *options = build->requested ? build->requested : "";
	uint64_t origin[] = {build->device, code.size ? 0 : build->id};
	struct digest parts[] = {digest_of(kernel->name, strlen(kernel->name)),
				 digest_of(code.size ? code.data : "", code.size),
				 digest_of(options, strlen(options)),
				 digest_of(origin, sizeof origin)};

	return digest_of(parts, sizeof parts);
}

static int meet(struct taking *taking, uint64_t id)
{
	struct roster *roster = taking->roster;
	const struct kernel *kernel = reader_kernel(taking->reader, id, taking->err);
	const struct build *build =
		kernel ? reader_build(taking->reader, kernel->build, taking->err) : NULL;
	struct roster_entry **entry = MAP_GET(&roster->kernels, id, struct roster_entry *);

	if (!build)
		return -1;
	if (!selection_has_kernel(taking->selection, kernel->name))
		return 0;

	struct digest key = key_of(kernel, build);
	*entry = MAP_GET(&roster->entries, key, struct roster_entry);
	if (!(*entry)->name)
		**entry = (struct roster_entry){kernel->name, .index = roster->count++};
	return 0;
}

static int enlist(void *context, const struct launch_entry *launch)
{
	struct taking *taking = context;

	if (!selection_has_launch(taking->selection, launch->number))
		return 0;
	if (!MAP_FIND(&taking->roster->kernels, launch->kernel) && meet(taking, launch->kernel) < 0)
		return -1;

	struct roster_entry *entry =
		*MAP_GET(&taking->roster->kernels, launch->kernel, struct roster_entry *);
	if (entry)
		*APPEND(&taking->roster->entries.arena, entry->launches, entry->count) =
			launch->number;
	return 0;
}

int roster_take(struct roster *roster, struct reader *reader, const struct selection *selection,
		struct error *err)
{
	struct taking taking = {roster, reader, selection, .err = err};

	*roster = (struct roster){.growth = reader_run(reader)->mode == MODE_LIGHT ? LIGHT_GROWTH
										   : 1};
	return reader_scan_launches(reader, enlist, &taking, err);
}

void roster_free(struct roster *roster)
{
	free(roster->round);
	map_free(&roster->entries);
	map_free(&roster->kernels);
	map_free(&roster->met);
}

/* Counting with the bits reversed halves the gaps again and again. */
static size_t next_index(size_t count, size_t *turn)
{
	unsigned bits = 0;

	while (((size_t)1 << bits) < count)
		bits++;
	for (;;) {
		size_t own = (*turn)++, index = 0;

		if (own < 2)
			return own ? count - 1 : 0;
		for (unsigned bit = 0; bit < bits; bit++)
			index |= ((own - 1) >> bit & 1) << (bits - 1 - bit);
		if (index < count - 1)
			return index;
	}
}

static int by_launch(const void *a, const void *b)
{
	uint64_t first = ((const struct roster_turn *)a)->launch,
		 second = ((const struct roster_turn *)b)->launch;

	return (first > second) - (first < second);
}

static size_t share_of(const struct roster *roster, const struct roster_entry *entry)
{
	return MIN(roster->batch, entry->count - entry->lined_up);
}

static void line_up(struct roster *roster)
{
	size_t size = 0;

	roster->batch = roster->batch ? MIN(roster->batch * roster->growth, UINT32_MAX) : 1;
	for (const struct roster_entry *at = map_first(&roster->entries); at; at = map_next(at))
		size += share_of(roster, at);
	roster->round = must(reallocarray(roster->round, size + 1, sizeof *roster->round));
	roster->round_size = roster->position = 0;
	for (struct roster_entry *at = map_first(&roster->entries); at; at = map_next(at))
		for (size_t left = share_of(roster, at); left; left--, at->lined_up++)
			roster->round[roster->round_size++] = (struct roster_turn){
				at->launches[next_index(at->count, &at->turn)], at};
	qsort(roster->round, roster->round_size, sizeof *roster->round, by_launch);
}

const struct roster_turn *roster_next(struct roster *roster)
{
	for (;;) {
		if (roster->position == roster->round_size)
			line_up(roster);
		if (!roster->round_size)
			return NULL;

		const struct roster_turn *turn = &roster->round[roster->position++];
		if (!MAP_FIND(&roster->met, turn->launch))
			return turn;
	}
}

void roster_tick_off(struct roster *roster, uint64_t launch)
{
	roster->met_count += MAP_MARK(&roster->met, launch);
}

const struct roster_entry *roster_awaits(const struct roster *roster, const struct launch *launch)
{
	uint64_t number = (uint64_t)launch->number;
	struct roster_entry *const *entry = MAP_FIND(&roster->kernels, launch->kernel);

	return entry && !MAP_FIND(&roster->met, number) ? *entry : NULL;
}
