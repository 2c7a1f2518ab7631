#include "replay/order/reads.h"

#include "base/must.h"
#include "replay/order/conduct.h"

/* The first work-item, the last, and others in between. */
#define ITEMS_SAMPLED 64
#define STEPS_FOR_LAUNCH 100000
/* Once searches have taken this many steps in all, each follows a single work-item. */
#define STEPS_FOR_CAPTURE 100000000

struct search {
	read_visitor *visit;
	void *context;
	bool has_ended;
};

void reads_free(struct reads *reads)
{
	map_free(&reads->trees);
}

const struct kernel_tree *reads_tree(struct reads *reads, const struct command *launch,
				     struct error *err)
{
	struct reader *reader = types_reader(reads->types);
	struct kernel_tree *tree = MAP_FIND(&reads->trees, launch->launch.kernel);

	if (tree)
		return tree;
	tree = MAP_GET(&reads->trees, launch->launch.kernel, struct kernel_tree);

	const struct signature *signature = types_signature(reads->types, launch, err);
	if (!signature || signature->problem || signature->has_uncertain_code)
		return signature ? tree : NULL;

	const struct kernel *kernel = reader_kernel(reader, launch->launch.kernel, err);
	const struct build *build = kernel ? reader_build(reader, signature->build, err) : NULL;
	const struct device *device = build ? reader_device(reader, build->device, err) : NULL;
	if (!device)
		return NULL;
	*tree = kernel_tree_parse(reader_run(reader), device, build, kernel->name,
				  &reads->trees.arena);
	return tree;
}

static void pass_on(void *context, struct certain_read read)
{
	struct search *search = context;

	search->has_ended = search->has_ended || search->visit(search->context, read);
}

/* The samples lie on the diagonal of the range, and alternate between its two ends. */
static uint64_t sample_position(uint64_t sample, uint64_t size)
{
	uint64_t from_end = sample / 2 * MAX(size / ITEMS_SAMPLED, 1) % MAX(size, 1);

	return sample % 2 ? size - 1 - from_end : from_end;
}

int reads_search(struct reads *reads, const struct command *launch, read_visitor *visit,
		 void *context, struct error *err)
{
	const struct kernel_tree *tree = reads_tree(reads, launch, err);
	uint64_t position[3], limit = MIN(reads->steps + STEPS_FOR_LAUNCH, STEPS_FOR_CAPTURE);
	struct search search = {visit, .context = context};
	struct work_item item = {tree, launch, position, pass_on, .context = &search};

	if (!tree)
		return -1;
	for (uint64_t d = 0; d < launch->launch.dimensions; d++)
		if (!launch->launch.global[d])
			return 0;
	for (uint64_t i = 0; tree->function_count && i < ITEMS_SAMPLED && !search.has_ended &&
			     (!i || reads->steps < limit);
	     i++) {
		for (size_t d = 0; d < COUNT_OF(position); d++)
			position[d] = sample_position(i, launch->launch.global[d]);
		reads->steps += work_item_follow(&item);
	}
	return search.has_ended;
}

int reads_guard_last_item(struct reads *reads, const struct command *launch, size_t access,
			  struct error *err)
{
	SCOPED_ARENA(arena);
	const struct kernel_tree *tree = reads_tree(reads, launch, err);
	bool *may_touch = must(arena_alloc(&arena, launch->argument_count, sizeof *may_touch));
	uint64_t position[3];

	if (!tree || !tree->function_count)
		return tree ? 0 : -1;
	for (size_t d = 0; d < COUNT_OF(position); d++)
		position[d] = MAX(launch->launch.global[d], 1) - 1;
	work_item_follow(&(struct work_item){tree, launch, position, .may_touch = may_touch});
	for (size_t i = 0; i < launch->argument_count; i++)
		if (may_touch[i] && argument_is_in(&launch->arguments[i], access))
			return 0;
	return 1;
}
