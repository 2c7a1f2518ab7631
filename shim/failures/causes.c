/* Checks the arguments of failed calls, other than launches, against objects and device limits. */
#include "shim/failures/causes.h"

#include <inttypes.h>
#include <stdio.h>

#include "lib/driver/describe.h"
#include "shim/call.h"
#include "shim/failures/argument_text.h"
#include "shim/objects/kernel.h"

#define MAX_DEVICES 64
/* At most this many bytes of a line from a build log are quoted. */
#define MAX_QUOTED 300

/* Returns how many devices the context has. */
static size_t devices_of(cl_context context, cl_device_id devices[MAX_DEVICES])
{
	size_t size = 0;

	if (!context ||
	    driver()->clGetContextInfo(context, CL_CONTEXT_DEVICES, MAX_DEVICES * sizeof *devices,
				       devices, &size) != CL_SUCCESS)
		return 0;
	return size / sizeof *devices;
}

/* The highest value of a limit among the context's devices, or 0. The limit has `size` bytes. */
static uint64_t highest_limit(cl_context context, cl_device_info query, size_t size)
{
	cl_device_id devices[MAX_DEVICES];
	uint64_t highest = 0;

	for (size_t i = devices_of(context, devices); i--;) {
		union {
			uint32_t narrow;
			uint64_t wide;
		} limit = {.wide = 0};

		driver()->clGetDeviceInfo(devices[i], query, size, &limit, NULL);
		highest = MAX(highest, size == sizeof limit.narrow ? limit.narrow : limit.wide);
	}
	return highest;
}

static const char *allocation_too_large(const struct finished_call *call, struct arena *arena)
{
	uint64_t size = call_number(call, "size");
	uint64_t allowed = highest_limit(call_pointer(call, "context"),
					 CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong));

	if (!allowed || size <= allowed)
		return NULL;
	return arena_printf(arena,
			    "%" PRIu64 " bytes; the device allows %" PRIu64 " in one allocation",
			    size, allowed);
}

static const char *image_too_large(const struct finished_call *call, struct arena *arena)
{
	static const char *const adjectives[] = {"wide", "high", "deep"};
	static const cl_device_info limits_2d[3] = {CL_DEVICE_IMAGE2D_MAX_WIDTH,
						    CL_DEVICE_IMAGE2D_MAX_HEIGHT};
	static const cl_device_info limits_3d[3] = {CL_DEVICE_IMAGE3D_MAX_WIDTH,
						    CL_DEVICE_IMAGE3D_MAX_HEIGHT,
						    CL_DEVICE_IMAGE3D_MAX_DEPTH};
	static const cl_device_info limits_buffer[3] = {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE};
	const cl_image_desc *image = call_pointer(call, "image_desc");
	uint64_t size[] = {image ? image->image_width : call_number(call, "image_width"),
			   image ? image->image_height : call_number(call, "image_height"),
			   image ? image->image_depth : call_number(call, "image_depth")};
	bool is_3d =
		image ? image->image_type == CL_MEM_OBJECT_IMAGE3D : call_has(call, "image_depth");
	bool is_buffer = image && image->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
	const cl_device_info *queries = is_3d ? limits_3d : limits_2d;

	if (is_buffer)
		queries = limits_buffer;
	for (size_t i = 0; i < 3 && queries[i]; i++) {
		uint64_t allowed =
			highest_limit(call_pointer(call, "context"), queries[i], sizeof(size_t));

		if (allowed && size[i] > allowed)
			return arena_printf(arena,
					    "%" PRIu64 " pixels %s; the device allows %" PRIu64,
					    size[i], adjectives[i], allowed);
	}
	return NULL;
}

static const char *outside_buffer(cl_mem handle, uint64_t offset, uint64_t size,
				  struct arena *arena)
{
	HELD struct memory_object *buffer = object_find(OBJECT_MEMORY, handle);

	if (!buffer || (offset <= buffer->record.size && size <= buffer->record.size - offset))
		return NULL;
	return arena_printf(arena,
			    "%" PRIu64 " bytes at offset %" PRIu64 "; the buffer has %" PRIu64,
			    size, offset, buffer->record.size);
}

static const char *outside_image(cl_mem handle, const size_t *origin, const size_t *region,
				 struct arena *arena)
{
	HELD struct memory_object *memory = object_find(OBJECT_MEMORY, handle);

	if (!memory || memory->record.kind != MEMORY_IMAGE || !origin || !region)
		return NULL;

	const struct image *image = &memory->record.image;
	size_t size[] = {image->width, image->height, image->depth};
	for (size_t i = 0; i < 3; i++)
		if (origin[i] > size[i] || region[i] > size[i] - origin[i])
			return arena_printf(arena, "%s pixels at %s; the image has %s",
					    sizes_text(region, 3, arena),
					    sizes_text(origin, 3, arena),
					    sizes_text(size, 3, arena));
	return NULL;
}

static const char *transfer_out_of_range(const struct finished_call *call, struct arena *arena)
{
	static const struct {
		const char *buffer, *offset, *image, *origin;
	} ends[] = {
		{"buffer", "offset", "image", "origin"},
		{"src_buffer", "src_offset", "src_image", "src_origin"},
		{"dst_buffer", "dst_offset", "dst_image", "dst_origin"},
	};
	const char *cause = NULL;

	for (size_t i = 0; !cause && i < COUNT_OF(ends); i++) {
		cause = outside_buffer(call_pointer(call, ends[i].buffer),
				       call_number(call, ends[i].offset), call_number(call, "size"),
				       arena);
		if (!cause)
			cause = outside_image(call_pointer(call, ends[i].image),
					      call_pointer(call, ends[i].origin),
					      call_pointer(call, "region"), arena);
	}
	return cause;
}

