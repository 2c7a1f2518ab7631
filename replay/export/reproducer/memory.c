/* The parts of a reproducer that fill the device's memory, and that check it afterwards. */
#include <inttypes.h>

#include "lib/clc/types/pixel.h"
#include "lib/clc/types/value_text.h"
#include "lib/driver/driver.h"
#include "replay/export/reproducer/generator.h"

/* For each type of image, the members of cl_image_desc that take its height and its depth. */
static const struct image_kind {
	uint64_t type;
	const char *name, *height, *depth;
} image_kinds[] = {
	{NAMED(CL_MEM_OBJECT_IMAGE1D), NULL, NULL},
	{NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER), NULL, NULL},
	{NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY), "array_size", NULL},
	{NAMED(CL_MEM_OBJECT_IMAGE2D), "height", NULL},
	{NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY), "height", "array_size"},
	{NAMED(CL_MEM_OBJECT_IMAGE3D), "height", "depth"},
};

static const char *format_text(struct generator *gen, const struct image *image)
{
	const struct type *pixel = type_of_pixel(image, gen->arena);

	if (!pixel)
		return gen_text(gen, "0x%x, 0x%x", (unsigned)image->channel_order,
				(unsigned)image->channel_type);

	/* A pixel type's name is the channel order's constant, a space, and the channel type's. */
	int space = (int)strcspn(pixel->name, " ");
	return gen_text(gen, "%.*s,%s", space, pixel->name, pixel->name + space);
}

static const char *shape_text(struct generator *gen, const struct image *image)
{
	struct image_kind kind = {.name = gen_text(gen, "0x%x", (unsigned)image->type)};

	for (size_t i = 0; i < COUNT_OF(image_kinds); i++)
		if (image_kinds[i].type == image->type)
			kind = image_kinds[i];

	const char *text = gen_text(gen, ".image_type = %s,\n\t\t.image_width = %" PRIu64,
				    kind.name, image->width);
	if (kind.height)
		text = gen_text(gen, "%s, .image_%s = %" PRIu64, text, kind.height,
				kind.depth ? image->height : image->height * image->depth);
	if (kind.depth)
		text = gen_text(gen, "%s, .image_%s = %" PRIu64, text, kind.depth, image->depth);
	return text;
}

const char *gen_image(struct generator *gen, const char *name, const struct image *image,
		      uint64_t flags, const char *parent, const char *pixels)
{
	const char *shape = shape_text(gen, image);
	const char *access = parent ? "0" : "CL_MEM_READ_WRITE";

	if (flags & CL_MEM_READ_ONLY)
		access = "CL_MEM_READ_ONLY";
	else if (flags & CL_MEM_WRITE_ONLY)
		access = "CL_MEM_WRITE_ONLY";
	if (parent && image->row_pitch != image->width * image->pixel_size)
		shape = gen_text(gen, "%s, .image_row_pitch = %" PRIu64, shape, image->row_pitch);
	gen_line(gen, "cl_image_format %s_format = {%s};", name, format_text(gen, image));
	gen_line(gen, "cl_image_desc %s_shape = {%s};", name, shape);
	/* The member is in an anonymous union in some headers, which upsets an initializer. */
	if (parent)
		gen_line(gen, "%s_shape.buffer = %s;", name, parent);
	return gen_text(gen, "CREATE(clCreateImage, context, %s%s,\n\t\t&%s_format, &%s_shape, %s)",
			access, parent ? "" : " | CL_MEM_COPY_HOST_PTR", name, name,
			parent ? "NULL" : pixels);
}

bool gen_uses_svm(const struct generator *gen)
{
	const struct launch_job *job = &gen->spec->job;

	for (size_t i = 0; i < job->block_count; i++)
		if (job->blocks[i].kind == BLOCK_SVM)
			return true;
	return false;
}

/* A block is named after the first argument that covers all of it, or else by its index. */
static const char *name_block(struct generator *gen, size_t index)
{
	const struct launch_job *job = &gen->spec->job;
	const struct block *block = &job->blocks[index];

	for (size_t i = 0; i < job->argument_count; i++) {
		const struct job_argument *argument = &job->arguments[i];

		if (argument->object && argument->block == index && argument->size == block->size &&
		    memcmp(&argument->image, &block->image, sizeof block->image) == 0)
			return gen_text(gen, "arg%zu", i);
	}
	return gen_text(gen, "memory%zu", index);
}

