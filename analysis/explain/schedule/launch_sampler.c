/*
 * Launches are handed out in rounds. Each round takes some from every kernel, in the order of the
 * capture.
 */
#include "analysis/explain/schedule/launch_sampler.h"

#include <stdlib.h>

#include "lib/program/build_source.h"
#include "lib/util/util.h"

/* Each round through a light capture costs a replay, so its rounds grow quickly. */
#define LIGHT_GROWTH 32

struct launch_scan {
	struct launch_sampler *sampler;
	struct reader *reader;
	const struct selection *selection;
	struct error *err;
};

static struct digest key_of(const struct kernel *kernel, const struct build *build)
{
	struct bytes code = build_source(build);
	const char *options = build->requested ? build->requested : "";
	uint64_t origin[] = {build->device, code.size ? 0 : build->id};
	struct digest parts[] = {digest_of(kernel->name, strlen(kernel->name)),
				 digest_of(code.size ? code.data : "", code.size),
				 digest_of(options, strlen(options)),
				 digest_of(origin, sizeof origin)};

	return digest_of(parts, sizeof parts);
}

static int add_kernel(struct launch_scan *scan, uint64_t id)
{
	struct launch_sampler *sampler = scan->sampler;
	const struct kernel *kernel = reader_kernel(scan->reader, id, scan->err);
	const struct build *build =
		kernel ? reader_build(scan->reader, kernel->build, scan->err) : NULL;
	struct sampled_kernel **sampled = MAP_GET(&sampler->kernels, id, struct sampled_kernel *);

	if (!build)
		return -1;
	if (!selection_has_kernel(scan->selection, kernel->name))
		return 0;

	struct digest key = key_of(kernel, build);
	*sampled = MAP_GET(&sampler->by_code, key, struct sampled_kernel);
	if (!(*sampled)->name)
		**sampled = (struct sampled_kernel){kernel->name, .index = sampler->count++};
	return 0;
}

static int add_launch(void *context, const struct launch_entry *launch)
{
	struct launch_scan *scan = context;

	if (!selection_has_launch(scan->selection, launch->number))
		return 0;
	if (!MAP_FIND(&scan->sampler->kernels, launch->kernel) &&
	    add_kernel(scan, launch->kernel) < 0)
		return -1;

	struct sampled_kernel *sampled =
		*MAP_GET(&scan->sampler->kernels, launch->kernel, struct sampled_kernel *);
	if (sampled)
		*APPEND(&scan->sampler->by_code.arena, sampled->launches, sampled->count) =
			launch->number;
	return 0;
}

int launch_sampler_open(struct launch_sampler *sampler, struct reader *reader,
			const struct selection *selection, struct error *err)
{
	struct launch_scan scan = {sampler, reader, selection, .err = err};

	*sampler = (struct launch_sampler){
		.growth = reader_run(reader)->mode == MODE_LIGHT ? LIGHT_GROWTH : 1};
	return reader_scan_launches(reader, add_launch, &scan, err);
}

void launch_sampler_free(struct launch_sampler *sampler)
{
	free(sampler->round);
	map_free(&sampler->by_code);
	map_free(&sampler->kernels);
	map_free(&sampler->compared);
}

/* Gives 0, then count - 1, then the rest in bit-reversed order, which keeps halving the gaps. */
static size_t next_index(size_t count, size_t *cursor)
{
	unsigned bits = 0;

	while (((size_t)1 << bits) < count)
		bits++;
	for (;;) {
		size_t own = (*cursor)++, index = 0;

		if (own < 2)
			return own ? count - 1 : 0;
		for (unsigned bit = 0; bit < bits; bit++)
			index |= ((own - 1) >> bit & 1) << (bits - 1 - bit);
		if (index < count - 1)
			return index;
	}
}

static int by_launch(const void *a, const void *b)
{
	uint64_t first = ((const struct sampled_launch *)a)->launch,
		 second = ((const struct sampled_launch *)b)->launch;

	return (first > second) - (first < second);
}

static size_t round_share(const struct launch_sampler *sampler,
			  const struct sampled_kernel *sampled)
{
	return MIN(sampler->per_round, sampled->count - sampled->queued);
}

static void start_round(struct launch_sampler *sampler)
{
	size_t size = 0;

	sampler->per_round =
		sampler->per_round ? MIN(sampler->per_round * sampler->growth, UINT32_MAX) : 1;
	for (const struct sampled_kernel *at = map_first(&sampler->by_code); at; at = map_next(at))
		size += round_share(sampler, at);
	sampler->round = must(reallocarray(sampler->round, size + 1, sizeof *sampler->round));
	sampler->round_size = sampler->position = 0;
	for (struct sampled_kernel *at = map_first(&sampler->by_code); at; at = map_next(at))
		for (size_t left = round_share(sampler, at); left; left--, at->queued++)
			sampler->round[sampler->round_size++] = (struct sampled_launch){
				at->launches[next_index(at->count, &at->cursor)], at};
	qsort(sampler->round, sampler->round_size, sizeof *sampler->round, by_launch);
}

const struct sampled_launch *launch_sampler_next(struct launch_sampler *sampler)
{
	for (;;) {
		if (sampler->position == sampler->round_size)
			start_round(sampler);
		if (!sampler->round_size)
			return NULL;

		const struct sampled_launch *next = &sampler->round[sampler->position++];
		if (!MAP_FIND(&sampler->compared, next->launch))
			return next;
	}
}

void launch_sampler_mark_compared(struct launch_sampler *sampler, uint64_t launch)
{
	if (MAP_MARK(&sampler->compared, launch))
		sampler->compared_count++;
}

const struct sampled_kernel *launch_sampler_pending(const struct launch_sampler *sampler,
						    const struct launch *launch)
{
	uint64_t number = (uint64_t)launch->number;
	struct sampled_kernel *const *sampled = MAP_FIND(&sampler->kernels, launch->kernel);

	return sampled && !MAP_FIND(&sampler->compared, number) ? *sampled : NULL;
}
