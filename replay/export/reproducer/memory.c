/* The parts of a reproducer that fill the device's memory, and that check it afterwards. */
#include <inttypes.h>

#include "lib/base/opencl.h"
#include "lib/clc/types/pixel.h"
#include "replay/export/reproducer/draft.h"
#include "tools/view/value.h"

/* With the members of cl_image_desc that take the image's height and depth. */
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

static const char *format_text(struct draft *draft, const struct image *image)
{
	const struct type *pixel = type_of_pixel(image, draft->arena);

	if (!pixel)
		return draft_text(draft, "0x%x, 0x%x", (unsigned)image->channel_order,
				  (unsigned)image->channel_type);

	/* Its name is those of the two constants. */
	int space = (int)strcspn(pixel->name, " ");
	return draft_text(draft, "%.*s,%s", space, pixel->name, pixel->name + space);
}

static const char *shape_text(struct draft *draft, const struct image *image)
{
	struct image_kind kind = {.name = draft_text(draft, "0x%x", (unsigned)image->type)};

	for (size_t i = 0; i < COUNT_OF(image_kinds); i++)
		if (image_kinds[i].type == image->type)
			kind = image_kinds[i];

	const char *text = draft_text(draft, ".image_type = %s,\n\t\t.image_width = %" PRIu64,
				      kind.name, image->width);
	if (kind.height)
		text = draft_text(draft, "%s, .image_%s = %" PRIu64, text, kind.height,
				  kind.depth ? image->height : image->height * image->depth);
	if (kind.depth)
		text = draft_text(draft, "%s, .image_%s = %" PRIu64, text, kind.depth,
				  image->depth);
	return text;
}

const char *draft_image(struct draft *draft, const char *name, const struct image *image,
			uint64_t flags, const char *parent, const char *pixels)
{
	const char *shape = shape_text(draft, image);
	const char *access = flags & CL_MEM_READ_ONLY	 ? "CL_MEM_READ_ONLY"
			     : flags & CL_MEM_WRITE_ONLY ? "CL_MEM_WRITE_ONLY"
			     : parent			 ? "0"
							 : "CL_MEM_READ_WRITE";

	if (parent && image->row_pitch != image->width * image->pixel_size)
		shape = draft_text(draft, "%s, .image_row_pitch = %" PRIu64, shape,
				   image->row_pitch);
	draft_line(draft, "cl_image_format %s_format = {%s};", name, format_text(draft, image));
	draft_line(draft, "cl_image_desc %s_shape = {%s};", name, shape);
	/* The member is in an anonymous union in some headers, which upsets an initializer. */
	if (parent)
		draft_line(draft, "%s_shape.buffer = %s;", name, parent);
	return draft_text(draft,
			  "CREATE(clCreateImage, context, %s%s,\n\t\t&%s_format, &%s_shape, %s)",
			  access, parent ? "" : " | CL_MEM_COPY_HOST_PTR", name, name,
			  parent ? "NULL" : pixels);
}

bool draft_uses_svm(const struct draft *draft)
{
	const struct launch_job *job = &draft->scene->job;

	for (size_t i = 0; i < job->block_count; i++)
		if (job->blocks[i].kind == BLOCK_SVM)
			return true;
	return false;
}

/* After the first argument that is the whole of it, if any. */
static const char *name_block(struct draft *draft, size_t index)
{
	const struct launch_job *job = &draft->scene->job;
	const struct block *block = &job->blocks[index];

	for (size_t i = 0; i < job->argument_count; i++) {
		const struct job_argument *argument = &job->arguments[i];

		if (argument->object && argument->block == index && argument->size == block->size &&
		    memcmp(&argument->image, &block->image, sizeof block->image) == 0)
			return draft_text(draft, "arg%zu", i);
	}
	return draft_text(draft, "memory%zu", index);
}

/* Writes a file, unless `bytes` has no data, and returns the expression that loads it. */
static const char *loaded(struct draft *draft, size_t index, const char *moment, struct bytes bytes)
{
	const char *file = draft_text(draft, "data/%s.%s", draft->names[index], moment);

	if (bytes.data)
		draft_file(draft, file, bytes);
	return draft_text(draft, "load(\"%s\", %" PRIu64 ")", file,
			  draft->scene->job.blocks[index].size);
}

