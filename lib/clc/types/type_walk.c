/* Finds the numbers inside elements. The functions are declared in type.h. */
#include <inttypes.h>

#include "lib/clc/types/type.h"
#include "lib/util/util.h"

struct walk {
	uint64_t begin, end;
	void (*visit)(void *context, const struct value_run *run);
	void *context;
};

/* How many items of `size` bytes, the first of which is at `base`, start before `offset`. */
static uint64_t starts_before(uint64_t offset, uint64_t base, uint64_t size)
{
	return offset > base ? (offset - base + size - 1) / size : 0;
}

/* Walks `count` elements in a row. */
static void walk_row(const struct walk *walk, const struct type *type, uint64_t base,
		     uint64_t count, size_t leaf_index)
{
	uint64_t last = MIN(count, starts_before(walk->end, base, type->size));

	if (type_is_leaf(type)) {
		uint64_t first = starts_before(walk->begin, base, type->size);

		if (first < last)
			walk->visit(walk->context,
				    &(struct value_run){type, leaf_index, base + first * type->size,
							last - first});
		return;
	}
	if (type->element && type->size == type->count * type->element->size) {
		walk_row(walk, type->element, base, last * type->count, leaf_index);
		return;
	}
	for (uint64_t i = walk->begin > base ? (walk->begin - base) / type->size : 0; i < last;
	     i++) {
		uint64_t start = base + i * type->size;

		if (type->element) {
			walk_row(walk, type->element, start, type->count, leaf_index);
			continue;
		}
		for (size_t m = 0, leaf = leaf_index; m < type->count; m++) {
			const struct type_member *member = &type->members[m];

			walk_row(walk, member->type, start + member->offset, 1, leaf);
			leaf += member->type->leaf_count;
		}
	}
}

void type_walk(const struct type *type, uint64_t begin, uint64_t end,
	       void (*visit)(void *context, const struct value_run *run), void *context)
{
	walk_row(&(struct walk){begin, end, visit, context}, type, 0, UINT64_MAX, 0);
}

static void keep_leaf(void *leaf, const struct value_run *run)
{
	*(const struct type **)leaf = run->leaf;
}

const struct type *type_leaf_at(const struct type *type, uint64_t offset)
{
	const struct type *leaf = NULL;

	type_walk(type, offset, offset + 1, keep_leaf, (void *)&leaf);
	return leaf;
}

static const char *item_path(const struct type *type, uint64_t item, struct arena *arena)
{
	if (type->kind == TYPE_ARRAY)
		return must(arena_printf(arena, "[%" PRIu64 "]", item));
	if (type->count > 4)
		return must(arena_printf(arena, ".s%" PRIx64, item));
	return must(arena_printf(arena, ".%c", "xyzw"[item]));
}

const char *type_path(const struct type *type, size_t leaf_index, uint64_t offset,
		      struct arena *arena)
{
	bool any = offset == TYPE_ANY_OFFSET;
	const char *path = "";

	while (!type_is_leaf(type)) {
		const char *dot = "", *step;

		if (type->element) {
			if (!any)
				step = item_path(type, offset / type->element->size, arena);
			else
				step = type->kind == TYPE_ARRAY ? "[]" : "";
			type = type->element;
			offset %= type->size;
		} else {
			const struct type_member *member = type->members;

			for (; leaf_index >= member->type->leaf_count; member++)
				leaf_index -= member->type->leaf_count;
			step = member->name;
			dot = *step ? "." : "";
			type = member->type;
			offset -= member->offset;
		}
		path = must(arena_printf(arena, "%s%s%s", path, dot, step));
	}
	return path;
}

struct pointer_search {
	uint64_t size;
	void (*visit)(void *context, uint64_t offset);
	void *context;
};

static void visit_pointers(void *context, const struct value_run *run)
{
	const struct pointer_search *search = context;

	for (uint64_t i = 0; run->leaf->kind == TYPE_POINTER && i < run->count; i++) {
		uint64_t offset = run->offset + i * run->leaf->size;

		if (offset + run->leaf->size <= search->size)
			search->visit(search->context, offset);
	}
}

void type_each_pointer(const struct type *type, uint64_t size,
		       void (*visit)(void *context, uint64_t offset), void *context)
{
	if (type->has_pointers)
		type_walk(type, 0, size, visit_pointers,
			  &(struct pointer_search){size, visit, context});
}
