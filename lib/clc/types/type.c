#include "lib/clc/types/type.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/util/util.h"

#define SCALAR(KIND, NAME, SIZE) \
	{ \
		.kind = (KIND), .name = (NAME), .size = (SIZE), .bits = 8 * (SIZE), \
		.leaf_count = 1, .has_pointers = (KIND) == TYPE_POINTER \
	}

static const struct type scalars[] = {
	SCALAR(TYPE_BYTE, "bytes", 1),	    SCALAR(TYPE_SIGNED, "char", 1),
	SCALAR(TYPE_UNSIGNED, "uchar", 1),  SCALAR(TYPE_SIGNED, "short", 2),
	SCALAR(TYPE_UNSIGNED, "ushort", 2), SCALAR(TYPE_SIGNED, "int", 4),
	SCALAR(TYPE_UNSIGNED, "uint", 4),   SCALAR(TYPE_SIGNED, "long", 8),
	SCALAR(TYPE_UNSIGNED, "ulong", 8),  SCALAR(TYPE_FLOAT, "half", 2),
	SCALAR(TYPE_FLOAT, "float", 4),	    SCALAR(TYPE_FLOAT, "double", 8),
	SCALAR(TYPE_POINTER, "pointer", 4), SCALAR(TYPE_POINTER, "pointer", 8),
};

const struct type *type_byte(void)
{
	return &scalars[0];
}

const struct type *type_scalar(enum type_kind kind, uint64_t size)
{
	for (size_t i = 0; i < COUNT_OF(scalars); i++)
		if (scalars[i].kind == kind && scalars[i].size == size)
			return &scalars[i];
	return NULL;
}

static struct type *new_array(const struct type *element, uint64_t count, struct arena *arena)
{
	struct type type = {
		.kind = TYPE_ARRAY,
		.size = element->size * count,
		.element = element,
		.count = count,
		.leaf_count = element->leaf_count,
		.has_padding = element->has_padding,
		.has_pointers = element->has_pointers,
	};

	return must(arena_copy(arena, &type, sizeof type));
}

const struct type *type_vector(const struct type *lane, uint64_t lanes, struct arena *arena)
{
	struct type *type = new_array(lane, lanes, arena);

	assert(type_is_leaf(lane));
	type->kind = TYPE_VECTOR;
	type->name = must(arena_printf(arena, "%s%" PRIu64, lane->name, lanes));
	type->has_padding = lanes == 3;
	if (type->has_padding)
		type->size += lane->size;
	return type;
}

const struct type *type_array(const struct type *item, uint64_t count, struct arena *arena)
{
	struct type *type = new_array(item, count, arena);

	type->name = must(arena_printf(arena, "%s[%" PRIu64 "]", item->name, count));
	return type;
}

const struct type *type_struct(const char *name, uint64_t size, const struct type_member *members,
			       size_t count, struct arena *arena)
{
	struct type type = {.kind = TYPE_STRUCT,
			    .name = name,
			    .size = size,
			    .count = count,
			    .members = members};
	uint64_t used_bits = 0;

	for (size_t i = 0; i < count; i++) {
		const struct type *member = members[i].type;

		used_bits += type_is_leaf(member) ? member->bits : 8 * member->size;
		type.leaf_count += member->leaf_count;
		type.has_padding |= member->has_padding;
		type.has_pointers |= member->has_pointers;
	}
	type.has_padding |= used_bits < 8 * size;
	return must(arena_copy(arena, &type, sizeof type));
}

const struct type *type_named(const char *name, struct arena *arena)
{
	for (size_t i = 0; i < COUNT_OF(scalars); i++) {
		const struct type *scalar = &scalars[i];
		size_t length = strlen(scalar->name);
		uint64_t lanes;

		if (scalar->kind == TYPE_POINTER || strncmp(name, scalar->name, length) != 0)
			continue;
		if (!name[length])
			return scalar;
		if (scalar->kind != TYPE_BYTE && number_parse(name + length, &lanes) &&
		    (lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16))
			return type_vector(scalar, lanes, arena);
	}
	return NULL;
}

static const struct type *fill_padding(const struct type *type, bool fills_gaps,
				       struct arena *arena);

static const struct type *fill_struct(const struct type *type, bool fills_gaps, struct arena *arena)
{
	struct type_member *members =
		must(arena_alloc(arena, 2 * type->count + 1, sizeof *members));
	size_t count = 0;
	uint64_t end = 0;

	for (size_t i = 0; i <= type->count; i++) {
		uint64_t next = i < type->count ? type->members[i].offset : type->size;

		if (fills_gaps && next > end)
			members[count++] = (struct type_member){
				"(padding)", end, type_array(type_byte(), next - end, arena)};
		if (i == type->count)
			break;
		members[count] = type->members[i];
		members[count].type = fill_padding(type->members[i].type, fills_gaps, arena);
		end = next + members[count].type->size;
		count++;
	}
	return type_struct(type->name, type->size, members, count, arena);
}

static const struct type *fill_padding(const struct type *type, bool fills_gaps,
				       struct arena *arena)
{
	if (!type->has_padding)
		return type;
	if (type->kind == TYPE_VECTOR)
		return type_vector(type->element, 4, arena);
	if (type->kind == TYPE_ARRAY)
		return type_array(fill_padding(type->element, fills_gaps, arena), type->count,
				  arena);
	return fill_struct(type, fills_gaps, arena);
}

const struct type *type_without_padding(const struct type *type, struct arena *arena)
{
	return fill_padding(type, true, arena);
}

const struct type *type_with_whole_vectors(const struct type *type, struct arena *arena)
{
	return fill_padding(type, false, arena);
}

bool type_equal(const struct type *a, const struct type *b)
{
	if (a->kind != b->kind || a->size != b->size || a->count != b->count || a->bits != b->bits)
		return false;
	for (size_t i = 0; a->members && i < a->count; i++)
		if (a->members[i].offset != b->members[i].offset ||
		    !type_equal(a->members[i].type, b->members[i].type))
			return false;
	return !a->element || type_equal(a->element, b->element);
}

const struct type *type_uniform(const struct type *type)
{
	if (type_is_leaf(type))
		return type;
	if (type->element)
		return type_uniform(type->element);

	const struct type *first = type_uniform(type->members[0].type);
	for (size_t i = 1; i < type->count; i++)
		if (type_uniform(type->members[i].type) != first)
			return NULL;
	return first;
}

uint64_t type_value_count(const struct type *type)
{
	if (type_is_leaf(type))
		return 1;
	if (type->element)
		return type->count * type_value_count(type->element);

	uint64_t count = 0;
	for (size_t i = 0; i < type->count; i++)
		count += type_value_count(type->members[i].type);
	return count;
}
