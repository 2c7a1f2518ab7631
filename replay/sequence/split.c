#include "replay/sequence/split.h"

#include <assert.h>
#include <inttypes.h>

#include "replay/runner/compile/globals.h"
#include "replay/runner/kernel_probe.h"
#include "replay/sequence/lookahead.h"

struct surveyed_capture {
	struct portion portion;
	/* The capture's index on the command line. */
	size_t position;
	struct digest identity;
};

/* Tells one recorded process from another, without reading the capture's data. */
static struct digest identity_of(const struct run *run)
{
	const uint64_t numbers[] = {run->origin,  run->pid,	     (uint64_t)run->rank,
				    run->started, run->launch_count, run->command_count};
	struct digest identity = digest_of(numbers, sizeof numbers);

	digest_fold_text(&identity, run->host);
	digest_fold_text(&identity, run->command_line);
	return identity;
}

/* The survey does not verify checksums, so damage could hide a selected launch from it. */
static bool surely_selects_none(struct reader *reader, const struct selection *selection)
{
	struct lookahead lookahead = {reader, .selection = selection};
	struct upcoming_command *first;
	struct error ignored;
	int found = lookahead_take(&lookahead, &first, &ignored);

	lookahead_free(&lookahead);
	return found == 0;
}

static void survey_capture(struct surveyed_capture *entry, const struct selection *selection,
			   bool is_one_of_several)
{
	struct error ignored;
	struct survey survey;
	struct reader *reader = reader_open(entry->portion.path, &ignored);

	if (!reader)
		return;

	const struct run *run = reader_run(reader);
	entry->portion.rank = run->rank;
	entry->identity = identity_of(run);
	if (survey_launches(&survey, reader, selection, &ignored) == 0) {
		entry->portion.selected = survey.selected;
	} else {
		/*
		 * The survey fails if no launch is selected. That is no error in one capture of
		 * several, because not every process of a run launches the selected kernels.
		 */
		entry->portion.selects_nothing = is_one_of_several && !run_incomplete_reason(run) &&
						 surely_selects_none(reader, selection);
	}
	survey_free(&survey);
	reader_close(reader);
}

static int by_rank(const void *left, const void *right)
{
	const struct surveyed_capture *a = left, *b = right;

	if (a->portion.rank != b->portion.rank)
		return a->portion.rank < b->portion.rank ? -1 : 1;
	return a->position < b->position ? -1 : 1;
}

static bool may_have_globals(struct reader *reader, const struct selection *selection)
{
	struct types *types = types_open(reader, probe_list_kernels);
	struct error ignored;
	struct survey survey;
	bool found = survey_launches(&survey, reader, selection, &ignored) < 0;

	for (const struct surveyed_build *at = map_first(&survey.builds); at && !found;
	     at = map_next(at))
		found = at->selected && build_has_globals(types, at->build, &ignored) != 0;
	survey_free(&survey);
	types_close(types);
	return found;
}

static const char *why_not_to_cut(struct reader *reader, const struct split_settings *settings)
{
	if (settings->chain)
		return "a chain needs all earlier results";
	if (reader_run(reader)->mode == MODE_LIGHT)
		return "a light capture's data is regenerated from its start";
	if (may_have_globals(reader, settings->selection))
		return "program-scope variables need all earlier launches";
	return NULL;
}

/* Looks for the numbers of the first and the last launch that a portion takes. */
struct range_search {
	struct reader *reader;
	const struct selection *selection;
	const struct portion *portion;
	uint64_t seen;
	struct launch_range found;
};

static int extend_range(void *context, const struct launch_entry *entry)
{
	struct range_search *search = context;
	struct error ignored;
	const struct kernel *kernel = reader_kernel(search->reader, entry->kernel, &ignored);

	if (!kernel || !selection_has_launch(search->selection, entry->number) ||
	    !selection_has_kernel(search->selection, kernel->name))
		return 0;
	if (search->seen == search->portion->before)
		search->found.first = entry->number;
	search->found.last = entry->number;
	search->seen++;
	return search->seen == search->portion->before + search->portion->taken;
}

/* The launches that a portion takes, in the form of --launches: the selected ranges, clipped. */
static const char *list_launches(struct reader *reader, const struct selection *selection,
				 const struct portion *portion, struct arena *arena)
{
	struct range_search search = {reader, selection, .portion = portion};
	struct error ignored;
	const char *list = "";

	reader_scan_launches(reader, extend_range, &search, &ignored);
	for (size_t i = 0; i < MAX(selection->range_count, 1); i++) {
		struct launch_range range = selection->ranges ? selection->ranges[i] : search.found;

		range.first = MAX(range.first, search.found.first);
		range.last = MIN(range.last, search.found.last);
		if (range.first <= range.last)
			list = must(arena_printf(arena, "%s%s%" PRIu64 "-%" PRIu64, list,
						 *list ? "," : "", range.first, range.last));
	}
	return list;
}

/*
 * The first position, in a sequence of `length`, that goes to shard `index` or a later one. This is
 * length * index / count rounded up, computed without overflow.
 */
static uint64_t shard_start(uint64_t length, uint64_t index, uint64_t count)
{
	return length / count * index + (length % count * index + count - 1) / count;
}

/*
 * Fills in this shard's part of a capture, whose launches begin at position `start` of the
 * sequence.
 */
static void assign_portion(struct portion *portion, uint64_t start, uint64_t length,
			   const struct split_settings *settings, struct arena *arena)
{
	struct shard shard = settings->shard;
	uint64_t from = shard_start(length, shard.index, shard.count);
	uint64_t to = shard_start(length, shard.index + 1, shard.count);
	uint64_t end = start + portion->selected;
	bool is_last = shard.index + 1 == shard.count;
	bool has_first = start >= from && (start < to || is_last);
	bool is_cut = MAX(from, start) < MIN(to, end) && (from > start || to < end);
	struct error ignored;
	struct reader *reader = is_cut ? reader_open(portion->path, &ignored) : NULL;

	if (reader)
		portion->uncut_reason = why_not_to_cut(reader, settings);
	if (reader && !portion->uncut_reason) {
		portion->is_taken = true;
		portion->before = MAX(from, start) - start;
		portion->taken = MIN(to, end) - MAX(from, start);
		portion->launches = list_launches(reader, settings->selection, portion, arena);
	} else if (has_first && !portion->selects_nothing) {
		portion->is_taken = true;
		portion->taken = portion->selected;
	}
	reader_close(reader);
}

struct split split_captures(char *const *paths, size_t count, struct split_settings settings,
			    struct arena *arena)
{
	struct surveyed_capture *entries = must(arena_alloc(arena, count, sizeof *entries));
	struct split split = {must(arena_alloc(arena, count, sizeof *split.portions)), count,
			      .has_ranks = true};
	uint64_t start = 0;

	assert(settings.shard.index < settings.shard.count);
	for (size_t i = 0; i < count; i++) {
		entries[i] = (struct surveyed_capture){{paths[i], .rank = -1}, .position = i};
		survey_capture(&entries[i], settings.selection, count > 1);
		split.has_ranks &= entries[i].portion.rank >= 0;
		split.selected += entries[i].portion.selected;
	}
	if (split.has_ranks)
		qsort(entries, count, sizeof *entries, by_rank);
	for (size_t i = 0; i < count; i++) {
		struct portion *portion = &split.portions[i];

		*portion = entries[i].portion;
		digest_fold(&split.identity, &entries[i].identity, sizeof entries[i].identity);
		assign_portion(portion, start, split.selected, &settings, arena);
		start += portion->selected;
		split.taken += portion->taken;
	}
	return split;
}