/* Writes a file, unless `bytes` has no data, and returns the expression that loads it. */
static const char *load_expression(struct generator *gen, size_t index, const char *moment,
				   struct bytes bytes)
{
	const char *file = gen_text(gen, "data/%s.%s", gen->names[index], moment);

	if (bytes.data)
		gen_file(gen, file, bytes);
	return gen_text(gen, "load(\"%s\", %" PRIu64 ")", file, gen->spec->job.blocks[index].size);
}

static const char *relocate_expression(struct generator *gen, const struct block *block,
				       const char *function, const char *bytes)
{
	if (!gen->spec->job.has_pointers || block->kind == BLOCK_IMAGE)
		return bytes;
	return gen_text(gen, "%s(%s, %" PRIu64 ")", function, bytes, block->size);
}

static void fill_block(struct generator *gen, size_t index)
{
	const struct block *block = &gen->spec->job.blocks[index];
	const char *name = gen->names[index];
	const char *bytes = relocate_expression(
		gen, block, "to_present_addresses",
		load_expression(gen, index, "before", gen->spec->blocks[index].before));

	if (block->kind == BLOCK_SVM)
		gen_line(gen, "svm_write(%s, %s, %" PRIu64 ");", name, bytes, block->size);
	else if (block->kind == BLOCK_IMAGE)
		gen_line(gen, "cl_mem %s = %s;", name,
			 gen_image(gen, name, &block->image, block->flags, NULL, bytes));
	else
		gen_line(gen,
			 "cl_mem %s = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, "
			 "%" PRIu64 ",\n\t\t%s);",
			 name, block->size, bytes);
}

void gen_memory(struct generator *gen)
{
	const struct launch_job *job = &gen->spec->job;

	gen->names = must(arena_alloc(gen->arena, job->block_count, sizeof *gen->names));
	if (job->block_count)
		fputc('\n', gen->out);
	/* Pointers can be relocated only once all allocations have their addresses. */
	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];

		gen->names[i] = name_block(gen, i);
		if (block->kind == BLOCK_SVM)
			gen_line(gen, "char *%s = svm_allocate(%" PRIu64 ", %#" PRIx64 ");",
				 gen->names[i], block->size,
				 job->has_pointers ? block->address : 0);
	}
	for (size_t i = 0; i < job->block_count; i++)
		fill_block(gen, i);
}

static const char *read_back(struct generator *gen, size_t index)
{
	const struct block *block = &gen->spec->job.blocks[index];
	const struct image *image = &block->image;
	const char *name = gen->names[index];

	if (block->kind == BLOCK_IMAGE)
		return gen_text(
			gen, "read_image(%s, %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ")",
			name, image->width, image->height, image->depth, block->size);
	return relocate_expression(gen, block, "to_recorded_addresses",
				   gen_text(gen, "%s(%s, %" PRIu64 ")",
					    block->kind == BLOCK_SVM ? "svm_read" : "read_buffer",
					    name, block->size));
}

static void set_limit(struct generator *gen, const char *name, double limit)
{
	uint64_t bits;

	memcpy(&bits, &limit, sizeof bits);
	gen_line(gen, "tolerance.has_%s = true, tolerance.%s = %s;", name, name,
		 value_decimal(type_scalar(TYPE_FLOAT, sizeof limit), bits).text);
}

static void set_tolerance(struct generator *gen)
{
	const struct tolerance *given = gen->tolerance;

	if (given->has_ulp)
		gen_line(gen, "tolerance.has_ulp = true, tolerance.ulp = %" PRIu64 "u;",
			 given->ulp);
	if (given->has_rel)
		set_limit(gen, "rel", given->rel);
	if (given->has_abs)
		set_limit(gen, "abs", given->abs);
}

void gen_comparison(struct generator *gen)
{
	const struct repro_spec *spec = gen->spec;

	fputc('\n', gen->out);
	if (spec->selected->no_results_reason) {
		gen_line(gen, "puts(\"The launch ended. No result was recorded to compare.\");");
		gen_line(gen, "return 0;");
		return;
	}
	set_tolerance(gen);
	for (size_t i = 0; i < spec->job.block_count; i++) {
		const struct repro_block *block = &spec->blocks[i];

		gen_line(gen, "compare(%s_views, %s, %s);", gen->names[i], read_back(gen, i),
			 bytes_equal(block->before, block->after)
				 ? load_expression(gen, i, "before", (struct bytes){0})
				 : load_expression(gen, i, "after", block->after));
	}
	gen_line(gen, "return verdict();");
}
