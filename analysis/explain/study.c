#include "analysis/explain/study.h"

#include <stdlib.h>

#include "lib/base/clock.h"
#include "lib/base/opencl.h"
#include "lib/program/drivers.h"
#include "replay/sequence/injection.h"

const char *device_title(const struct device *device)
{
	if (device_is_from(device, PLATFORM_POCL))
		return "PoCL";
	return device->type == CL_DEVICE_TYPE_GPU ? device->name : device->platform;
}

static const struct target *find_twin(const struct catalog *catalog, const struct target *target)
{
	for (size_t i = 0; i < catalog->count; i++)
		if (strcmp(catalog->targets[i].path, target->path) == 0 &&
		    catalog->targets[i].position == target->position)
			return &catalog->targets[i];
	return NULL;
}

/* --icd chooses the other side; the recording device and the witnesses may be any. */
static int load_catalogs(struct study *study, struct error *err)
{
	struct arena *arena = &study->explanation->arena;
	struct catalog *all = &study->catalog;
	const char *icd = study->settings.side->icd;

	if (catalog_load(&study->offered, icd, arena, err) < 0)
		return -1;
	catalog_allow_stand_in(&study->offered, reader_run(study->reader));
	*all = study->offered;
	if (!icd)
		return 0;
	if (catalog_load(all, NULL, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < study->offered.count; i++) {
		struct target target = study->offered.targets[i];

		if (find_twin(all, &target))
			continue;
		target.index = all->count;
		*APPEND(arena, all->targets, all->count) = target;
	}
	return 0;
}

static void find_simulator(struct study *study)
{
	for (size_t i = 0; i < study->catalog.count && !study->simulator; i++) {
		struct target target = study->catalog.targets[i];

		if (!device_is_from(&target.device, PLATFORM_OCLGRIND))
			continue;
		target.device.local_memory = SIMULATOR_LOCAL_MEMORY;
		target.device.max_allocation = SIMULATOR_GLOBAL_MEMORY;
		study->simulator =
			must(arena_copy(&study->explanation->arena, &target, sizeof target));
	}
}

const struct target *study_recorded_target(const struct study *study, const struct device *recorded)
{
	return catalog_recorded(&study->catalog, recorded);
}

const struct target *study_other_target(const struct study *study, const struct device *recorded,
					struct error *err)
{
	const char *wanted = study->settings.side->device;
	const struct target *target = wanted ? catalog_find(&study->offered, wanted, err)
					     : catalog_default(&study->offered, recorded, err);

	return target ? find_twin(&study->catalog, target) : NULL;
}

static int choose_devices(struct study *study, struct error *err)
{
	struct explanation *explanation = study->explanation;

	for (const struct surveyed_build *at = study->survey.builds; at; at = at->hh.next) {
		if (!at->selected)
			continue;

		const struct device *recorded =
			reader_device(study->reader, at->build->device, err);
		const struct target *other =
			recorded ? study_other_target(study, recorded, err) : NULL;
		if (!other)
			return -1;
		if (explanation->recorded)
			continue;
		explanation->recorded = recorded;
		explanation->other = &other->device;
		explanation->has_recorded_device = study_recorded_target(study, recorded);
	}
	return 0;
}

/*
 * Flags that a driver takes from this process's variables belong to the other side. Left there,
 * they would be in every experiment's build as well.
 */
static void take_flags_from_variables(struct study *study)
{
	struct arena *arena = &study->explanation->arena;
	struct flags added = {0};

	side_trim_variables(&study->as_given);
	must_succeed(flags_parse(&added, must(flags_join(&study->as_given.added, arena)), arena));
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *flags = flag_variable_adds(variable, study->explanation->other,
						       getenv(variable->name));

		if (flags)
			notes_add(&study->explanation->notes, "%s adds %s on the other side",
				  variable->name, flags);
		must_succeed(flags_parse(&added, flags, arena));
		if (!variable->flag)
			unsetenv(variable->name);
		else if (getenv(variable->name))
			must_succeed(setenv(variable->name, "0", true) == 0);
	}
	study->as_given.added = added;
}

static int prepare_sides(struct study *study, struct error *err)
{
	const struct side *given = study->settings.side;

	study->as_given = *given;
	if (side_undo_injection(&study->as_given, study->reader, &study->survey, &study->offered))
		notes_add(&study->explanation->notes, INJECTION_UNDONE);
	take_flags_from_variables(study);
	study->as_recorded = study->recorded = (struct side){.timeout_ns = given->timeout_ns};
	study->other = study->as_given;
	study->recorded.prefers_source = study->other.prefers_source = true;
	study->unflagged = study->unoptimised = study->recorded;
	must_succeed(
		flags_parse(&study->unoptimised.added, UNOPTIMISED, &study->explanation->arena));
	study->unflagged.edits = given->edits;
	study->unflagged.edit_count = given->edit_count;
	memcpy(study->unflagged.local, given->local, sizeof given->local);

	const struct side *edited[] = {&study->as_given, &study->other, &study->unflagged};
	for (size_t i = 0; i < COUNT_OF(edited); i++)
		if (lab_add_side(study->lab, edited[i], &study->survey, err) < 0)
			return -1;
	return 0;
}

int study_open(struct study *study, struct error *err)
{
	study->began_ns = clock_ns();
	supply_open(&study->supply, study->reader, &study->catalog, study->settings.side->device);
	if (survey_take(&study->survey, study->reader, study->settings.selection, err) < 0 ||
	    load_catalogs(study, err) < 0 || choose_devices(study, err) < 0)
		return -1;
	find_simulator(study);
	study->lab = lab_open(study->reader, &study->catalog, study->settings.judge);
	lab_set_cutoff(study->lab, study->began_ns + study->settings.budget_ns);
	return prepare_sides(study, err);
}

void study_close(struct study *study)
{
	lab_close(study->lab);
	supply_close(&study->supply);
	order_free(&study->order);
	survey_free(&study->survey);
}

void study_allow(struct study *study, double part)
{
	lab_set_deadline(study->lab,
			 study->began_ns + (uint64_t)(part * (double)study->settings.budget_ns));
}

void study_allow_more(struct study *study, double part)
{
	lab_set_deadline(study->lab,
			 clock_ns() + (uint64_t)(part * (double)study->settings.budget_ns));
}

bool study_can_go_on(const struct study *study)
{
	return lab_time_left(study->lab) && !lab_damage(study->lab);
}

void study_report(const struct study *study, const char *kernel, const char *activity)
{
	char text[128];

	snprintf(text, sizeof text, "%s%s%s", kernel ? kernel : "", kernel ? ": " : "", activity);
	study->settings.progress(text, study->done, study->total);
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

bool study_is_first_of_build(const struct study *study, const struct command *launch)
{
	struct error ignored;
	const struct kernel *kernel = reader_kernel(study->reader, launch->launch.kernel, &ignored);
	struct first_search search = {study->reader, .build = kernel ? kernel->build : 0};

	return reader_scan_launches(study->reader, stop_at_build, &search, &ignored) > 0 &&
	       search.number == (uint64_t)launch->launch.number &&
	       search.number < study->survey.first_gap;
}

bool study_read_launch(struct study *study, uint64_t number, struct command *command,
		       struct arena *arena)
{
	struct error err;
	int found = reader_next_launch(study->reader, number, command, arena, &err);

	if (found > 0 && (uint64_t)command->launch.number == number)
		return true;
	if (found >= 0)
		error_set(&err, "%s is damaged: its index of launches is incomplete",
			  reader_path(study->reader));
	lab_fail(study->lab, &err);
	return false;
}
