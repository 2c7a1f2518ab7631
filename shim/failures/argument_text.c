/*
 * Formats each argument according to its parameter's name, and describes handles by their objects.
 */
#include "shim/failures/argument_text.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "shim/objects/kernel.h"

const char *sizes_text(const size_t *sizes, size_t count, struct arena *arena)
{
	if (count == 1)
		return arena_printf(arena, "%zu", sizes[0]);
	if (count == 2)
		return arena_printf(arena, "{%zu, %zu}", sizes[0], sizes[1]);
	return arena_printf(arena, "{%zu, %zu, %zu}", sizes[0], sizes[1], sizes[2]);
}

static const char *memory_text(const struct memory_object *memory, struct arena *arena)
{
	const struct image *image = &memory->record.image;
	uint64_t id = record_ref_id(memory->object.ref);

	if (memory->record.kind == MEMORY_IMAGE)
		return arena_printf(arena,
				    "image %" PRIu64 " (%" PRIu64 " x %" PRIu64 " x %" PRIu64 ")",
				    id, image->width, image->height, image->depth);
	return arena_printf(arena, "buffer %" PRIu64 " (%" PRIu64 " bytes)", id,
			    memory->record.size);
}

static const char *handle_text(const void *handle, struct arena *arena)
{
	HELD struct object *object = object_find(OBJECT_ANY, handle);

	switch (object ? object->kind : OBJECT_ANY) {
	case OBJECT_DEVICE:
		return object->ref
			       ? arena_strdup(arena, ((struct device *)object->ref->record)->name)
			       : NULL;
	case OBJECT_CONTEXT:
		return arena_printf(arena, "context %" PRIu64,
				    ((struct context_object *)object)->id);
	case OBJECT_QUEUE:
		return arena_printf(arena, "queue %" PRIu64, record_ref_id(object->ref));
	case OBJECT_MEMORY:
		return memory_text((struct memory_object *)object, arena);
	case OBJECT_PROGRAM:
		return arena_printf(arena, "program %" PRIu64,
				    ((struct program_object *)object)->id);
	case OBJECT_KERNEL:
		return arena_strdup(arena, ((struct kernel_object *)object)->record.name);
	default:
		return "not NULL";
	}
}

static bool matches(const char *name, const char *pattern)
{
	return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

static const char *image_text(const cl_image_desc *image, struct arena *arena)
{
	return arena_printf(arena,
			    "{type 0x%x, width %zu, height %zu, depth %zu, array size %zu, "
			    "row pitch %zu, slice pitch %zu}",
			    image->image_type, image->image_width, image->image_height,
			    image->image_depth, image->image_array_size, image->image_row_pitch,
			    image->image_slice_pitch);
}

static const char *pointer_text(const struct finished_call *call, const char *name,
				const void *pointer, struct arena *arena)
{
	uint64_t dimensions = call_number(call, "work_dim");
	const cl_image_format *format = pointer;

	if (!pointer)
		return "NULL";
	if (matches(name, "*_work_*") && dimensions >= 1 && dimensions <= 3)
		return sizes_text(pointer, dimensions, arena);
	if (matches(name, "@(*origin|region)"))
		return sizes_text(pointer, 3, arena);
	if (matches(name, "@(options|kernel_name*)"))
		return arena_printf(arena, "\"%s\"", (const char *)pointer);
	if (matches(name, "image_format"))
		return arena_printf(arena, "{order 0x%x, type 0x%x}", format->image_channel_order,
				    format->image_channel_data_type);
	if (matches(name, "image_desc"))
		return image_text(pointer, arena);
	if (matches(name, "buffer_create_info") &&
	    call_number(call, "buffer_create_type") == CL_BUFFER_CREATE_TYPE_REGION)
		return sizes_text(pointer, 2, arena);
	return handle_text(pointer, arena);
}

static const char *value_text(const struct finished_call *call, const char *name,
			      struct call_value value, struct arena *arena)
{
	if (value.is_pointer)
		return pointer_text(call, name, (void *)(uintptr_t)value.bits, arena);
	if (matches(name, "@(*flags*|*_type|*_mode|properties|param_name)"))
		return arena_printf(arena, "0x%" PRIx64, value.bits);
	/* Printed as signed, since an absurdly large size is usually a negative one. */
	return arena_printf(arena, "%" PRId64, (int64_t)value.bits);
}

void argument_text_fill(const struct finished_call *call, struct failed_call *record,
			struct arena *arena)
{
	const char *const *names = call->function->parameters;

	record->arguments = arena_alloc(arena, call->value_count, sizeof *record->arguments);
	for (size_t i = 0; i < call->value_count && (!names[0] || names[i]); i++) {
		const char *name = names[0] ? names[i] : arena_printf(arena, "argument %zu", i);

		if (arena->failed)
			return;
		record->arguments[record->argument_count++] = (struct call_argument){
			name, value_text(call, name, call->values[i], arena)};
	}
}
