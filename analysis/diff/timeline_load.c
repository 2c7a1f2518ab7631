#include "analysis/diff/timeline_load.h"

#include <stdlib.h>

#include "analysis/diff/history.h"
#include "lib/driver/driver.h"
#include "lib/program/program.h"
#include "lib/util/map.h"

#define MAX_ITEMS (UINT32_MAX / 2)
/* Shorter data is equal by chance too often to show that the host uploaded what it read. */
#define ROUND_TRIP_MIN_SIZE 16

struct loader {
	struct timeline *timeline;
	/* From a kernel id to its step class, a thread id to its index, a hash to its last read. */
	struct map kernels, threads, reads;
	uint64_t launches_passed;
	struct error *err;
};

/* As arena_grow(), but on the heap: these arrays are too large to keep their old copies. */
static void *grow_array(void *items, size_t count, size_t size)
{
	bool is_full = (count & (count - 1)) == 0;

	return is_full ? must(reallocarray(items, 2 * count + 1, size)) : items;
}

static uint64_t hash_content(uint64_t hash, const struct content *content)
{
	return checksum_add(hash, &content->digest, sizeof content->digest);
}

static uint32_t add_class(struct timeline *timeline, struct step_class step_class)
{
	timeline->step_classes =
		grow_array(timeline->step_classes, timeline->class_count, sizeof step_class);
	timeline->step_classes[timeline->class_count] = step_class;
	return timeline->class_count++;
}

static int find_kernel_class(struct loader *loader, uint64_t id, uint32_t *index)
{
	struct reader *reader = loader->timeline->reader;
	uint32_t *known = MAP_GET(&loader->kernels, id, uint32_t);
	struct step_class step_class = {0};
	struct program program;

	*index = *known;
	if (*known)
		return 0;
	step_class.kernel = reader_kernel(reader, id, loader->err);
	if (!step_class.kernel ||
	    program_of_kernel(&program, reader, step_class.kernel, loader->err) < 0)
		return -1;
	step_class.name = step_class.kernel->name;
	for (size_t i = 0; i < program.count; i++) {
		const struct build *build = program.builds[i];
		const char *options = build->requested ? build->requested : "";

		if (!build_has_own_code(build))
			continue;
		step_class.code = checksum_add(step_class.code, build->code.data, build->code.size);
		step_class.options = checksum_add(step_class.options, options, strlen(options));
	}
	*index = *known = add_class(loader->timeline, step_class);
	return 0;
}

static bool is_host_visible(const struct memory *memory)
{
	if (memory->kind == MEMORY_USM)
		return memory->flags != CL_MEM_TYPE_DEVICE_INTEL;
	if (memory->kind == MEMORY_SVM)
		return memory->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER;
	return memory->flags & CL_MEM_USE_HOST_PTR;
}

static int add_object(struct timeline *timeline, uint64_t id, struct error *err)
{
	struct memory memory;

	if (timeline_object(timeline, id))
		return 0;
	if (reader_memory(timeline->reader, id, &memory, err) < 0)
		return -1;

	struct root_object *object = MAP_GET(&timeline->objects, id, struct root_object);
	*object = (struct root_object){id,
				       memory.address,
				       memory.size,
				       .index = ++timeline->object_count,
				       .first_step = timeline->step_count + 1,
				       .is_host_visible = is_host_visible(&memory)};
	if (memory.kind == MEMORY_SVM || memory.kind == MEMORY_USM) {
		timeline->allocations =
			grow_array(timeline->allocations, timeline->allocation_count,
				   sizeof(struct root_object *));
		timeline->allocations[timeline->allocation_count++] = object;
	}
	return 0;
}

static struct timeline_step *add_step(struct loader *loader, const struct command *command,
				      enum step_role role)
{
	struct timeline *timeline = loader->timeline;
	uint32_t *thread = MAP_GET(&loader->threads, command->thread, uint32_t);

