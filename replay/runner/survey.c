#include "replay/runner/survey.h"

#include <inttypes.h>

struct scan {
	struct survey *survey;
	struct reader *reader;
	const struct selection *selection;
	struct error *err;
};

static struct surveyed_build *find_build(const struct survey *survey, uint64_t id)
{
	struct surveyed_build *found;

	HASH_FIND(hh, survey->builds, &id, sizeof id, found);
	return found;
}

static int count_launch(void *context, const struct launch_entry *entry)
{
	struct scan *scan = context;
	struct survey *survey = scan->survey;
	const struct kernel *kernel = reader_kernel(scan->reader, entry->kernel, scan->err);
	const struct build *build =
		kernel ? reader_build(scan->reader, kernel->build, scan->err) : NULL;

	if (!build)
		return -1;

	struct surveyed_build *seen = find_build(survey, build->id);
	if (!seen) {
		seen = must(arena_alloc(&survey->arena, 1, sizeof *seen));
		*seen = (struct surveyed_build){build->id, build, .first_omitted = UINT64_MAX};
		HASH_ADD(hh, survey->builds, id, sizeof seen->id, seen);
	}
	survey->launches++;
	survey->last_launch = MAX(survey->last_launch, entry->number);
	if (entry->number == survey->first_gap)
		survey->first_gap++;
	if (selection_has_launch(scan->selection, entry->number) &&
	    selection_has_kernel(scan->selection, kernel->name)) {
		if (!survey->selected)
			survey->first_selected = entry->number;
		survey->selected++;
		if (!seen->selected)
			seen->selected = kernel;
	} else {
		seen->first_omitted = MIN(seen->first_omitted, entry->number);
	}
	return 0;
}

int survey_launches(struct survey *survey, struct reader *reader, const struct selection *selection,
		    struct error *err)
{
	const char *path = reader_path(reader);
	const struct run *run = reader_run(reader);

	*survey = (struct survey){0};
	if (reader_scan_launches(reader, count_launch,
				 &(struct scan){survey, reader, selection, err}, err) < 0)
		return -1;
	if (survey->launches < run->launch_count)
		return fail(err, "%s is damaged: %" PRIu64 " of its launches are missing", path,
			    run->launch_count - survey->launches);
	if (!survey->launches)
		return fail(err, "%s holds no launch, so there is nothing to replay%s", path,
			    run->state == RUN_SEALED ? "" : "; it is incomplete");
	if (!survey->selected)
		return fail(err, "the selection matches no launch of the %" PRIu64 " in %s",
			    survey->launches, path);
	return 0;
}

bool survey_omits_earlier(const struct survey *survey, uint64_t build, uint64_t number)
{
	const struct surveyed_build *seen = find_build(survey, build);

	return !seen || MIN(survey->first_gap, seen->first_omitted) < number;
}

void survey_omit_none_from(struct survey *survey, uint64_t number)
{
	for (struct surveyed_build *at = survey->builds; at; at = at->hh.next)
		if (at->first_omitted >= number)
			at->first_omitted = UINT64_MAX;
}

void survey_free(struct survey *survey)
{
	HASH_CLEAR(hh, survey->builds);
	arena_free(&survey->arena);
}
