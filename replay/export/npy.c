#include "replay/export/npy.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>

#include "lib/clc/types/value.h"
#include "lib/driver/driver.h"
#include "lib/util/text_buffer.h"

#define MAGIC "\x93NUMPY\x01\x00"
#define MAGIC_SIZE (sizeof MAGIC - 1)
#define ALIGNMENT 64
/* numpy.load() refuses a header of more than 10,000 bytes, and an array of more than 32 axes. */
#define MAX_DESCRIPTION 9000
#define MAX_TYPE_AXES 28

static void add_axis(struct npy *npy, uint64_t length)
{
	assert(npy->axes < NPY_MAX_AXES);
	npy->shape[npy->axes++] = length;
}

static void print_shape(FILE *out, const struct npy *npy)
{
	fputc('(', out);
	for (size_t i = 0; i < npy->axes; i++)
		fprintf(out, "%" PRIu64 ", ", npy->shape[i]);
	fputc(')', out);
}

/*
 * Adds the axes of arrays and vectors, and returns what they are made of. With `keeps_padding`, a
 * 3-vector has four lanes.
 */
static const struct type *add_type_axes(struct npy *npy, const struct type *type,
					bool keeps_padding)
{
	for (; type->element && npy->axes < MAX_TYPE_AXES; type = type->element)
		add_axis(npy, keeps_padding ? type->size / type->element->size : type->count);
	return type;
}

static bool is_plain_name(const char *name)
{
	const char *at = name;

	while (isalnum((unsigned char)*at) || *at == '_')
		at++;
	return at > name && !*at;
}

static void print_gap(FILE *out, uint64_t from, uint64_t to)
{
	if (from < to)
		fprintf(out, "('', '|V%" PRIu64 "'), ", to - from);
}

/* NumPy's word, whose first letter is also its code in a dtype. */
static const char *number_kind_name(const struct type *leaf)
{
	if (leaf->kind == TYPE_FLOAT)
		return "float";
	return leaf->kind == TYPE_SIGNED ? "int" : "uint";
}

static void print_dtype(FILE *out, const struct type *type);

/* Returns the offset at which the member ends. */
static uint64_t print_member(FILE *out, const struct type_member *member)
{
	bool is_vector = member->type->kind == TYPE_VECTOR;
	struct npy field = {0};
	const struct type *item = add_type_axes(&field, member->type, !is_vector);

	/* No member of a C struct has a space in its name, so "at OFFSET" clashes with none. */
	if (is_plain_name(member->name))
		fprintf(out, "('%s', ", member->name);
	else
		fprintf(out, "('at %" PRIu64 "', ", member->offset);
	print_dtype(out, item);
	if (field.axes) {
		fputs(", ", out);
		print_shape(out, &field);
	}
	fputs("), ", out);
	return member->offset + (is_vector ? member->type->count * item->size : member->type->size);
}

static void print_dtype(FILE *out, const struct type *type)
{
	uint64_t end = 0;

	if (type->kind != TYPE_STRUCT) {
		fprintf(out, "'%c%c%" PRIu64 "'", type->size == 1 ? '|' : '<',
			type->element ? 'V' : number_kind_name(type)[0], type->size);
		return;
	}
	fputc('[', out);
	for (const struct type_member *at = type->members; at < type->members + type->count; at++) {
		/* Bit-fields share their bytes. */
		if (at->offset < end)
			continue;
		print_gap(out, end, at->offset);
		end = print_member(out, at);
	}
	print_gap(out, end, type->size);
	fputc(']', out);
}

static struct bytes dtype_text(const struct type *item, struct arena *arena)
{
	struct text_buffer buffer;

	print_dtype(text_buffer_open(&buffer), item);
	return text_buffer_close(&buffer, arena);
}

static const char *dtype_name(const struct type *item, struct arena *arena)
{
	if (!type_is_leaf(item))
		return "structured";
	return must(arena_printf(arena, "%s%" PRIu64, number_kind_name(item), 8 * item->size));
}

