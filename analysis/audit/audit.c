#include "analysis/audit/audit.h"

#include "analysis/audit/coverage.h"
#include "lib/driver/driver.h"
#include "lib/program/build_source.h"
#include "lib/program/driver_settings.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

const struct queue_property queue_properties[] = {
	{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out-of-order execution",
	 "commands may overtake one another, which breaks code that relies on their order",
	 "commands run in order, which hides missing waits"},
	{CL_QUEUE_PROFILING_ENABLE, "profiling",
	 "changes timing only, which matters if some transfer is unordered",
	 "queries for timings fail"},
	{0},
};

struct auditor {
	struct audit *audit;
	struct reader *reader;
	/*
	 * Gives a group's index for its key, for the id of any of its builds, or for a kernel name
	 * that it already has.
	 */
	struct map groups;
	struct arena *arena;
	struct error *err;
};

static const size_t *find_group(const struct auditor *auditor, struct digest key)
{
	return MAP_FIND(&auditor->groups, key);
}

static const size_t *set_group(struct auditor *auditor, struct digest key, size_t group)
{
	size_t *entry = MAP_GET(&auditor->groups, key, size_t);

	*entry = group;
	return entry;
}

static struct digest id_key(uint64_t id)
{
	return digest_of(&id, sizeof id);
}

/* Equal builds have equal keys. Links are equal only if their objects are in the same groups. */
static struct digest group_key(const struct auditor *auditor, const struct build *build,
			       const char *replaced_by)
{
	uint64_t kind[] = {build->step, build->form, build->device, (uint64_t)build->status};
	const char *texts[] = {build->requested, build->passed, build->reported, replaced_by};
	struct digest key = digest_of(kind, sizeof kind);

	digest_fold(&key, build->code.data, build->code.size);
	digest_fold(&key, build->swapped_code.data, build->swapped_code.size);
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		digest_fold_text(&key, texts[i]);
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];
		const size_t *object = input->role == INPUT_OBJECT
					       ? find_group(auditor, id_key(input->reference))
					       : NULL;

		if (input->role == INPUT_CONSTANT)
			digest_fold(&key, &input->reference, sizeof input->reference);
		if (object)
			digest_fold(&key, object, sizeof *object);
		else
			digest_fold(&key, input->data.data, input->data.size);
	}
	return key;
}

static struct modifier modifier_of(const struct auditor *auditor, enum detection_kind hook_kind,
				   const char *what)
{
	struct modifier modifier =
		modifier_in_process(&auditor->audit->run, hook_kind, what, auditor->arena);

	return modifier.name ? modifier : modifier_below(&auditor->audit->run, auditor->arena);
}

static int add_group(struct auditor *auditor, const struct build *build, const char *replaced_by)
{
	struct audit *audit = auditor->audit;
	const struct device *device = reader_device(auditor->reader, build->device, auditor->err);

	if (!device)
		return -1;

	struct audited_build *group = APPEND(auditor->arena, audit->builds, audit->build_count);
	*group = (struct audited_build){
		build,
		device,
		.flag_history = flag_history_of(&audit->run, device, build, auditor->arena),
		.replaced_by = replaced_by,
	};
	if (build->swapped_code.data && !replaced_by)
		group->source_diff = text_diff(build->code, build->swapped_code, auditor->arena);
	if (group->source_diff.first_line || replaced_by)
		group->source_by = modifier_of(auditor, DETECTED_SOURCE_HOOK, CHANGED_SOURCE);
	return 0;
}

static int add_build(struct auditor *auditor, uint64_t id)
{
	struct audit *audit = auditor->audit;
	const struct build *build = reader_build(auditor->reader, id, auditor->err);

	if (!build)
		return -1;

	const char *replaced_by =
		detection_for_id(&audit->run, DETECTED_REPLACED_SOURCE, build->program);
	struct digest key = group_key(auditor, build, replaced_by);
	const size_t *entry = find_group(auditor, key);
	if (!entry) {
		if (add_group(auditor, build, replaced_by) < 0)
			return -1;
		entry = set_group(auditor, key, audit->build_count - 1);
	}
	set_group(auditor, id_key(id), *entry);

	struct audited_build *group = &audit->builds[*entry];
	*APPEND(auditor->arena, group->ids, group->count) = id;
	audit->builds_in_all++;
	if (build_was_changed(group))
		audit->builds_changed++;
	if (build->form == FORM_BINARY && !build->origin)
		audit->opaque_binaries++;
	return 0;
}

