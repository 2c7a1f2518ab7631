/* Hooks that make and release buffers, images, pipes and samplers. */
#include "shim/objects/memory.h"
#include "shim/capture/session.h"
#include "shim/commands/host.h"
#include "shim/commands/upload_watch.h"
#include "shim/hooks/hooks.h"

#define HAS_HOST_DATA (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)

/*
 * The core flags, and the vendors' flags that only say where the bytes lie and how they are cached.
 * Any other flag may change what host_ptr points to, or share the bytes with something else.
 */
#define CORE_FLAGS 0x1fff
#define INTEL_PLACEMENT_FLAGS 0xff0000
#define IMG_CACHING_FLAGS 0xc000000
#define KNOWN_FLAGS ((cl_mem_flags)(CORE_FLAGS | INTEL_PLACEMENT_FLAGS | IMG_CACHING_FLAGS))

/* Properties that are harmless in the same way. Each is followed by one value. */
#define MEM_ALLOC_FLAGS_IMG 0x40d7
#define MEM_ALLOC_FLAGS_INTEL 0x4195
#define MEM_BUFFER_LOCATION_INTEL 0x419e
#define MEM_CHANNEL_INTEL 0x4213
#define MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define MEM_FLAGS_INTEL 0x10001

static bool is_known_property(cl_ulong name)
{
	return name == CL_MEM_FLAGS || name == MEM_ALLOC_FLAGS_IMG ||
	       name == MEM_ALLOC_FLAGS_INTEL || name == MEM_BUFFER_LOCATION_INTEL ||
	       name == MEM_CHANNEL_INTEL || name == MEM_DEVICE_PRIVATE_ADDRESS_EXT ||
	       name == MEM_FLAGS_INTEL;
}

/* If an unknown flag or property was given, tracks the memory as unsupported and returns true. */
static bool track_if_unknown(cl_mem handle, cl_context context, cl_mem_flags flags,
			     const cl_ulong *properties)
{
	const char *reason = flags & ~KNOWN_FLAGS ? "memory made with an extension's flag" : NULL;

	for (const cl_ulong *at = properties; handle && !reason && at && *at; at += 2)
		if (!is_known_property(*at))
			reason = "memory that was imported, or made with an extension's property";
	if (reason)
		unsupported_memory_track(handle, context, reason);
	return reason != NULL;
}

static cl_mem track_buffer(cl_mem handle, cl_context context, const cl_ulong *properties,
			   cl_mem_flags flags, size_t size, const void *host)
{
	if (track_if_unknown(handle, context, flags, properties))
		return handle;

	HELD struct memory_object *buffer = buffer_track(handle, context, flags, size, host);
	/* A property may let kernels reach the buffer by its address, without being given it. */
	if (buffer && properties && *properties)
		buffer->root->is_exposed = true;
	if (buffer && flags & HAS_HOST_DATA) {
		memory_mark_host_data(buffer, region_range(0, size));
		host_record_creation(buffer, host, region_range(0, size));
	}
	return handle;
}

cl_mem hook_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
			   cl_int *status)
{
	return track_buffer(driver()->clCreateBuffer(context, flags, size, host, status), context,
			    NULL, flags, size, host);
}

cl_mem hook_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
					 cl_mem_flags flags, size_t size, void *host,
					 cl_int *status)
{
	return hook_clCreateBufferWithPropertiesINTEL(driver()->clCreateBufferWithProperties,
						      context, properties, flags, size, host,
						      status);
}

cl_mem hook_clCreateBufferWithPropertiesINTEL(real_clCreateBufferWithPropertiesINTEL *real,
					      cl_context context, const cl_ulong *properties,
					      cl_mem_flags flags, size_t size, void *host,
					      cl_int *status)
{
	cl_mem buffer = real(context, properties, flags, size, host, status);

	/* The flags may have come among the properties. */
	if (buffer && properties)
		driver()->clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
	return track_buffer(buffer, context, properties, flags, size, host);
}

cl_mem hook_clCreateBufferNV(real_clCreateBufferNV *real, cl_context context, cl_mem_flags flags,
			     cl_bitfield placement, size_t size, void *host, cl_int *status)
{
	return track_buffer(real(context, flags, placement, size, host, status), context, NULL,
			    flags, size, host);
}

cl_mem hook_clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
			      const void *region, cl_int *status)
{
	cl_mem buffer = driver()->clCreateSubBuffer(parent, flags, type, region, status);

	if (type == CL_BUFFER_CREATE_TYPE_REGION && !(flags & ~KNOWN_FLAGS))
		sub_buffer_track(buffer, parent, flags, region);
	else
		object_unregister(buffer);
	return buffer;
}

static struct region host_layout(const struct memory_object *image,
				 const cl_image_desc *description)
{
	struct region layout = memory_whole(image);

	if (description->image_row_pitch)
		layout.row_pitch = description->image_row_pitch;
	if (description->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY &&
	    description->image_slice_pitch)
		layout.row_pitch = description->image_slice_pitch;
	layout.slice_pitch = description->image_slice_pitch ? description->image_slice_pitch
							    : layout.row_pitch * layout.height;
	return layout;
}