	if (!*thread)
		*thread = ++timeline->thread_count;
	timeline->steps =
		grow_array(timeline->steps, ++timeline->step_count, sizeof(struct timeline_step));
	timeline->steps[timeline->step_count] = (struct timeline_step){
		.command = command->id,
		.number = loader->launches_passed,
		.step_class = role,
		.thread = *thread,
		.first_use = timeline->use_count,
		.role = role,
	};
	return &timeline->steps[timeline->step_count];
}

static struct step_use *add_use(struct timeline *timeline, const struct access *access,
				uint64_t content, uint64_t size)
{
	const struct root_object *object = timeline_object(timeline, access->memory);

	timeline->uses = grow_array(timeline->uses, timeline->use_count, sizeof(struct step_use));
	timeline->uses[timeline->use_count] = (struct step_use){
		.object = object->index,
		.producer = history_last_change(object, &access->region),
		.content = (uint32_t)content,
		.size = hash_mix(0, size) & INT32_MAX,
	};
	timeline->steps[timeline->step_count].use_count++;
	return &timeline->uses[timeline->use_count++];
}

static void add_argument(struct timeline *timeline, const struct command *command, size_t index)
{
	const struct argument *argument = &command->arguments[index];
	struct timeline_step *step = &timeline->steps[timeline->step_count];
	uint64_t position[] = {index, argument->access, argument->offset, argument->size};

	if (argument->value.data)
		step->scalars = (uint32_t)checksum_add(step->scalars, argument->value.data,
						       argument->value.size);
	if (!argument->memory)
		return;

	const struct access *access = &command->accesses[argument->access];
	struct step_use *use = add_use(
		timeline, access, hash_content(argument->offset, &access->before), argument->size);
	use->is_changed = !content_equal(&access->before, &access->after);
	step->result = checksum_add(step->result, position, sizeof position);
}

static int add_launch(struct loader *loader, const struct command *command)
{
	struct timeline *timeline = loader->timeline;
	const struct launch *launch = &command->launch;
	struct timeline_step *step = add_step(loader, command, ROLE_LAUNCH);

	step->number = (uint64_t)launch->number;
	loader->launches_passed = step->number + 1;
	timeline->launch_count++;
	for (uint64_t i = 0; i < launch->dimensions; i++)
		step->range = (uint32_t)hash_mix(hash_mix(step->range, launch->global[i]),
						 launch->offset[i]);
	for (size_t i = 0; i < command->argument_count; i++)
		add_argument(timeline, command, i);
	for (size_t i = 0; i < command->access_count; i++) {
		step->result = hash_content(step->result, &command->accesses[i].after);
		timeline_object(timeline, command->accesses[i].memory)->last_launch =
			timeline->step_count;
	}
	/* The lowest bit keeps a known result from being 0. */
	step->result = command->state == STATE_DONE ? step->result | 1 : 0;
	return find_kernel_class(loader, launch->kernel, &step->step_class);
}

static struct timeline_step *add_transfer(struct loader *loader, const struct command *command,
					  enum step_role role)
{
	struct timeline_step *step = add_step(loader, command, role);

	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];

		add_use(loader->timeline, access, hash_content(0, &access->after),
			region_bytes(&access->region));
		step->range = (uint32_t)hash_mix(step->range, access->region.offset);
	}
	if (content_known(&command->accesses->after))
		step->result = hash_content(0, &command->accesses->after) | 1;
	return step;
}

static void add_read(struct loader *loader, const struct command *command,
		     struct root_object *object)
{
	struct timeline_step *step = add_transfer(loader, command, ROLE_READ);

	step->linked_step = object->last_launch;
	object->has_been_read = true;
	step->is_write_map = command->accesses->mode != ACCESS_READ;
	if (step->is_write_map)
		object->last_map = loader->timeline->step_count;
	if (step->result && command->accesses->after.size >= ROUND_TRIP_MIN_SIZE)
		*MAP_GET(&loader->reads, step->result, uint32_t) = loader->timeline->step_count;
}