static int add_kernel(struct auditor *auditor, uint64_t id)
{
	const struct kernel *kernel = reader_kernel(auditor->reader, id, auditor->err);

	if (!kernel)
		return -1;

	const size_t *entry = find_group(auditor, id_key(kernel->build));
	if (!entry)
		return 0;

	struct audited_build *group = &auditor->audit->builds[*entry];
	struct digest key = id_key(*entry);

	digest_fold_text(&key, kernel->name);
	if (!find_group(auditor, key)) {
		set_group(auditor, key, *entry);
		*APPEND(auditor->arena, group->kernels, group->kernel_count) = kernel->name;
	}
	return 0;
}

static struct queue_change *queue_change_for(struct auditor *auditor,
					     const struct queue_property *property, bool added)
{
	struct audit *audit = auditor->audit;

	for (size_t i = 0; i < audit->queue_change_count; i++)
		if (audit->queue_changes[i].property == property->name &&
		    audit->queue_changes[i].added == added)
			return &audit->queue_changes[i];

	struct queue_change *change =
		APPEND(auditor->arena, audit->queue_changes, audit->queue_change_count);
	*change = (struct queue_change){
		property->name, added ? property->if_added : property->if_removed, added,
		.by = modifier_of(auditor, DETECTED_QUEUE_HOOK, CHANGED_QUEUE)};
	return change;
}

static void add_queue_change(struct auditor *auditor, const struct queue_property *property,
			     const struct queue *queue)
{
	struct queue_change *change =
		queue_change_for(auditor, property, queue->properties & property->bit);

	*APPEND(auditor->arena, change->ids, change->count) = queue->id;
}

static int add_queue(struct auditor *auditor, uint64_t id)
{
	const struct queue *queue = reader_queue(auditor->reader, id, auditor->err);

	if (!queue)
		return -1;
	auditor->audit->queue_count++;
	auditor->audit->queue_properties |= queue->properties;
	for (const struct queue_property *property = queue_properties; property->name; property++)
		if ((queue->properties ^ queue->requested_properties) & property->bit)
			add_queue_change(auditor, property, queue);
	return 0;
}

static int add_device(struct auditor *auditor, uint64_t id)
{
	struct audit *audit = auditor->audit;
	const struct device *device = reader_device(auditor->reader, id, auditor->err);

	if (!device)
		return -1;
	*APPEND(auditor->arena, audit->devices, audit->device_count) = device;
	return 0;
}

static int add_each(struct auditor *auditor, enum record_kind kind,
		    int (*add)(struct auditor *auditor, uint64_t id))
{
	uint64_t id = 0;
	int found;

	while ((found = reader_next_id(auditor->reader, kind, &id, auditor->err)) > 0)
		if (add(auditor, id) < 0)
			return -1;
	return found;
}

static void add_settings(struct audit *audit, struct arena *arena)
{
	for (size_t i = 0; i < audit->run.variable_count; i++) {
		const struct variable *variable = &audit->run.variables[i];
		const char *meaning = NULL;

		for (size_t j = 0; variable->value && !meaning && j < audit->device_count; j++)
			meaning = driver_setting_meaning(&audit->run, audit->devices[j],
							 variable->name);
		if (meaning)
			*APPEND(arena, audit->settings, audit->setting_count) =
				(struct audited_setting){variable->name, variable->value, meaning};
	}
}

static int gather_audit(struct auditor *auditor, struct audit_options options)
{
	struct audit *audit = auditor->audit;

	if (add_each(auditor, RECORD_DEVICE, add_device) < 0)
		return -1;
	coverage_of_driver(audit, options, auditor->arena);
	if (add_each(auditor, RECORD_BUILD, add_build) < 0 ||
	    add_each(auditor, RECORD_KERNEL, add_kernel) < 0 ||
	    add_each(auditor, RECORD_QUEUE, add_queue) < 0)
		return -1;
	add_settings(audit, auditor->arena);
	coverage_of_process(audit, auditor->arena);
	return 0;
}

int audit_capture(struct audit *audit, struct reader *reader, struct audit_options options,
		  struct arena *arena, struct error *err)
{
	struct auditor auditor = {audit, reader, .arena = arena, .err = err};

	*audit = (struct audit){.path = reader_path(reader), .run = *reader_run(reader)};

	int status = gather_audit(&auditor, options);
	map_free(&auditor.groups);
	return status;
}

bool build_was_changed(const struct audited_build *build)
{
	return build->flag_history.injected.count || build->flag_history.removed.count ||
	       build->source_by.name;
}

bool audit_found_changes(const struct audit *audit)
{
	return audit->builds_changed || audit->queue_change_count;
}

bool audit_is_complete(const struct audit *audit)
{
	for (enum modifier_level level = 0; level < LEVEL_COUNT; level++)
		if (!audit->levels[level].observed)
			return false;
	return audit->builds_in_all && !audit->opaque_binaries &&
	       !run_incomplete_reason(&audit->run);
}
