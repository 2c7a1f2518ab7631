#include "lib/compare/spread.h"

#include <math.h>

#include "lib/util/util.h"

/* The width is measured from the first execution, so two others can be twice as far apart. */
#define WIDTH_FACTOR 2

const char *const spread_position_names[SPREAD_POSITIONS] = {"unknown", "same", "within", "beyond"};

struct argument_spread {
	/*
	 * The largest distance of an execution from the first, and the smallest from the recording.
	 */
	double width, distance;
	/* The executions in which the argument differs from the recording. */
	uint64_t differing_runs;
	bool varies, is_unmeasured;
};

const struct byte_source *spread_meter_copy_outputs(struct spread_meter *meter,
						    const struct byte_source *outputs)
{
	const struct command *launch = meter->launch;
	struct byte_source *copies =
		must(arena_alloc(meter->arena, launch->access_count, sizeof *copies));

	for (size_t i = 0; i < launch->access_count; i++) {
		copies[i].content = outputs[i].content;
		if (content_equal(&outputs[i].content, &launch->accesses[i].before))
			copies[i].reader = types_reader(meter->types);
		else
			copies[i].data = must(
				arena_copy(meter->arena, outputs[i].data, outputs[i].content.size));
	}
	return copies;
}

/* Remembers the outputs by their digest, and returns whether they are new. */
static bool mark_result(struct spread_meter *meter, const struct byte_source *outputs)
{
	struct digest digest = byte_sources_digest(outputs, meter->launch->access_count);

	return MAP_MARK(&meter->seen, digest);
}

static double absolute_error(const struct difference_stats *stats)
{
	return stats->new_nan || stats->new_inf || stats->lost ? INFINITY : stats->max_abs;
}

static int add_to_width(struct spread_meter *meter, const struct byte_source *outputs,
			struct error *err)
{
	SCOPED_ARENA(arena);
	struct spread *spread = &meter->spread;
	struct judgement judgement;

	if (launch_compare_executions(meter->options, meter->types, meter->launch, meter->first,
				      outputs, &judgement, &arena, err) < 0)
		return -1;
	if (judgement.verdict != VERDICT_IDENTICAL)
		spread->results++;
	for (size_t i = 0; i < judgement.count; i++) {
		struct difference_stats stats = difference_stats_of(&judgement.differences[i]);
		struct argument_spread *argument = &meter->arguments[stats.argument + 1];

		argument->varies |= stats.differs;
		argument->width = MAX(argument->width, absolute_error(&stats));
		if (difference_stats_exceed(&stats, &spread->width))
			spread->width = stats;
	}
	return 0;
}

static void add_to_distance(struct spread_meter *meter, const struct judgement *judgement)
{
	struct difference_stats worst = difference_stats_of_worst(judgement);

	if (!meter->spread.runs || difference_stats_exceed(&meter->spread.distance, &worst))
		meter->spread.distance = worst;
	meter->any_differs |= worst.differs;
	for (size_t i = 0; i < judgement->count; i++) {
		struct difference_stats stats = difference_stats_of(&judgement->differences[i]);
		struct argument_spread *argument = &meter->arguments[stats.argument + 1];

		if (!stats.differs)
			continue;
		if (!argument->differing_runs || absolute_error(&stats) < argument->distance)
			argument->distance = absolute_error(&stats);
		argument->differing_runs++;
		argument->is_unmeasured |= !stats.is_measured;
	}
}

int spread_meter_add(struct spread_meter *meter, const struct byte_source *outputs,
		     const struct judgement *judgement, struct error *err)
{
	bool is_first = !meter->first;

	if (is_first) {
		meter->first = spread_meter_copy_outputs(meter, outputs);
		meter->arguments = must(arena_alloc(meter->arena, meter->launch->argument_count + 1,
						    sizeof *meter->arguments));
		meter->spread.results = 1;
	}
	add_to_distance(meter, judgement);
	meter->spread.runs++;

	bool is_new = mark_result(meter, outputs);
	return is_new && !is_first ? add_to_width(meter, outputs, err) : 0;
}

static enum spread_position find_position(const struct spread_meter *meter)
{
	enum spread_position position = meter->any_differs ? SPREAD_WITHIN : SPREAD_SAME;

	for (size_t i = 0; i <= meter->launch->argument_count; i++) {
		const struct argument_spread *argument = &meter->arguments[i];

		if (argument->differing_runs < meter->spread.runs)
			continue;
		if (!argument->varies || argument->distance > WIDTH_FACTOR * argument->width)
			return SPREAD_BEYOND;
		if (argument->is_unmeasured)
			position = SPREAD_UNKNOWN;
	}
	return position;
}

struct spread spread_meter_finish(struct spread_meter *meter)
{
	map_free(&meter->seen);
	if (meter->spread.runs)
		meter->spread.position = find_position(meter);
	return meter->spread;
}
