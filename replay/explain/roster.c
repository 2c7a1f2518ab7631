#include "replay/explain/roster.h"

#include "replay/program/sources.h"

struct known_kernel {
	uint64_t id;
	/* NULL if it is not selected. */
	struct roster_entry *entry;
	UT_hash_handle hh;
};

struct taking {
	struct roster *roster;
	struct reader *reader;
	const struct selection *selection;
	struct known_kernel *kernels;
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

static struct known_kernel *meet(struct taking *taking, uint64_t id)
{
	struct roster *roster = taking->roster;
	const struct kernel *kernel = reader_kernel(taking->reader, id, taking->err);
	const struct build *build =
		kernel ? reader_build(taking->reader, kernel->build, taking->err) : NULL;

	if (!build)
		return NULL;

	struct known_kernel *known = must(arena_alloc(&roster->arena, 1, sizeof *known));
	known->id = id;
	HASH_ADD(hh, taking->kernels, id, sizeof id, known);
	if (!selection_has_kernel(taking->selection, kernel->name))
		return known;

	struct digest key = key_of(kernel, build);
	HASH_FIND(hh, roster->entries, &key, sizeof key, known->entry);
	if (!known->entry) {
		known->entry = must(arena_alloc(&roster->arena, 1, sizeof *known->entry));
		*known->entry = (struct roster_entry){key, .name = kernel->name};
		HASH_ADD(hh, roster->entries, key, sizeof key, known->entry);
		roster->count++;
	}
	return known;
}

static int enlist(void *context, const struct launch_entry *launch)
{
	struct taking *taking = context;
	struct known_kernel *known;

	if (!selection_has_launch(taking->selection, launch->number))
		return 0;
	HASH_FIND(hh, taking->kernels, &launch->kernel, sizeof launch->kernel, known);
	if (!known && !(known = meet(taking, launch->kernel)))
		return -1;

	struct roster_entry *entry = known->entry;
	if (entry) {
		entry->launches = must(arena_grow(&taking->roster->arena, entry->launches,
						  entry->count, sizeof *entry->launches));
		entry->launches[entry->count++] = launch->number;
	}
	return 0;
}

int roster_take(struct roster *roster, struct reader *reader, const struct selection *selection,
		struct error *err)
{
	struct taking taking = {roster, reader, selection, .err = err};

	*roster = (struct roster){0};

	int result = reader_scan_launches(reader, enlist, &taking, err);
	HASH_CLEAR(hh, taking.kernels);
	return result;
}

void roster_free(struct roster *roster)
{
	HASH_CLEAR(hh, roster->entries);
	arena_free(&roster->arena);
}

/* Counting with the bits reversed halves the gaps again and again. */
size_t roster_turn(size_t count, size_t *turn)
{
	unsigned bits = 0;

	while (((size_t)1 << bits) < count)
		bits++;
	for (;;) {
		size_t own = (*turn)++, index = 0;

		if (own < 2)
			return own ? count - 1 : 0;
		for (unsigned bit = 0; bit < bits; bit++)
			index |= ((own - 1) >> bit & 1) << (bits - 1 - bit);
		if (index < count - 1)
			return index;
	}
}
