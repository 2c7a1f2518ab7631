#include "replay/runner/plan/foreign_pointers.h"

#include "lib/compare/typed_arg.h"
#include "lib/util/util.h"

struct search {
	const struct launch_job *job;
	const char *data;
	uint64_t size;
	bool found;
};

static void check_pointer(void *context, uint64_t offset)
{
	struct search *search = context;
	uint64_t pointer = 0;

	memcpy(&pointer, search->data + offset, MIN(sizeof pointer, search->size - offset));

	bool is_known = !pointer;
	for (size_t i = 0; !is_known && i < search->job->block_count; i++) {
		const struct block *block = &search->job->blocks[i];

		is_known = block->address && pointer - block->address <= block->size;
	}
	search->found |= !is_known;
}

static int search_argument(const struct plan *plan, struct types *types, size_t index,
			   struct error *err)
{
	/* The kernel's own types count here, whatever --type says. */
	static const struct compare_options no_rules;
	const struct command *launch = plan->command;
	struct typed_arg typed_arg = {0};
	SCOPED_ARENA(arena);

	if (typed_arg_init(&no_rules, types, launch, index, &typed_arg, &arena, err) < 0)
		return -1;
	if (!typed_arg.type->has_pointers)
		return 0;

	char *data = must(arena_alloc(&arena, typed_arg.size, 1));
	struct search search = {&plan->job, data, typed_arg.size, false};
	if (reader_read(types_reader(types),
			&launch->accesses[launch->arguments[index].access].before, typed_arg.offset,
			data, typed_arg.size, err) < 0)
		return -1;
	type_each_pointer(typed_arg.type, typed_arg.size, check_pointer, &search);
	return search.found;
}

int has_foreign_pointer(const struct plan *plan, struct types *types, struct error *err)
{
	const struct signature *signature = types_signature(types, plan->command, err);
	int found = signature ? 0 : -1;

	for (size_t i = 0; !found && i < plan->command->argument_count; i++) {
		const struct argument *argument = &plan->command->arguments[i];

		if (argument->memory &&
		    (argument->kind == ARG_POINTER || signature->parameters[i].loads_pointers))
			found = search_argument(plan, types, i, err);
	}
	return found;
}

int has_only_foreign_pointers(const struct command *launch, struct types *types, struct error *err)
{
	for (size_t i = 0; i < launch->access_count; i++) {
		struct memory memory;

		if (reader_memory(types_reader(types), launch->accesses[i].memory, &memory, err) <
		    0)
			return -1;
		if (memory.kind == MEMORY_SVM || memory.kind == MEMORY_USM)
			return 0;
	}
	return has_foreign_pointer(&(struct plan){.command = launch}, types, err);
}

static bool is_named(const struct command *launch, size_t access)
{
	for (size_t i = 0; i < launch->argument_count; i++)
		if (launch->arguments[i].memory && launch->arguments[i].access == access)
			return true;
	return false;
}

int may_follow_kept_pointer(const struct plan *plan, struct types *types, uint64_t build,
			    struct error *err)
{
	const char *variable = NULL;
	bool reaches_unnamed = false;

	for (size_t i = 0; i < plan->job.block_count; i++)
		reaches_unnamed |= plan->job.blocks[i].address && !is_named(plan->command, i);
	/* Only the source counts: drivers also report variables where there are just constants. */
	if (reaches_unnamed && types_mutable_variable(types, build, &variable, err) < 0)
		return -1;
	return variable != NULL;
}
