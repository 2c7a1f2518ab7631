/*
 * One quick pass over a capture's index of launches, so that a mistaken selection or a damaged
 * capture is reported before anything runs.
 */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

/* A build whose kernels were launched. */
struct surveyed_build {
	uint64_t id;
	const struct build *build;
	/* The kernel of its first selected launch; NULL if none is selected. */
	const struct kernel *selected;
	/* The number of its first launch that is not selected; UINT64_MAX if all are. */
	uint64_t first_omitted;
};

struct survey {
	uint64_t launches, selected;
	/* The lowest launch number that the capture has no record of. */
	uint64_t first_gap;
	uint64_t first_selected, last_launch;
	/* Of struct surveyed_build, by id. */
	struct map builds;
};

/* Fails if no launch is selected. survey_free() must follow in any case. */
int survey_launches(struct survey *survey, struct reader *reader, const struct selection *selection,
		    struct error *err);

/* Whether a launch of the build may have come before launch `number` without being selected. */
bool survey_omits_earlier(const struct survey *survey, uint64_t build, uint64_t number);
/* Tells the survey that every launch from `number` on will run, selected or not. */
void survey_omit_none_from(struct survey *survey, uint64_t number);
void survey_free(struct survey *survey);
