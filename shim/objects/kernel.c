/* Tracks kernels' arguments, and makes one kernel record for each name and build. */
#include "shim/objects/kernel.h"

#include "lib/driver/describe.h"
#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/objects/build.h"

/*
 * Marks an argument that has not been set. If the driver accepts a launch all the same, the
 * argument was set by a call that bypassed the shim.
 */
static const char not_set[] = "set in a way that cannot be recorded";

bool kernel_argument_is_missing(const struct kernel_argument *argument)
{
	return argument->unsupported == not_set;
}

static void destroy_kernel(void *object)
{
	struct kernel_object *kernel = object;

	for (size_t i = 0; kernel->arguments && i < kernel->record.parameter_count; i++) {
		free(kernel->arguments[i].value);
		object_drop(kernel->arguments[i].memory);
	}
	for (size_t i = 0; i < COUNT_OF(kernel->declared); i++)
		free((void *)kernel->declared[i].data);
}

static unsigned platform_version(struct program_object *program)
{
	build_record_if_done(program);
	tracking_lock();
	unsigned version = program->device_count ? program->devices[0].device->version : 0;
	tracking_unlock();
	return version;
}

static void copy_state(struct kernel_object *kernel, const struct kernel_object *original)
{
	for (cl_uint i = 0; i < original->record.parameter_count; i++)
		kernel_set_argument(kernel, i, original->arguments[i]);
	kernel_declare_pointers(kernel, false, original->declared[0]);
	kernel_declare_pointers(kernel, true, original->declared[1]);
	kernel->indirect = original->indirect;
	kernel->has_system_svm = original->has_system_svm;
	kernel->has_device_addresses = original->has_device_addresses;
	kernel->object.changed_by = original->object.changed_by;
}

void kernel_track(cl_kernel handle, struct program_object *program,
		  const struct kernel_object *original)
{
	HELD struct kernel_object *kernel =
		program ? object_new(OBJECT_KERNEL, sizeof *kernel, handle) : NULL;

	object_unregister(handle);
	if (!kernel)
		return;

	struct arena *arena = &kernel->object.arena;
	kernel->object.destroy = destroy_kernel;
	if (describe_kernel(driver(), handle, platform_version(program), &kernel->record, arena))
		kernel->arguments = arena_alloc(arena, kernel->record.parameter_count,
						sizeof *kernel->arguments);
	if (!oom_checked(kernel->arguments))
		return;
	for (size_t i = 0; i < kernel->record.parameter_count; i++)
		kernel->arguments[i] =
			(struct kernel_argument){.kind = ARG_OTHER, .unsupported = not_set};
	if (original)
		copy_state(kernel, original);
	object_set_parent(kernel, program);
	object_register(object_hold(kernel));
}

static void *duplicate(const void *data, size_t size)
{
	void *copy = data ? oom_checked(malloc(size + 1)) : NULL;

	return copy ? memcpy(copy, data, size) : NULL;
}

void kernel_set_argument(struct kernel_object *kernel, cl_uint index,
			 struct kernel_argument argument)
{
	if (!kernel || index >= kernel->record.parameter_count)
		return;
	object_hold(argument.memory);

	/* OpenCL forbids concurrent calls here, but such a race must not crash in the shim. */
	tracking_lock();
	struct kernel_argument old = kernel->arguments[index];
	if (argument.value && old.value && argument.size == old.size) {
		argument.value = memcpy(old.value, argument.value, old.size);
		old.value = NULL;
	} else {
		argument.value = duplicate(argument.value, argument.size);
	}
	kernel->arguments[index] = argument;
	tracking_unlock();
	free(old.value);
	object_drop(old.memory);
}

void kernel_declare_pointers(struct kernel_object *kernel, bool usm, struct bytes pointers)
{
	void *copy = duplicate(pointers.data, pointers.size);

	tracking_lock();
	free((void *)kernel->declared[usm].data);
	kernel->declared[usm] = (struct bytes){copy, copy ? pointers.size : 0};
	tracking_unlock();
}

/* Needs the tracking lock. */
static struct record_ref *find_or_add(struct program_object *program, struct kernel record,
				      struct record_ref *build)
{
	record.build = record_ref_id(build);
	for (size_t i = program->kernel_count; i--;) {
		const struct kernel *known = program->kernels[i]->record;

		if (known->build == record.build && strcmp(known->name, record.name) == 0)
			return program->kernels[i];
	}

	struct record_ref **kernels = oom_checked(arena_grow(
		&program->object.arena, program->kernels, program->kernel_count, sizeof *kernels));
	struct record_ref *ref = kernels ? record_ref_new(RECORD_KERNEL, &record) : NULL;
	if (ref) {
		record_ref_add_dependency(ref, build);
		kernels[program->kernel_count++] = ref;
		program->kernels = kernels;
	}
	return ref;
}

struct record_ref *kernel_ref(struct kernel_object *kernel, struct device_object *device)
{
	struct program_object *program = (struct program_object *)kernel->object.parent;
	struct record_ref *build = program_build(program, device);

	if (!build)
		return NULL;
	tracking_lock();
	struct record_ref *ref = record_ref_hold(find_or_add(program, kernel->record, build));
	tracking_unlock();
	record_ref_drop(build);
	return ref;
}

bool kernel_may_mention(const struct record_ref *ref, const char *word)
{
	const struct build *build = ref->kind == RECORD_BUILD ? ref->record : NULL;

	if (build && build->form != FORM_LINKED && !build->origin &&
	    (build->form != FORM_SOURCE || bytes_contain(build->code, word)))
		return true;
	for (size_t i = 0; build && i < build->input_count; i++)
		if (bytes_contain(build->inputs[i].data, word))
			return true;
	for (size_t i = 0; i < ref->dependency_count; i++)
		if (kernel_may_mention(ref->dependencies[i], word))
			return true;
	return false;
}