static cl_mem track_image(cl_mem handle, cl_context context, const cl_ulong *properties,
			  cl_mem_flags flags, const cl_image_format *format,
			  const cl_image_desc *description, const void *host)
{
	if (track_if_unknown(handle, context, flags, properties))
		return handle;
	if (!format || !description) {
		unsupported_memory_track(handle, context, "an image whose format was not given");
		return handle;
	}

	HELD struct memory_object *image =
		image_track(handle, context, flags, format, description, host);
	if (image && flags & HAS_HOST_DATA)
		host_record_creation(image, host, host_layout(image, description));
	return handle;
}

cl_mem hook_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
			  const cl_image_desc *description, void *host, cl_int *status)
{
	return track_image(
		driver()->clCreateImage(context, flags, format, description, host, status), context,
		NULL, flags, format, description, host);
}

cl_mem hook_clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
					cl_mem_flags flags, const cl_image_format *format,
					const cl_image_desc *description, void *host,
					cl_int *status)
{
	cl_mem image = driver()->clCreateImageWithProperties(context, properties, flags, format,
							     description, host, status);

	return track_image(image, context, properties, flags, format, description, host);
}

cl_mem hook_clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
			    size_t width, size_t height, size_t row_pitch, void *host,
			    cl_int *status)
{
	cl_mem image = driver()->clCreateImage2D(context, flags, format, width, height, row_pitch,
						 host, status);
	cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height,
				     .image_row_pitch = row_pitch};

	return track_image(image, context, NULL, flags, format, &description, host);
}

cl_mem hook_clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
			    size_t width, size_t height, size_t depth, size_t row_pitch,
			    size_t slice_pitch, void *host, cl_int *status)
{
	cl_mem image = driver()->clCreateImage3D(context, flags, format, width, height, depth,
						 row_pitch, slice_pitch, host, status);
	cl_image_desc description = {
		CL_MEM_OBJECT_IMAGE3D,		 width, height, depth, .image_row_pitch = row_pitch,
		.image_slice_pitch = slice_pitch};

	return track_image(image, context, NULL, flags, format, &description, host);
}

cl_mem hook_clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size,
			 cl_uint packets, const cl_pipe_properties *properties, cl_int *status)
{
	cl_mem pipe =
		driver()->clCreatePipe(context, flags, packet_size, packets, properties, status);

	unsupported_memory_track(pipe, context, "a pipe");
	return pipe;
}

cl_int hook_clRetainMemObject(cl_mem memory)
{
	object_retain(OBJECT_MEMORY, memory);
	return driver()->clRetainMemObject(memory);
}

cl_int hook_clReleaseMemObject(cl_mem memory)
{
	object_release(OBJECT_MEMORY, memory);
	return driver()->clReleaseMemObject(memory);
}

struct destructor {
	memory_callback *function;
	void *data;
};

static void on_destroyed(cl_mem memory, void *data)
{
	struct destructor destructor = *(struct destructor *)data;
	struct call outer = call_suspend();

	upload_watch_end_all();
	free(data);
	destructor.function(memory, destructor.data);
	call_resume(outer);
}

cl_int hook_clSetMemObjectDestructorCallback(cl_mem memory, memory_callback *function, void *data)
{
	struct destructor *destructor = function ? oom_checked(malloc(sizeof *destructor)) : NULL;

	if (!destructor)
		return driver()->clSetMemObjectDestructorCallback(memory, function, data);
	*destructor = (struct destructor){function, data};

	cl_int status =
		driver()->clSetMemObjectDestructorCallback(memory, on_destroyed, destructor);
	if (status != CL_SUCCESS)
		free(destructor);
	return status;
}

static cl_sampler track_sampler(cl_sampler handle, struct sampler settings, const char *unsupported)
{
	struct sampler_object *sampler = object_new(OBJECT_SAMPLER, sizeof *sampler, handle);

	if (sampler) {
		sampler->sampler = settings;
		sampler->unsupported = unsupported;
		object_register(sampler);
	}
	return handle;
}

cl_sampler hook_clCreateSampler(cl_context context, cl_bool normalized,
				cl_addressing_mode addressing, cl_filter_mode filter,
				cl_int *status)
{
	return track_sampler(
		driver()->clCreateSampler(context, normalized, addressing, filter, status),
		(struct sampler){normalized, addressing, filter}, NULL);
}

cl_sampler hook_clCreateSamplerWithProperties(cl_context context,
					      const cl_sampler_properties *properties,
					      cl_int *status)
{
	cl_sampler sampler = driver()->clCreateSamplerWithProperties(context, properties, status);
	struct sampler settings = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
	const char *unsupported = NULL;

	for (const cl_sampler_properties *at = properties; sampler && at && *at; at += 2) {
		if (*at == CL_SAMPLER_NORMALIZED_COORDS)
			settings.normalized = (uint32_t)at[1];
		else if (*at == CL_SAMPLER_ADDRESSING_MODE)
			settings.addressing = (uint32_t)at[1];
		else if (*at == CL_SAMPLER_FILTER_MODE)
			settings.filter = (uint32_t)at[1];
		else
			unsupported = "a sampler with an extension's properties";
	}
	return track_sampler(sampler, settings, unsupported);
}

cl_int hook_clRetainSampler(cl_sampler sampler)
{
	object_retain(OBJECT_SAMPLER, sampler);
	return driver()->clRetainSampler(sampler);
}

cl_int hook_clReleaseSampler(cl_sampler sampler)
{
	object_release(OBJECT_SAMPLER, sampler);
	return driver()->clReleaseSampler(sampler);
}