static const char *relocated(struct draft *draft, const struct block *block, const char *function,
			     const char *bytes)
{
	if (!draft->scene->job.has_pointers || block->kind == BLOCK_IMAGE)
		return bytes;
	return draft_text(draft, "%s(%s, %" PRIu64 ")", function, bytes, block->size);
}

static void fill_block(struct draft *draft, size_t index)
{
	const struct block *block = &draft->scene->job.blocks[index];
	const char *name = draft->names[index];
	const char *bytes =
		relocated(draft, block, "to_present_addresses",
			  loaded(draft, index, "before", draft->scene->blocks[index].before));

	if (block->kind == BLOCK_SVM)
		draft_line(draft, "svm_write(%s, %s, %" PRIu64 ");", name, bytes, block->size);
	else if (block->kind == BLOCK_IMAGE)
		draft_line(draft, "cl_mem %s = %s;", name,
			   draft_image(draft, name, &block->image, block->flags, NULL, bytes));
	else
		draft_line(draft,
			   "cl_mem %s = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, "
			   "%" PRIu64 ",\n\t\t%s);",
			   name, block->size, bytes);
}

void draft_memory(struct draft *draft)
{
	const struct launch_job *job = &draft->scene->job;

	draft->names = must(arena_alloc(draft->arena, job->block_count, sizeof *draft->names));
	if (job->block_count)
		fputc('\n', draft->out);
	/* Pointers can be relocated only once all allocations have their addresses. */
	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];

		draft->names[i] = name_block(draft, i);
		if (block->kind == BLOCK_SVM)
			draft_line(draft, "char *%s = svm_allocate(%" PRIu64 ", %#" PRIx64 ");",
				   draft->names[i], block->size,
				   job->has_pointers ? block->address : 0);
	}
	for (size_t i = 0; i < job->block_count; i++)
		fill_block(draft, i);
}

static const char *read_back(struct draft *draft, size_t index)
{
	const struct block *block = &draft->scene->job.blocks[index];
	const struct image *image = &block->image;
	const char *name = draft->names[index];

	if (block->kind == BLOCK_IMAGE)
		return draft_text(
			draft, "read_image(%s, %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ")",
			name, image->width, image->height, image->depth, block->size);
	return relocated(draft, block, "to_recorded_addresses",
			 draft_text(draft, "%s(%s, %" PRIu64 ")",
				    block->kind == BLOCK_SVM ? "svm_read" : "read_buffer", name,
				    block->size));
}

static void set_limit(struct draft *draft, const char *name, double limit)
{
	uint64_t bits;

	memcpy(&bits, &limit, sizeof bits);
	draft_line(draft, "tolerance.has_%s = true, tolerance.%s = %s;", name, name,
		   value_decimal(type_scalar(TYPE_FLOAT, sizeof limit), bits).text);
}

static void set_tolerance(struct draft *draft)
{
	const struct tolerance *given = draft->tolerance;

	if (given->has_ulp)
		draft_line(draft, "tolerance.has_ulp = true, tolerance.ulp = %" PRIu64 "u;",
			   given->ulp);
	if (given->has_rel)
		set_limit(draft, "rel", given->rel);
	if (given->has_abs)
		set_limit(draft, "abs", given->abs);
}

void draft_comparison(struct draft *draft)
{
	const struct scene *scene = draft->scene;

	fputc('\n', draft->out);
	if (scene->pick->no_results) {
		draft_line(draft,
			   "puts(\"The launch ended. No result was recorded to compare.\");");
		draft_line(draft, "return 0;");
		return;
	}
	set_tolerance(draft);
	for (size_t i = 0; i < scene->job.block_count; i++) {
		const struct scene_block *block = &scene->blocks[i];

		draft_line(draft, "compare(%s_views, %s, %s);", draft->names[i],
			   read_back(draft, i),
			   bytes_equal(block->before, block->after)
				   ? loaded(draft, i, "before", (struct bytes){0})
				   : loaded(draft, i, "after", block->after));
	}
	draft_line(draft, "return verdict();");
}
