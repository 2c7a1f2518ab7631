#include "analysis/diff/timeline.h"

#include <stdlib.h>

#include "analysis/diff/read_cache.h"
#include "analysis/diff/timeline_load.h"

struct timeline *timeline_open(const char *path, kernel_lister *list_kernels, struct error *err)
{
	struct reader *reader = reader_open(path, err);

	if (!reader)
		return NULL;

	const struct run *run = reader_run(reader);
	struct timeline *timeline = must(calloc(1, sizeof *timeline));
	timeline->reader = reader;
	timeline->reads.types = timeline->types = types_open(reader, list_kernels);
	timeline->cache = read_cache_new();
	timeline->has_transfers = run_has_transfers(run);
	if (timeline_load(timeline, err) == 0)
		return timeline;
	timeline_close(timeline);
	return NULL;
}

void timeline_close(struct timeline *timeline)
{
	if (!timeline)
		return;
	read_cache_free(timeline->cache);
	printf_cache_free(&timeline->printf_cache);
	read_analysis_free(&timeline->reads);
	types_close(timeline->types);
	reader_close(timeline->reader);
	map_free(&timeline->objects);
	arena_free(&timeline->arena);
	free(timeline->steps);
	free(timeline->uses);
	free(timeline->step_classes);
	free(timeline->allocations);
	free(timeline);
}

struct root_object *timeline_object(const struct timeline *timeline, uint64_t memory)
{
	return MAP_FIND(&timeline->objects, memory);
}

int timeline_device(const struct timeline *timeline, const struct device **device,
		    struct error *err)
{
	const struct kernel *kernel = timeline->step_classes[timeline->class_count - 1].kernel;

	*device = NULL;
	if (!kernel)
		return 0;

	const struct build *build = reader_build(timeline->reader, kernel->build, err);
	if (!build)
		return -1;
	*device = reader_device(timeline->reader, build->device, err);
	return *device ? 0 : -1;
}
