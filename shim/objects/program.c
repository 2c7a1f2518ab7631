/* Tracks programs' code and builds, and links a binary to the build that it came from. */
#include "shim/objects/program.h"

#include <inttypes.h>
#include <stdio.h>

#include "lib/base/process.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/intercept/other_tools.h"
#include "shim/objects/build.h"

struct known_binary {
	struct digest digest;
	struct record_ref *build;
	UT_hash_handle hh;
};

static struct known_binary *known_binaries;

static void destroy_program(void *object)
{
	struct program_object *program = object;

	for (size_t i = 0; i < program->device_count; i++) {
		object_drop(program->devices[i].device);
		record_ref_drop(program->devices[i].build);
	}
	for (size_t i = 0; i < program->kernel_count; i++)
		record_ref_drop(program->kernels[i]);
}

static size_t piece_length(const char **strings, const size_t *lengths, cl_uint index)
{
	return lengths && lengths[index] ? lengths[index] : strlen(strings[index]);
}

struct bytes code_join(enum build_form form, cl_uint count, const char **strings,
		       const size_t *lengths, struct arena *arena)
{
	size_t size = 0;

	for (cl_uint i = 0; i < count; i++)
		size += piece_length(strings, lengths, i);

	char *code = oom_checked(arena_alloc(arena, size + 1, 1)), *end = code;
	for (cl_uint i = 0; code && i < count; i++)
		end = mempcpy(end, strings[i], piece_length(strings, lengths, i));
	/* Applications often pass sizeof, which counts the closing NUL. */
	while (form == FORM_SOURCE && end > code && !end[-1])
		end--;
	return (struct bytes){code, (size_t)(end - code)};
}

struct program_object *program_track(cl_program handle, enum build_form form, cl_uint count,
				     const char **strings, const size_t *lengths)
{
	static _Atomic uint64_t programs;
	struct program_object *program = object_new(OBJECT_PROGRAM, sizeof *program, handle);

	if (!program)
		return NULL;
	program->object.destroy = destroy_program;
	program->id = ++programs;
	program->form = form;
	if (count)
		program->code = code_join(form, count, strings, lengths, &program->object.arena);
	object_register(object_hold(program));
	return program;
}

/* Finds or adds the program's entry for a device. Needs the tracking lock. */
static struct program_device *entry_for(struct program_object *program,
					struct device_object *device)
{
	for (size_t i = 0; i < program->device_count; i++)
		if (program->devices[i].device == device)
			return &program->devices[i];

	struct program_device *devices = oom_checked(arena_grow(
		&program->object.arena, program->devices, program->device_count, sizeof *devices));
	if (!devices)
		return NULL;
	program->devices = devices;
	devices[program->device_count].device = object_hold(device);
	return &devices[program->device_count++];
}

static struct bytes copy_to_program(struct program_object *program, struct bytes bytes)
{
	const void *copy = oom_checked(arena_copy(&program->object.arena, bytes.data, bytes.size));

	return (struct bytes){copy, copy ? bytes.size : 0};
}

void program_set_forwarded(struct program_object *program, const struct forwarding *forwarding)
{
	char replaced[64];

	if (forwarding->form != FORM_SOURCE) {
		snprintf(replaced, sizeof replaced, "%" PRIu64 " %s", program->id,
			 build_form_names[forwarding->form]);
		other_tools_record(DETECTED_REPLACED_SOURCE, replaced);
	} else if (forwarding->at_driver.source.data &&
		   !bytes_equal(forwarding->at_driver.source, program->code)) {
		program->passed_code = copy_to_program(program, forwarding->at_driver.source);
	}
}

void program_set_binary(struct program_object *program, cl_device_id handle, struct bytes binary)
{
	HELD struct device_object *device = device_get(handle);

	tracking_lock();
	struct program_device *entry = device ? entry_for(program, device) : NULL;
	if (entry)
		entry->binary = copy_to_program(program, binary);
	tracking_unlock();
}

void program_set_constant(struct program_object *program, cl_uint id, struct bytes value)
{
	size_t index = 0;

	tracking_lock();
	while (index < program->constant_count && program->constants[index].reference != id)
		index++;

	struct build_input *constants = program->constants;
	if (index == program->constant_count)
		constants = oom_checked(
			arena_grow(&program->object.arena, constants, index, sizeof *constants));
	if (constants) {
		constants[index] = (struct build_input){INPUT_CONSTANT, NULL, id,
							copy_to_program(program, value)};
		program->constants = constants;
		program->constant_count = MAX(program->constant_count, index + 1);
	}
	tracking_unlock();
}

