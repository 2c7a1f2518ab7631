#include "replay/sequence/chain/light.h"

#include <inttypes.h>

#include "replay/sequence/replayer_private.h"

/* A race may give the recorded result at a later try, or else shows itself by varying. */
#define TRIES 4

static bool is_same_target(const struct target *a, const struct target *b)
{
	return a->position == b->position && strcmp(a->path, b->path) == 0;
}

/*
 * Returns 1 if the catalog has the recording's platform for every build, else 0, or -1. Sets
 * *is_shared if those are the devices that the replay uses.
 */
static int find_recording_devices(struct replayer *replayer, const struct catalog *catalog,
				  bool *is_shared, struct error *err)
{
	*is_shared = true;
	for (const struct surveyed_build *at = replayer->survey.builds; at; at = at->hh.next) {
		const struct device *recorded =
			reader_device(replayer->reader, at->build->device, err);
		struct error ignored;

		if (!recorded)
			return -1;

		const struct target *near = catalog_default(catalog, recorded, &ignored);
		const struct target *used = replayer_target(replayer, at->build, &ignored);
		if (!near || strcmp(near->device.platform, recorded->platform) != 0) {
			*is_shared = true;
			return 0;
		}
		*is_shared &= used && is_same_target(near, used);
	}
	return 1;
}

struct light *light_open(struct replayer *replayer, struct error *err)
{
	static const struct selection everything;
	const struct replay_settings *own = &replayer->settings;
	const struct catalog *catalog = own->installed ? own->installed : own->catalog;
	bool is_shared;
	int found = find_recording_devices(replayer, catalog, &is_shared, err);

	if (found < 0)
		return NULL;

	struct light *light = must(calloc(1, sizeof *light));
	struct replay_settings settings = {found ? catalog : own->catalog, &light->side,
					   &everything, .judge = NULL};
	light->course = replayer->course;
	light->side.device = found ? NULL : own->side->device;
	light->is_own_reference = is_shared && !side_changes_launches(own->side);
	light->reference = replayer_open_bare(replayer->reader, &settings);
	if (replayer_survey(light->reference, err) == 0)
		return light;
	light_close(light);
	return NULL;
}

void light_close(struct light *light)
{
	if (!light)
		return;
	replayer_close(light->reference);
	arena_free(&light->trial_arena);
	arena_free(&light->arena);
	free(light);
}

static bool ran_as_recorded(const struct launch_result *run)
{
	return device_is_same(run->recorded, &run->target->device);
}

static const char *describe_trouble(const struct launch_result *run, bool varies,
				    struct arena *arena)
{
	if (!run->outputs)
		return must(arena_printf(arena, "it %s: %s",
					 run->verdict == VERDICT_FAILED ? "failed" : "was skipped",
					 run->reason));
	if (varies)
		return "it is not deterministic";
	if (!ran_as_recorded(run))
		return "it gives other results here, and the recording device is absent";
	return run->command.doubt ? run->command.doubt
				  : "it is not deterministic, or a driver setting has changed";
}

/* Runs the launch in hand on the reference, until that gives the recorded results. */
static int regenerate(struct light *light, struct error *err)
{
	struct digest first = {0};
	bool varies = false;

	light->is_tried = true;
	if (course_lacks_inputs(light->course, light->launch))
		return 0;
	for (unsigned tries = 1;; tries++) {
		struct launch_result run = {*light->launch, .kernel = light->kernel};

		if (replayer_run(light->reference, &run, NULL, &light->trial_arena, err) < 0)
			return -1;
		if (run.outputs) {
			struct digest digest =
				sources_digest(run.outputs, run.command.access_count);

			course_learn(light->course, light->launch, run.outputs);
			first = tries == 1 ? digest : first;
			varies |= !digest_equal(first, digest);
		}
		if (course_has_outputs(light->course, light->launch))
			return 0;
		light->trouble = describe_trouble(&run, varies, &light->trial_arena);
		if (!run.outputs || !ran_as_recorded(&run) || tries == TRIES)
			return 0;

		int has_state = replayer_has_state(light->reference, &run, err);
		if (has_state)
			return MIN(has_state, 0);
	}
}

int light_begin(struct light *light, const struct command *launch, const struct kernel *kernel,
		struct error *err)
{
	arena_free(&light->trial_arena);
	light->launch = launch;
	light->kernel = kernel;
	light->is_tried = false;
	light->trouble = NULL;
	return light->is_own_reference ? 0 : regenerate(light, err);
}

int light_learn(struct light *light, const struct launch_result *result, struct error *err)
{
	course_learn(light->course, light->launch, result->outputs);
	if (light->is_tried || !ran_as_recorded(result) ||
	    course_has_outputs(light->course, light->launch))
		return 0;
	return regenerate(light, err);
}

const char *light_end(struct light *light, struct launch_result *result, struct notes *notes)
{
	result->lost = course_lacks_inputs(light->course, light->launch);
	if (result->lost || course_has_outputs(light->course, light->launch))
		return result->lost;

	const char *trouble = light->trouble ? light->trouble
					     : describe_trouble(result, false, &light->trial_arena);
	int64_t number = light->launch->launch.number;
	result->lost = must(arena_strdup(&light->arena, trouble));
	if (!light->has_lost_any)
		notes_add(notes, "the results of launch %" PRId64 " cannot be regenerated: %s",
			  number, trouble);
	light->has_lost_any = true;
	return must(arena_printf(&light->arena,
				 "its inputs need launch %" PRId64
				 " (%s), which cannot be regenerated: %s",
				 number, light->kernel->name, trouble));
}