static const char *bad_sub_buffer(const struct finished_call *call, struct arena *arena)
{
	const cl_buffer_region *region = call_pointer(call, "buffer_create_info");
	HELD struct memory_object *buffer =
		object_find(OBJECT_MEMORY, call_pointer(call, "buffer"));

	if (!buffer || !region ||
	    call_number(call, "buffer_create_type") != CL_BUFFER_CREATE_TYPE_REGION)
		return NULL;
	if (call->status != CL_MISALIGNED_SUB_BUFFER_OFFSET)
		return outside_buffer(buffer->object.handle, region->origin, region->size, arena);

	uint64_t bits = highest_limit(buffer->context->object.handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN,
				      sizeof(cl_uint));
	return bits ? arena_printf(arena, "offset %zu; the device needs a multiple of %" PRIu64,
				   region->origin, bits / 8)
		    : NULL;
}

static const char *bad_argument(const struct finished_call *call, struct arena *arena)
{
	HELD struct kernel_object *kernel =
		object_find(OBJECT_KERNEL, call_pointer(call, "kernel"));
	uint64_t index = call_number(call, "arg_index");

	if (!kernel)
		return NULL;
	if (index >= kernel->record.parameter_count)
		return arena_printf(arena,
				    "argument %" PRIu64 "; the kernel has %zu, counted from 0",
				    index, kernel->record.parameter_count);
	if (call->status != CL_INVALID_ARG_SIZE)
		return NULL;

	const struct parameter *parameter = &kernel->record.parameters[index];
	return arena_printf(arena, "%" PRIu64 " bytes do not fit argument %" PRIu64 "%s%s%s%s",
			    call_number(call, "arg_size"), index, *parameter->name ? ", " : "",
			    parameter->type_name, *parameter->name ? " " : "", parameter->name);
}

/* Removes the text up to "FILE:LINE:COLUMN: ", since the file is often a temporary one. */
static const char *without_position(const char *text)
{
	for (const char *at = text; at && (at = strchr(at, ':')); at++) {
		int length = 0;

		sscanf(at, ":%*[0-9]:%*[0-9]: %n", &length);
		if (length)
			return at + length;
	}
	return text;
}

/* The first line of a build's log that reports an error. */
static const char *first_error(const struct finished_call *call, struct arena *arena)
{
	cl_program program = call_pointer(call, "program");
	cl_device_id devices[MAX_DEVICES];
	size_t size = 0;

	if (!program || driver()->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices,
						   devices, &size) != CL_SUCCESS)
		return NULL;
	for (size_t i = 0; i < size / sizeof *devices; i++) {
		const char *log = describe_build_text(driver(), program, devices[i],
						      CL_PROGRAM_BUILD_LOG, arena);
		const char *error = log ? strcasestr(log, "error") : NULL;

		if (error)
			return without_position(
				arena_copy(arena, error, MIN(strcspn(error, "\r\n"), MAX_QUOTED)));
	}
	return NULL;
}

static const char *null_handle(const struct finished_call *call, struct arena *arena)
{
	static const struct {
		cl_int status;
		const char *parameter;
	} handles[] = {
		{CL_INVALID_CONTEXT, "context"},       {CL_INVALID_COMMAND_QUEUE, "command_queue"},
		{CL_INVALID_PROGRAM, "program"},       {CL_INVALID_KERNEL, "kernel"},
		{CL_INVALID_MEM_OBJECT, "buffer"},     {CL_INVALID_MEM_OBJECT, "image"},
		{CL_INVALID_MEM_OBJECT, "src_buffer"}, {CL_INVALID_MEM_OBJECT, "dst_buffer"},
	};

	for (size_t i = 0; i < COUNT_OF(handles); i++)
		if (call->status == handles[i].status && call_has(call, handles[i].parameter) &&
		    !call_pointer(call, handles[i].parameter))
			return arena_printf(arena, "%s is NULL", handles[i].parameter);
	return NULL;
}

const char *cause_of_failure(const struct finished_call *call, struct arena *arena)
{
	const char *cause = null_handle(call, arena);

	if (cause)
		return cause;
	switch (call->function->purpose) {
	case PURPOSE_LAUNCH:
		return cause_of_refused_launch(call, arena);
	case PURPOSE_ARGUMENT:
		return bad_argument(call, arena);
	case PURPOSE_MEMORY:
		if (call->status == CL_INVALID_CONTEXT)
			return NULL;
		if (call_has(call, "buffer_create_info"))
			return bad_sub_buffer(call, arena);
		return call->status == CL_INVALID_IMAGE_SIZE ? image_too_large(call, arena)
							     : allocation_too_large(call, arena);
	case PURPOSE_PROGRAM:
		return call->status == CL_BUILD_PROGRAM_FAILURE ||
				       call->status == CL_COMPILE_PROGRAM_FAILURE
			       ? first_error(call, arena)
			       : NULL;
	case PURPOSE_KERNEL:
		return call->status == CL_INVALID_KERNEL_NAME && call_pointer(call, "kernel_name")
			       ? arena_printf(arena, "the program has no kernel %s",
					      (const char *)call_pointer(call, "kernel_name"))
			       : NULL;
	default:
		return call->status == CL_INVALID_VALUE ? transfer_out_of_range(call, arena) : NULL;
	}
}
