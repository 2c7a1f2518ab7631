#include "analysis/order/access_kind.h"

#include "lib/driver/driver.h"
#include "lib/program/build_source.h"

/* A program that is linked or loaded from more builds than this is taken to use atomics. */
#define MAX_BUILDS_SEARCHED 64

static bool may_have_changed(const struct access *access)
{
	return !content_known(&access->before) || !content_equal(&access->before, &access->after);
}

/* Whether every argument in the access is declared read-only. Returns 1, 0 or -1. */
static int is_input(struct types *types, const struct command *launch, size_t access,
		    struct error *err)
{
	struct reader *reader = types_reader(types);
	const struct kernel *kernel = reader_kernel(reader, launch->launch.kernel, err);
	const struct signature *signature = kernel ? types_signature(types, launch, err) : NULL;
	bool has_argument = false;

	if (!signature)
		return -1;
	for (size_t i = 0; i < launch->argument_count; i++) {
		struct memory memory;

		if (!argument_is_in_access(&launch->arguments[i], access))
			continue;
		if (reader_memory(reader, launch->arguments[i].memory, &memory, err) < 0)
			return -1;
		if (!signature->parameters[i].is_const &&
		    kernel->parameters[i].access != CL_KERNEL_ARG_ACCESS_READ_ONLY &&
		    (memory.kind == MEMORY_USM || !(memory.flags & CL_MEM_READ_ONLY)))
			return 0;
		has_argument = true;
	}
	return has_argument;
}

int access_kind_of(struct types *types, const struct command *command, size_t position,
		   enum access_kind *access_kind, struct error *err)
{
	const struct access *access = &command->accesses[position];

	if (command->kind != COMMAND_LAUNCH) {
		*access_kind = access->mode == ACCESS_READ ? ACCESS_KIND_READ : ACCESS_KIND_WRITE;
	} else if (!may_have_changed(access)) {
		*access_kind = ACCESS_KIND_UNCHANGED;
	} else if (command->state == STATE_DONE && !command->doubt) {
		*access_kind = ACCESS_KIND_CHANGED;
	} else {
		int input = is_input(types, command, position, err);

		if (input < 0)
			return -1;
		*access_kind = input ? ACCESS_KIND_UNCHANGED : ACCESS_KIND_UNKNOWN;
	}
	return 0;
}

int64_t argument_holding(const struct command *command, size_t access, uint64_t offset)
{
	int64_t any = -1;

	offset -= command->accesses[access].region.offset;
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct argument *argument = &command->arguments[i];

		if (!argument_is_in_access(argument, access))
			continue;
		if (offset - argument->offset < argument->size)
			return (int64_t)i;
		any = (int64_t)i;
	}
	return any;
}

/* Whether both launches have the two accesses as the same argument of the same kernel. */
static int is_same_kernel_argument(struct reader *reader, const struct command *a, size_t of_a,
				   const struct command *b, size_t of_b, struct error *err)
{
	const struct kernel *first = reader_kernel(reader, a->launch.kernel, err);
	const struct kernel *second = first ? reader_kernel(reader, b->launch.kernel, err) : NULL;

	if (!second)
		return -1;
	for (size_t i = 0; i < MIN(a->argument_count, b->argument_count); i++)
		if (argument_is_in_access(&a->arguments[i], of_a) &&
		    argument_is_in_access(&b->arguments[i], of_b))
			return strcmp(first->name, second->name) == 0;
	return 0;
}

int launch_may_rewrite(struct types *types, const struct command *launch, size_t access,
		       const struct command *writer, size_t written, struct error *err)
{
	int same =
		is_same_kernel_argument(types_reader(types), launch, access, writer, written, err);

	if (same)
		return same;
	/* A launch that has a result elsewhere is taken to have had these bytes as its input. */
	for (size_t i = 0; i < launch->access_count; i++)
		if (may_have_changed(&launch->accesses[i]))
			return 0;

	int input = is_input(types, launch, access, err);
	return input < 0 ? -1 : !input;
}

static bool mentions_atomics(struct bytes text)
{
	return bytes_contain(text, "atomic_") || bytes_contain(text, "atom_");
}

static int build_may_use_atomics(struct reader *reader, uint64_t id, unsigned *builds_left,
				 struct error *err)
{
	const struct build *build = reader_build(reader, id, err);

	if (!build)
		return -1;
	if (!*builds_left)
		return 1;
	--*builds_left;
	if (build->origin)
		return build_may_use_atomics(reader, build->origin, builds_left, err);
	if (build->form != FORM_LINKED &&
	    (build->form != FORM_SOURCE || mentions_atomics(build_source(build))))
		return 1;
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];
		int found =
			input->role == INPUT_OBJECT
				? build_may_use_atomics(reader, input->reference, builds_left, err)
				: mentions_atomics(input->data);

		if (found)
			return found;
	}
	return 0;
}

int launch_may_use_atomics(struct reader *reader, const struct command *launch, struct error *err)
{
	const struct kernel *kernel = reader_kernel(reader, launch->launch.kernel, err);

	if (!kernel)
		return -1;

	unsigned builds_left = MAX_BUILDS_SEARCHED;
	return build_may_use_atomics(reader, kernel->build, &builds_left, err);
}
