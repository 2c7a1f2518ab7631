/* Loads the devices, derives the sides from the user's options, and opens the runner. */
#include "analysis/explain/observe/explainer.h"

#include <stdlib.h>

#include "analysis/explain/observe/upstream.h"
#include "lib/base/clock.h"
#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "replay/sequence/injection.h"

const char *device_title(const struct device *device)
{
	if (device_is_from(device, PLATFORM_POCL))
		return "PoCL";
	return device->type == CL_DEVICE_TYPE_GPU ? device->name : device->platform;
}

const struct target *find_same_target(const struct catalog *catalog, const struct target *target)
{
	for (size_t i = 0; i < catalog->count; i++)
		if (strcmp(catalog->targets[i].path, target->path) == 0 &&
		    catalog->targets[i].position == target->position)
			return &catalog->targets[i];
	return NULL;
}

int catalogs_load(struct catalog *selectable, struct catalog *all, const char *icd,
		  struct arena *arena, struct error *err)
{
	if (catalog_load(selectable, icd, arena, err) < 0)
		return -1;
	*all = *selectable;
	if (!icd)
		return 0;
	if (catalog_load(all, NULL, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < selectable->count; i++) {
		struct target target = selectable->targets[i];

		if (find_same_target(all, &target))
			continue;
		target.index = all->count;
		*APPEND(arena, all->targets, all->count) = target;
	}
	return 0;
}

/*
 * --icd restricts only the other side. The recording device and third opinions may be on any
 * driver.
 */
static int load_catalogs(struct explainer *explainer, struct error *err)
{
	const char *icd = explainer->settings.side->icd;

	if (explainer->settings.catalog)
		explainer->selectable = explainer->catalog = *explainer->settings.catalog;
	else if (catalogs_load(&explainer->selectable, &explainer->catalog, icd,
			       &explainer->explanation->arena, err) < 0)
		return -1;
	catalog_allow_substitute(&explainer->selectable, reader_run(explainer->reader));
	if (!icd)
		explainer->catalog = explainer->selectable;
	return 0;
}

static void find_oclgrind(struct explainer *explainer)
{
	for (size_t i = 0; i < explainer->catalog.count && !explainer->oclgrind_target; i++) {
		struct target target = explainer->catalog.targets[i];

		if (!device_is_from(&target.device, PLATFORM_OCLGRIND))
			continue;
		target.device.local_memory = OCLGRIND_LOCAL_MEMORY;
		target.device.max_allocation = OCLGRIND_GLOBAL_MEMORY;
		explainer->oclgrind_target =
			must(arena_copy(&explainer->explanation->arena, &target, sizeof target));
	}
}

const struct target *explainer_recorded_target(const struct explainer *explainer,
					       const struct device *recorded)
{
	return catalog_recorded(&explainer->catalog, recorded);
}

const struct target *explainer_other_target(const struct explainer *explainer,
					    const struct device *recorded, struct error *err)
{
	const char *wanted = explainer->settings.side->device;
	const struct target *target =
		wanted ? catalog_find(&explainer->selectable, wanted, err)
		       : catalog_default(&explainer->selectable, recorded, err);

	return target ? find_same_target(&explainer->catalog, target) : NULL;
}

static int choose_devices(struct explainer *explainer, struct error *err)
{
	struct explanation *explanation = explainer->explanation;

	for (const struct surveyed_build *at = map_first(&explainer->survey.builds); at;
	     at = map_next(at)) {
		if (!at->selected)
			continue;

		const struct device *recorded =
			reader_device(explainer->reader, at->build->device, err);
		const struct target *other =
			recorded ? explainer_other_target(explainer, recorded, err) : NULL;
		if (!other)
			return -1;
		if (explanation->recorded)
			continue;
		explanation->recorded = recorded;
		explanation->other = &other->device;
		explanation->has_recorded_device = explainer_recorded_target(explainer, recorded);
	}
	return 0;
}

void forget_flag_variables(void)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		if (!variable->flag)
			unsetenv(variable->name);
		else if (getenv(variable->name))
			must_succeed(setenv(variable->name, "0", true) == 0);
}

/*
 * Moves the flags that a driver would take from the environment to the other side. Left in the
 * environment, they would reach every experiment's build.
 */
static void move_environment_flags(struct explainer *explainer)
{
	struct arena *arena = &explainer->explanation->arena;
	struct flags added = {0};

	side_trim_variables(&explainer->as_given);
	must_succeed(
		flags_parse(&added, must(flags_join(&explainer->as_given.added, arena)), arena));
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *flags = flag_variable_options_for(
			variable, explainer->explanation->other, getenv(variable->name));

		if (flags)
			notes_add(&explainer->explanation->notes, "%s adds %s on the other side",
				  variable->name, flags);
		must_succeed(flags_parse(&added, flags, arena));
	}
	forget_flag_variables();
	explainer->as_given.added = added;
}

