#include "analysis/order/read_analysis.h"

#include "analysis/order/access_kind.h"
#include "lib/util/util.h"

/* The sample has the first work-item, the last, and others in between. */
#define ITEMS_SAMPLED 64
#define STEPS_FOR_LAUNCH 100000
/* Once all searches together have taken this many steps, each follows only one work-item. */
#define STEPS_FOR_CAPTURE 100000000
/* Limits on the loads whose values are looked up, each of which may have to unpack a chunk. */
#define FETCHES_FOR_LAUNCH 1000
#define FETCHES_FOR_CAPTURE 100000

struct search {
	struct read_analysis *analysis;
	const struct command *launch;
	read_visitor *visit;
	void *context;
	uint64_t fetch_limit;
	bool has_ended, has_failed;
	struct error *err;
};

void read_analysis_free(struct read_analysis *analysis)
{
	map_free(&analysis->trees);
}

const struct kernel_tree *read_analysis_tree(struct read_analysis *analysis,
					     const struct command *launch, struct error *err)
{
	struct reader *reader = types_reader(analysis->types);
	struct kernel_tree *tree = MAP_FIND(&analysis->trees, launch->launch.kernel);

	if (tree)
		return tree;
	tree = MAP_GET(&analysis->trees, launch->launch.kernel, struct kernel_tree);

	const struct signature *signature = types_signature(analysis->types, launch, err);
	if (!signature)
		return NULL;
	if (signature->reason || signature->has_uncertain_code)
		return tree;

	const struct kernel *kernel = reader_kernel(reader, launch->launch.kernel, err);
	const struct build *build = kernel ? reader_build(reader, signature->build, err) : NULL;
	const struct device *device = build ? reader_device(reader, build->device, err) : NULL;
	if (!device)
		return NULL;
	*tree = kernel_tree_parse(reader_run(reader), device, build, kernel->name,
				  &analysis->trees.arena);
	return tree;
}

static void forward_read(void *context, struct certain_read read)
{
	struct search *search = context;

	if (!search->has_ended)
		search->has_ended = search->visit(search->context, read);
}

static bool fetch_argument(void *context, size_t index, uint64_t offset, void *data, uint64_t size)
{
	struct search *search = context;
	struct reader *reader = types_reader(search->analysis->types);
	const struct argument *argument = &search->launch->arguments[index];
	const struct access *access = &search->launch->accesses[argument->access];

	if (search->has_ended || search->analysis->fetches >= search->fetch_limit ||
	    offset > argument->size || size > argument->size - offset ||
	    !content_known(&access->before) || !content_equal(&access->before, &access->after))
		return false;
	search->analysis->fetches++;
	offset += argument->offset;

	int is_stored = reader_can_read(reader, &access->before, offset, size, search->err);
	if (is_stored < 0 || (is_stored && reader_read(reader, &access->before, offset, data, size,
						       search->err) < 0))
		search->has_ended = search->has_failed = true;
	return is_stored && !search->has_failed;
}

/* Returns an entry for each argument, or NULL if the capture is damaged. */
static const struct image *images_of(struct reader *reader, const struct command *launch,
				     struct arena *arena, struct error *err)
{
	struct image *images = must(arena_alloc(arena, launch->argument_count + 1, sizeof *images));

	for (size_t i = 0; i < launch->argument_count; i++) {
		struct memory memory = {0};

		if (launch->arguments[i].kind == ARG_IMAGE &&
		    reader_memory(reader, launch->arguments[i].memory, &memory, err) < 0)
			return NULL;
		images[i] = memory.image;
	}
	return images;
}

/* The samples lie on the diagonal of the range, and alternate between its two ends. */
static uint64_t sample_position(uint64_t sample, uint64_t size)
{
	uint64_t from_end = sample / 2 * MAX(size / ITEMS_SAMPLED, 1) % MAX(size, 1);

	return sample % 2 ? size - 1 - from_end : from_end;
}

int read_analysis_search(struct read_analysis *analysis, const struct command *launch,
			 read_visitor *visit, void *context, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct kernel_tree *tree = read_analysis_tree(analysis, launch, err);
	const struct image *images =
		tree ? images_of(types_reader(analysis->types), launch, &arena, err) : NULL;
	uint64_t position[3], limit = MIN(analysis->steps + STEPS_FOR_LAUNCH, STEPS_FOR_CAPTURE);
	struct search search = {
		.analysis = analysis,
		.launch = launch,
		.visit = visit,
		.context = context,
		.fetch_limit = MIN(analysis->fetches + FETCHES_FOR_LAUNCH, FETCHES_FOR_CAPTURE),
		.err = err,
	};
	struct work_item item = {
		.tree = tree,
		.launch = launch,
		.position = position,
		.images = images,
		.fetch = fetch_argument,
		.visit = forward_read,
		.context = &search,
	};

	if (!images)
		return -1;
	for (uint64_t d = 0; d < launch->launch.dimensions; d++)
		if (!launch->launch.global[d])
			return 0;
	if (!tree->function_count)
		return 0;
	for (uint64_t i = 0; i < ITEMS_SAMPLED && !search.has_ended; i++) {
		if (i > 0 && analysis->steps >= limit)
			break;
		for (size_t d = 0; d < COUNT_OF(position); d++)
			position[d] = sample_position(i, launch->launch.global[d]);
		analysis->steps += work_item_follow(&item);
	}
	return search.has_failed ? -1 : search.has_ended;
}

int read_analysis_guards_last_item(struct read_analysis *analysis, const struct command *launch,
				   size_t access, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct kernel_tree *tree = read_analysis_tree(analysis, launch, err);
	bool *may_touch = must(arena_alloc(&arena, launch->argument_count, sizeof *may_touch));
	uint64_t position[3];

	if (!tree)
		return -1;
	if (!tree->function_count)
		return 0;
	for (size_t d = 0; d < COUNT_OF(position); d++)
		position[d] = MAX(launch->launch.global[d], 1) - 1;
	work_item_follow(&(struct work_item){tree, launch, position, .may_touch = may_touch});
	for (size_t i = 0; i < launch->argument_count; i++)
		if (may_touch[i] && argument_is_in_access(&launch->arguments[i], access))
			return 0;
	return 1;
}