/* Makes the file, and returns the room that is left in it for the items. */
static uint8_t *begin_file(struct npy *npy, const struct type *item, struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);
	uint64_t size = item->size;

	fprintf(out, "{'descr': %s, 'fortran_order': False, 'shape': ",
		(const char *)dtype_text(item, arena).data);
	print_shape(out, npy);
	fputc('}', out);
	while (((size_t)ftell(out) + MAGIC_SIZE + sizeof(uint16_t) + 1) % ALIGNMENT)
		fputc(' ', out);
	fputc('\n', out);
	for (size_t i = 0; i < npy->axes; i++)
		size *= npy->shape[i];

	struct bytes header = text_buffer_close(&buffer, arena);
	size_t start = MAGIC_SIZE + sizeof(uint16_t) + header.size;
	uint8_t *file = must(arena_alloc(arena, start + size, 1));
	memcpy(file, MAGIC, MAGIC_SIZE);
	file[MAGIC_SIZE] = (uint8_t)header.size;
	file[MAGIC_SIZE + 1] = (uint8_t)(header.size >> 8);
	memcpy(file + start - header.size, header.data, header.size);
	npy->file = (struct bytes){file, start + size};
	npy->dtype = dtype_name(item, arena);
	return file + start;
}

/* Copies numbers, and leaves out the padding between them. */
struct value_packer {
	const uint8_t *from;
	uint8_t *to;
};

static void pack_run(void *context, const struct value_run *run)
{
	struct value_packer *value_packer = context;
	const struct type *leaf = run->leaf;
	const uint8_t *from = value_packer->from + run->offset;

	if (leaf->bits == 8 * leaf->size)
		memcpy(value_packer->to, from, run->count * leaf->size);
	else
		for (uint64_t i = 0; i < run->count; i++)
			memcpy(value_packer->to + i * leaf->size,
			       &(uint64_t){value_load(leaf, from + i * leaf->size)}, leaf->size);
	value_packer->to += run->count * leaf->size;
}

static struct npy npy_of_image(const struct image *image, const struct type *pixel,
			       const uint8_t *bytes, struct arena *arena)
{
	char *channels = must(arena_alloc(arena, pixel->count + 1, 1));
	struct npy npy = {.channels = channels};
	uint64_t rows = image->height * image->depth;

	if (image->type == CL_MEM_OBJECT_IMAGE3D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
		add_axis(&npy, image->depth);
		add_axis(&npy, image->height);
	} else if (rows > 1 || image->type == CL_MEM_OBJECT_IMAGE2D ||
		   image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
		add_axis(&npy, rows);
	}
	add_axis(&npy, image->width);
	add_axis(&npy, pixel->count);
	for (size_t i = 0; i < pixel->count; i++)
		channels[i] = pixel->members[i].name[0];

	struct value_packer value_packer = {.to = begin_file(&npy, pixel->members[0].type, arena)};
	for (uint64_t row = 0; row < rows; row++) {
		value_packer.from = bytes + row * image->row_pitch;
		type_walk(pixel, 0, image->width * pixel->size, pack_run, &value_packer);
	}
	return npy;
}

/* `npy` has the axes that lead to the elements. */
static struct npy npy_of_elements(struct npy npy, const struct type *type, const uint8_t *bytes,
				  uint64_t size, struct arena *arena)
{
	if (dtype_text(type, arena).size > MAX_DESCRIPTION)
		type = type_array(type_byte(), type->size, arena);

	const struct type *item = add_type_axes(&npy, type, false);
	uint8_t *items = begin_file(&npy, item, arena);
	if (type_is_leaf(item))
		type_walk(type, 0, size, pack_run, &(struct value_packer){bytes, items});
	else
		memcpy(items, bytes, size);
	return npy;
}

struct npy npy_of_memory(const struct typed_arg *typed_arg, const uint8_t *bytes,
			 struct arena *arena)
{
	const struct type *type = typed_arg->type;
	struct npy npy = {.leftover = typed_arg->size % type->size};

	if (typed_arg->origin == FROM_IMAGE_FORMAT)
		return npy_of_image(&typed_arg->image, type, bytes, arena);
	add_axis(&npy, typed_arg->size / type->size);
	return npy_of_elements(npy, type, bytes, typed_arg->size - npy.leftover, arena);
}

struct npy npy_of_value(const struct type *type, const uint8_t *bytes, struct arena *arena)
{
	return npy_of_elements((struct npy){0}, type, bytes, type->size, arena);
}