/*
 * The device's entry with a build or a binary. Failing that, any such entry, since a sub-device
 * uses what its root device has. Needs the tracking lock.
 */
static struct program_device *serving_entry(struct program_object *program,
					    struct device_object *device, bool needs_build)
{
	struct program_device *other = NULL;

	for (size_t i = 0; i < program->device_count; i++) {
		struct program_device *entry = &program->devices[i];

		if (needs_build ? !entry->build : !entry->binary.data)
			continue;
		if (entry->device == device)
			return entry;
		if (!other)
			other = entry;
	}
	return other;
}

struct build program_describe(struct program_object *program, struct device_object *device,
			      struct arena *arena)
{
	struct build record = {
		.program = program->id,
		.device = record_ref_id(device->object.ref),
		.step = STEP_LOAD,
		.form = program->form,
		.code = program->code,
	};

	tracking_lock();
	struct program_device *entry = serving_entry(program, device, false);
	if (entry)
		record.code = entry->binary;
	for (size_t i = 0; i < program->constant_count; i++)
		build_add_input(&record, program->constants[i], arena);
	tracking_unlock();
	return record;
}

static struct record_ref *find_origin(struct digest digest)
{
	struct known_binary *known;

	tracking_lock();
	HASH_FIND(hh, known_binaries, &digest, sizeof digest, known);
	tracking_unlock();
	return known ? known->build : NULL;
}

struct record_ref *build_ref_new(struct build *record, struct device_object *device)
{
	struct record_ref *origin =
		record->form == FORM_BINARY
			? find_origin(digest_of(record->code.data, record->code.size))
			: NULL;

	record->origin = record_ref_id(origin);

	struct record_ref *ref = record_ref_new(RECORD_BUILD, record);
	record_ref_add_dependency(ref, device->object.ref);
	record_ref_add_dependency(ref, origin);
	return ref;
}

void program_set_build(struct program_object *program, struct device_object *device,
		       struct record_ref *build)
{
	enum pointer_use use =
		device->is_cpu || device->has_system_svm ? pointer_use_of(build) : POINTERS_NONE;

	journal_publish(build);
	tracking_lock();
	program->pointer_use |= use;
	struct program_device *entry = entry_for(program, device);
	struct record_ref *replaced = entry ? entry->build : build;
	if (entry)
		entry->build = build;
	tracking_unlock();
	record_ref_drop(replaced);
}

static struct record_ref *existing_build(struct program_object *program,
					 struct device_object *device)
{
	tracking_lock();
	struct program_device *entry = serving_entry(program, device, true);
	struct record_ref *build = entry ? record_ref_hold(entry->build) : NULL;
	tracking_unlock();
	return build;
}

struct record_ref *program_build(struct program_object *program, struct device_object *device)
{
	SCOPED_ARENA(arena);

	build_record_if_done(program);

	struct record_ref *build = existing_build(program, device);
	if (build || (program->form != FORM_BINARY && program->form != FORM_BUILTIN))
		return build;

	struct build record = program_describe(program, device, &arena);
	record.directory = oom_checked(process_directory(&arena));
	build = build_ref_new(&record, device);
	program_set_build(program, device, record_ref_hold(build));
	return build;
}

void binary_remember(struct record_ref *build, struct bytes binary)
{
	const struct build *source = build->record;
	struct binary record = {.build = source->id, .digest = digest_of(binary.data, binary.size)};
	struct record_ref *origin =
		source->form != FORM_BINARY
			? build
			: find_origin(digest_of(source->code.data, source->code.size));

	/*
	 * A driver may return other bytes for a program loaded from a binary. They keep its origin.
	 */
	if (!origin || find_origin(record.digest))
		return;

	struct known_binary *known = oom_checked(malloc(sizeof *known));
	if (!known)
		return;
	*known = (struct known_binary){.digest = record.digest, .build = record_ref_hold(origin)};
	tracking_lock();
	HASH_ADD(hh, known_binaries, digest, sizeof known->digest, known);
	tracking_unlock();

	record.build = record_ref_id(origin);
	struct record_ref *ref = record_ref_new(RECORD_BINARY, &record);
	record_ref_add_dependency(ref, origin);
	journal_publish(ref);
	record_ref_drop(ref);
}