static void add_upload(struct loader *loader, const struct command *command,
		       struct root_object *object)
{
	struct timeline *timeline = loader->timeline;
	struct timeline_step *step = add_transfer(loader, command, ROLE_UPLOAD);
	const uint32_t *source_read = MAP_FIND(&loader->reads, step->result);

	timeline->uses[step->first_use].producer = source_read ? *source_read : 0;
	step->may_write_back = object->has_been_read && command->kind == COMMAND_WRITE;
	if (command->kind == COMMAND_UNMAP) {
		step->linked_step = object->last_map;
		step->may_be_uninit = !step->linked_step;
	} else if (command->kind == COMMAND_CREATE) {
		step->may_be_uninit = object->is_host_visible;
	}
}

/* Adds a step for a copy, a read or an upload. Commands that move no data get none. */
static void add_non_launch(struct loader *loader, const struct command *command)
{
	const struct access *access = command->accesses;
	struct root_object *object = timeline_object(loader->timeline, access->memory);
	bool host_gets_data = command->kind == COMMAND_READ || command->kind == COMMAND_MAP;

	if (command->kind == COMMAND_COPY && command->access_count == 2) {
		add_transfer(loader, command, ROLE_COPY);
		if (object->last_launch)
			timeline_object(loader->timeline, access[1].memory)->last_launch =
				object->last_launch;
	} else if (host_gets_data && access->mode == ACCESS_WRITE) {
		/* A map that invalidates shows the host nothing. */
		object->last_map = 0;
	} else if (host_gets_data) {
		add_read(loader, command, object);
	} else if (access->mode != ACCESS_READ) {
		add_upload(loader, command, object);
	}
}

static int add_command(struct loader *loader, uint64_t id)
{
	SCOPED_ARENA(arena);
	struct timeline *timeline = loader->timeline;
	uint32_t before = timeline->step_count;
	struct command command;

	if (reader_command(timeline->reader, id, &command, &arena, loader->err) < 0)
		return -1;
	if (timeline->step_count > MAX_ITEMS || timeline->use_count > MAX_ITEMS)
		return fail(loader->err, "%s has too many commands to compare",
			    reader_path(timeline->reader));
	for (size_t i = 0; i < command.access_count; i++)
		if (add_object(timeline, command.accesses[i].memory, loader->err) < 0)
			return -1;
	if (command.kind == COMMAND_LAUNCH && add_launch(loader, &command) < 0)
		return -1;
	if (command.kind != COMMAND_LAUNCH && command.access_count && command.state != STATE_FAILED)
		add_non_launch(loader, &command);
	if (timeline->step_count != before)
		history_add(timeline, &command);
	return 0;
}

static int by_address(const void *left, const void *right)
{
	const struct root_object *a = *(struct root_object *const *)left,
				 *b = *(struct root_object *const *)right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return (a->first_step > b->first_step) - (a->first_step < b->first_step);
}

int timeline_load(struct timeline *timeline, struct error *err)
{
	/* The first step classes are the roles. The spaces keep them apart from kernel names. */
	static const char *const roles[] = {"", " upload", " copy", " read"};
	struct loader loader = {timeline, .err = err};
	uint64_t id = 0;
	int more;

	for (size_t i = 0; i < COUNT_OF(roles); i++)
		add_class(timeline, (struct step_class){.name = roles[i]});
	timeline->steps = must(calloc(1, sizeof(struct timeline_step)));
	timeline->uses = must(calloc(1, sizeof(struct step_use)));
	while ((more = reader_next_id(timeline->reader, RECORD_COMMAND, &id, err)) > 0) {
		more = add_command(&loader, id);
		if (more < 0)
			break;
	}
	if (timeline->allocation_count)
		qsort(timeline->allocations, timeline->allocation_count,
		      sizeof(struct root_object *), by_address);
	map_free(&loader.kernels);
	map_free(&loader.threads);
	map_free(&loader.reads);
	return more;
}
