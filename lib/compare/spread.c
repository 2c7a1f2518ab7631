#include "lib/compare/spread.h"

#include <math.h>

#include "lib/base/must.h"

/* The width is taken from the first run, so two runs can be this many times as far apart. */
#define REACH 2

const char *const standing_names[STANDINGS] = {"unknown", "same", "within", "beyond"};

struct argument_spread {
	/* The most that a run is from the first, and the least that one is from the recording. */
	double width, distance;
	/* In how many runs it differs from the recording. */
	uint64_t differing_runs;
	bool varies, is_unmeasured;
};

const struct byte_source *sampling_keep(struct sampling *sampling,
					const struct byte_source *outputs)
{
	const struct command *launch = sampling->launch;
	struct byte_source *copies =
		must(arena_alloc(sampling->arena, launch->access_count, sizeof *copies));

	for (size_t i = 0; i < launch->access_count; i++) {
		copies[i].content = outputs[i].content;
		if (content_equal(&outputs[i].content, &launch->accesses[i].before))
			copies[i].reader = types_reader(sampling->types);
		else
			copies[i].data = must(arena_copy(sampling->arena, outputs[i].data,
							 outputs[i].content.size));
	}
	return copies;
}

static bool is_new(struct sampling *sampling, const struct byte_source *outputs)
{
	struct digest digest = sources_digest(outputs, sampling->launch->access_count);

	return MAP_MARK(&sampling->seen, digest);
}

static double extent(const struct magnitude *magnitude)
{
	return magnitude->new_nan || magnitude->new_inf || magnitude->lost ? INFINITY
									   : magnitude->max_abs;
}

static int add_variation(struct sampling *sampling, const struct byte_source *outputs,
			 struct error *err)
{
	SCOPED_ARENA(arena);
	struct spread *spread = &sampling->spread;
	struct judgement judgement;

	if (judge_runs(sampling->judge, sampling->types, sampling->launch, sampling->first, outputs,
		       &judgement, &arena, err) < 0)
		return -1;
	spread->results += judgement.verdict != VERDICT_IDENTICAL;
	for (size_t i = 0; i < judgement.count; i++) {
		struct magnitude own = magnitude_of(&judgement.differences[i]);
		struct argument_spread *argument = &sampling->arguments[own.argument + 1];

		argument->varies |= own.differs;
		argument->width = MAX(argument->width, extent(&own));
		if (magnitude_exceeds(&own, &spread->width))
			spread->width = own;
	}
	return 0;
}

static void add_distance(struct sampling *sampling, const struct judgement *judgement)
{
	struct magnitude worst = magnitude_of_worst(judgement);

	if (!sampling->spread.runs || magnitude_exceeds(&sampling->spread.distance, &worst))
		sampling->spread.distance = worst;
	sampling->any_differs |= worst.differs;
	for (size_t i = 0; i < judgement->count; i++) {
		struct magnitude own = magnitude_of(&judgement->differences[i]);
		struct argument_spread *argument = &sampling->arguments[own.argument + 1];

		if (!own.differs)
			continue;
		argument->distance = argument->differing_runs++
					     ? MIN(argument->distance, extent(&own))
					     : extent(&own);
		argument->is_unmeasured |= !own.is_measured;
	}
}

int sampling_add(struct sampling *sampling, const struct byte_source *outputs,
		 const struct judgement *judgement, struct error *err)
{
	bool is_first = !sampling->first;

	if (is_first) {
		sampling->first = sampling_keep(sampling, outputs);
		sampling->arguments =
			must(arena_alloc(sampling->arena, sampling->launch->argument_count + 1,
					 sizeof *sampling->arguments));
		sampling->spread.results = 1;
	}
	add_distance(sampling, judgement);
	sampling->spread.runs++;
	return is_new(sampling, outputs) && !is_first ? add_variation(sampling, outputs, err) : 0;
}

static enum standing find_standing(const struct sampling *sampling)
{
	enum standing standing = sampling->any_differs ? STANDING_WITHIN : STANDING_SAME;

	for (size_t i = 0; i <= sampling->launch->argument_count; i++) {
		const struct argument_spread *argument = &sampling->arguments[i];

		if (argument->differing_runs < sampling->spread.runs)
			continue;
		if (!argument->varies || argument->distance > REACH * argument->width)
			return STANDING_BEYOND;
		if (argument->is_unmeasured)
			standing = STANDING_UNKNOWN;
	}
	return standing;
}

struct spread sampling_end(struct sampling *sampling)
{
	map_free(&sampling->seen);
	if (sampling->spread.runs)
		sampling->spread.standing = find_standing(sampling);
	return sampling->spread;
}