static int prepare_sides(struct explainer *explainer, struct error *err)
{
	const struct side *given = explainer->settings.side;

	explainer->as_given = *given;
	if (side_undo_injection(&explainer->as_given, explainer->reader, &explainer->survey,
				&explainer->selectable))
		notes_add(&explainer->explanation->notes, INJECTION_UNDONE);
	move_environment_flags(explainer);
	explainer->as_recorded = explainer->recorded =
		(struct side){.timeout_ns = given->timeout_ns};
	explainer->other = explainer->as_given;
	explainer->recorded.prefers_source = explainer->other.prefers_source = true;
	explainer->without_flag_changes = explainer->unoptimised = explainer->recorded;
	must_succeed(flags_parse(&explainer->unoptimised.added, OPT_DISABLE,
				 &explainer->explanation->arena));
	explainer->without_flag_changes.edits = given->edits;
	explainer->without_flag_changes.edit_count = given->edit_count;
	memcpy(explainer->without_flag_changes.local, given->local, sizeof given->local);

	const struct side *edited[] = {&explainer->as_given, &explainer->other,
				       &explainer->without_flag_changes};
	for (size_t i = 0; i < COUNT_OF(edited); i++)
		if (runner_add_side(explainer->runner, edited[i], &explainer->survey, err) < 0)
			return -1;
	return 0;
}

/* If the driver refused every launch, the failed calls are all that there is to explain. */
static bool has_only_failures(struct reader *reader)
{
	struct failed_calls calls = reader_failed_calls(reader);

	for (size_t i = 0; i < calls.count && !reader_run(reader)->launch_count; i++)
		if (may_have_lost_work(calls.items[i].recovery))
			return true;
	return false;
}

/* What feeds a launch may be only transfers and failed calls. */
static bool has_launches(const struct explainer *explainer)
{
	const struct upstream *upstream = explainer->settings.upstream;

	return upstream ? upstream->unselected_count > 0 : !has_only_failures(explainer->reader);
}

static int survey_capture(struct explainer *explainer, struct error *err)
{
	struct explanation *explanation = explainer->explanation;
	uint64_t device = 0;

	if (has_launches(explainer) ||
	    reader_next_id(explainer->reader, RECORD_DEVICE, &device, err) <= 0) {
		if (survey_launches(&explainer->survey, explainer->reader,
				    explainer->settings.selection, err) < 0)
			return -1;
		return choose_devices(explainer, err);
	}
	explanation->recorded = explanation->other = reader_device(explainer->reader, device, err);
	if (!explanation->recorded)
		return -1;
	explanation->has_recorded_device =
		explainer_recorded_target(explainer, explanation->recorded);
	return 0;
}

int explainer_open(struct explainer *explainer, struct error *err)
{
	explainer->began_ns = clock_ns();
	input_restorer_open(&explainer->restorer, explainer->reader, &explainer->catalog,
			    explainer->settings.side->device);
	if (load_catalogs(explainer, err) < 0 || survey_capture(explainer, err) < 0)
		return -1;
	find_oclgrind(explainer);
	explainer->runner = runner_open(explainer->reader, &explainer->catalog,
					explainer->settings.compare_options);
	runner_set_cutoff(explainer->runner, explainer->began_ns + explainer->settings.budget_ns);
	return prepare_sides(explainer, err);
}

void explainer_close(struct explainer *explainer)
{
	printf_cache_free(&explainer->printf_cache);
	runner_close(explainer->runner);
	input_restorer_close(&explainer->restorer);
	order_free(&explainer->order);
	survey_free(&explainer->survey);
}

void explainer_set_deadline(struct explainer *explainer, double part)
{
	runner_set_deadline(explainer->runner,
			    explainer->began_ns +
				    (uint64_t)(part * (double)explainer->settings.budget_ns));
}

void explainer_set_deadline_from_now(struct explainer *explainer, double part)
{
	runner_set_deadline(explainer->runner,
			    clock_ns() + (uint64_t)(part * (double)explainer->settings.budget_ns));
}

bool explainer_can_continue(const struct explainer *explainer)
{
	return runner_time_left(explainer->runner) && !runner_error(explainer->runner);
}

void explainer_show_progress(const struct explainer *explainer, const char *kernel,
			     const char *activity)
{
	char text[128];

	snprintf(text, sizeof text, "%s%s%s", kernel ? kernel : "", kernel ? ": " : "", activity);
	explainer->settings.progress(text, explainer->done, explainer->total);
}

struct first_search {
	struct reader *reader;
	uint64_t build, number;
};

static int stop_at_build(void *context, const struct launch_entry *entry)
{
	struct first_search *search = context;
	struct error ignored;
	const struct kernel *kernel = reader_kernel(search->reader, entry->kernel, &ignored);

	search->number = entry->number;
	return !kernel || kernel->build == search->build;
}

bool explainer_is_first_of_build(const struct explainer *explainer, const struct command *launch)
{
	struct error ignored;
	const struct kernel *kernel =
		reader_kernel(explainer->reader, launch->launch.kernel, &ignored);
	struct first_search search = {explainer->reader, .build = kernel ? kernel->build : 0};

	return reader_scan_launches(explainer->reader, stop_at_build, &search, &ignored) > 0 &&
	       search.number == (uint64_t)launch->launch.number &&
	       search.number < explainer->survey.first_gap;
}

bool explainer_read_launch(struct explainer *explainer, uint64_t number, struct command *command,
			   struct arena *arena)
{
	struct error err;
	int found = reader_next_launch(explainer->reader, number, command, arena, &err);

	if (found > 0 && (uint64_t)command->launch.number == number)
		return true;
	if (found >= 0)
		error_set(&err, "%s is damaged: its index of launches is incomplete",
			  reader_path(explainer->reader));
	runner_fail(explainer->runner, &err);
	return false;
}
