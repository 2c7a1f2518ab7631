/* Where a lab's runs take place, and who may run when. */
#include "replay/runner/lab/lab_private.h"

#include "lib/base/clock.h"
#include "lib/base/opencl.h"
#include "replay/runner/context.h"

/* One device's workers, for one run at a time. */
struct station {
	struct stage stage;
	/* Without and with profiling. */
	struct worker workers[2];
	bool is_taken;
	/* Whether a lane has it for the launch in hand, and which. */
	bool is_claimed;
	size_t lane;
};

void stations_open(struct lab *lab)
{
	size_t count = MOST_HANDS * lab->catalog->count;
	struct context_setting context = context_setting_read(lab->reader);

	lab->stations = must(arena_alloc(&lab->arena, count, sizeof *lab->stations));
	for (size_t i = 0; i < 2 * count; i++)
		lab->stations[i / 2].workers[i % 2] = (struct worker){
			&lab->catalog->targets[i / 2 / MOST_HANDS], &lab->stations[i / 2].stage,
			.profiling = i % 2, .baton = &lab->crew.baton,
			.initialized_memory = context.initialized_memory};
}

void stations_close(struct lab *lab)
{
	for (size_t i = 0; i < MOST_HANDS * lab->catalog->count; i++) {
		worker_stop(&lab->stations[i].workers[0]);
		worker_stop(&lab->stations[i].workers[1]);
		stage_free(&lab->stations[i].stage);
	}
}

/* 0 if it is claimed. There is one for each lane, so some other is not. */
static unsigned fitness(const struct station *station, const struct recipe *recipe)
{
	bool has_program = worker_has_program(&station->workers[0], recipe->key) ||
			   worker_has_program(&station->workers[1], recipe->key);

	return station->is_claimed ? 0 : 1U + has_program;
}

/*
 * All runs of a launch on one device are made in one process, since an experiment may look at what
 * the last run left there. An accelerator may admit no second process, so the lanes share its one.
 */
static struct station *claim_station(struct lab *lab, const struct run_order *order)
{
	const struct target *target = order->setup->target;
	struct station *first = &lab->stations[MOST_HANDS * target->index], *best = first;

	if (!(target->device.type & CL_DEVICE_TYPE_CPU))
		return first;
	for (struct station *at = first; at < first + MOST_HANDS; at++) {
		if (at->is_claimed && at->lane == crew_lane())
			return at;
		if (fitness(at, order->recipe) > fitness(best, order->recipe))
			best = at;
	}
	best->is_claimed = true;
	best->lane = crew_lane();
	return best;
}

void lab_move_on(struct lab *lab)
{
	for (size_t i = 0; i < MOST_HANDS * lab->catalog->count; i++)
		lab->stations[i].is_claimed &= lab->stations[i].lane != crew_lane();
}

static void take_station(struct lab *lab, struct station *station, bool is_timed)
{
	while (station->is_taken || lab->is_timing)
		crew_wait(&lab->crew);
	station->is_taken = true;
	lab->is_timing = is_timed;
	while (is_timed && lab->runs_under_way)
		crew_wait(&lab->crew);
	lab->runs_under_way++;
}

static void leave_station(struct lab *lab, struct station *station, bool is_timed)
{
	station->is_taken = false;
	lab->is_timing &= !is_timed;
	lab->runs_under_way--;
	crew_tell(&lab->crew);
}

static struct lab_result attempt(struct lab *lab, struct station *station, struct worker *worker,
				 const struct run_order *order, struct arena *arena)
{
	struct outcome outcome = {OUTCOME_TIMED_OUT, .reason = "the time was up"};
	const struct layout *layout = order->layout;
	bool was_built = false;

	if (lab_time_left(lab))
		outcome = builder_build(&lab->builder, worker, order->recipe, 0);
	if (outcome.kind == OUTCOME_DONE) {
		/* What has been built deserves a moment to run. */
		uint64_t left = MAX(lab_time_left(lab), NS_PER_S);

		was_built = true;
		layout_load(layout, &station->stage);
		outcome = worker_launch(worker, &layout->job, MIN(order->variation->limit_ns, left),
					arena);
	}

	struct lab_result result = {outcome.reason,  outcome.kind,
				    was_built,	     outcome.log,
				    outcome.printed, .duration_ns = outcome.duration_ns};
	result.stdout_text = outcome.stdout_text;
	if (outcome.kind == OUTCOME_DONE)
		layout_collect(layout, &station->stage, &result, arena);
	return result;
}

static struct lab_result run_at(struct lab *lab, struct station *station,
				const struct run_order *order, struct arena *arena)
{
	const struct setup *setup = order->setup;
	bool profiling = setup->side->preset == PRESET_PROFILER;
	struct worker own = {setup->target,
			     &station->stage,
			     profiling,
			     order->variation->variables,
			     .baton = &lab->crew.baton,
			     .initialized_memory = station->workers[0].initialized_memory};
	struct worker *worker = order->variation->is_isolated ? &own : &station->workers[profiling];
	bool may_be_damaged = worker->launches;
	struct error err;

	if (stage_reserve(&station->stage, order->layout->size, &err) < 0)
		return lab_refusal(
			must(arena_printf(arena, "it needs too much memory: %s", err.text)));
	worker->deadline_ns = lab->cutoff_ns;

	struct lab_result result = attempt(lab, station, worker, order, arena);
	if (result.kind == OUTCOME_CRASHED && may_be_damaged)
		result = attempt(lab, station, worker, order, arena);
	worker_stop(&own);
	return result;
}

struct lab_result stations_run(struct lab *lab, const struct run_order *order, struct arena *arena)
{
	bool is_timed = order->variation->is_timed;

	if (order->recipe->obstacle)
		return lab_refusal(order->recipe->obstacle);
	order->layout->job.program = order->recipe->key;

	struct station *station = claim_station(lab, order);
	take_station(lab, station, is_timed);

	struct lab_result result = run_at(lab, station, order, arena);
	leave_station(lab, station, is_timed);
	return result;
}
