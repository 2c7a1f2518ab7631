#include "replay/runner/survey.h"

#include <inttypes.h>

struct scan {
	struct survey *survey;
	struct reader *reader;
	const struct selection *selection;
	struct error *err;
};

static int count_launch(void *context, const struct launch_entry *entry)
{
	struct scan *scan = context;
	struct survey *survey = scan->survey;
	const struct kernel *kernel = reader_kernel(scan->reader, entry->kernel, scan->err);
	const struct build *build =
		kernel ? reader_build(scan->reader, kernel->build, scan->err) : NULL;

	if (!build)
		return -1;

	struct surveyed_build *seen = MAP_GET(&survey->builds, build->id, struct surveyed_build);
	if (!seen->build)
		*seen = (struct surveyed_build){build->id, build, .first_omitted = UINT64_MAX};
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
	const struct surveyed_build *seen = MAP_FIND(&survey->builds, build);

	return !seen || MIN(survey->first_gap, seen->first_omitted) < number;
}

void survey_omit_none_from(struct survey *survey, uint64_t number)
{
	for (struct surveyed_build *at = map_first(&survey->builds); at; at = map_next(at))
		if (at->first_omitted >= number)
			at->first_omitted = UINT64_MAX;
}

void survey_free(struct survey *survey)
{
	map_free(&survey->builds);
}
