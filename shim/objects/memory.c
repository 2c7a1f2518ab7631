/* Describes each memory object as a range of its root, and decides whether it can be recorded. */
#include "shim/objects/memory.h"

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/objects/allocations.h"

#define HOST_CANNOT_READ (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)

static void destroy_memory(void *object)
{
	struct memory_object *memory = object;

	for (struct mapping *next; memory->mappings; memory->mappings = next) {
		next = memory->mappings->next;
		free(memory->mappings);
	}
	free(memory->digest_cache);
	object_drop(memory->context);
}

static struct memory_object *memory_new(const void *handle, cl_context context,
					enum memory_kind kind, uint64_t flags, uint64_t size)
{
	HELD struct context_object *owner = handle ? context_get(context) : NULL;
	struct memory_object *memory =
		owner ? object_new(OBJECT_MEMORY, sizeof *memory, handle) : NULL;

	if (!memory)
		return NULL;
	memory->object.destroy = destroy_memory;
	memory->root = memory;
	memory->context = object_hold(owner);
	memory->host_can_read = !(flags & HOST_CANNOT_READ);
	memory->record =
		(struct memory){.context = owner->id, .kind = kind, .flags = flags, .size = size};
	return memory;
}

static void make_view_of(struct memory_object *memory, struct memory_object *parent,
			 uint64_t offset)
{
	object_set_parent(memory, parent);
	memory->root = parent->root;
	memory->record.root = parent->root->record.id;
	memory->record.offset = parent->record.offset + offset;
	memory->host_can_read &= parent->host_can_read;
	if (!memory->unsupported)
		memory->unsupported = parent->unsupported;
	if (offset > parent->record.size || memory->record.size > parent->record.size - offset)
		memory->unsupported =
			"memory that reaches outside the object that it was made from";
}

static void make_record(struct memory_object *memory)
{
	struct memory *record = &memory->record;

	if (!memory->unsupported && (!record->size || record->size > CONTENT_MAX_SIZE))
		memory->unsupported = "memory that is empty, or larger than 1 TiB";
	if (memory->unsupported)
		*record = (struct memory){
			.context = record->context, .kind = MEMORY_OTHER, .flags = record->flags};
	memory->object.ref = record_ref_new(RECORD_MEMORY, record);
	record->id = record_ref_id(memory->object.ref);
	if (memory->root != memory)
		record_ref_add_dependency(memory->object.ref, memory->root->object.ref);
}

/* Returns `memory`. Its record is published only with the first command that uses it. */
static struct memory_object *register_memory(struct memory_object *memory)
{
	if (memory) {
		make_record(memory);
		object_register(object_hold(memory));
	}
	return memory;
}

struct memory_object *buffer_track(cl_mem handle, cl_context context, cl_mem_flags flags,
				   size_t size, const void *host)
{
	struct memory_object *buffer = memory_new(handle, context, MEMORY_BUFFER, flags, size);

	if (!buffer || !(flags & CL_MEM_USE_HOST_PTR))
		return register_memory(buffer);

	HELD struct memory_object *allocation = allocation_containing(host, size);
	if (allocation && allocation->context == buffer->context)
		make_view_of(buffer, allocation, (uintptr_t)host - allocation->record.address);
	else
		buffer->record.address = (uintptr_t)host;
	return register_memory(buffer);
}

void sub_buffer_track(cl_mem handle, cl_mem parent_handle, cl_mem_flags flags,
		      const cl_buffer_region *region)
{
	HELD struct memory_object *parent =
		handle ? object_find(OBJECT_MEMORY, parent_handle) : NULL;
	HELD struct memory_object *buffer =
		parent ? memory_new(handle, parent->context->object.handle, MEMORY_BUFFER, flags,
				    region->size)
		       : NULL;

	if (!buffer) {
		object_unregister(handle);
		return;
	}
	make_view_of(buffer, parent, region->origin);
	register_memory(buffer);
}

static struct image image_geometry(cl_mem handle, const cl_image_format *format,
				   const cl_image_desc *description)
{
	struct image image = {
		.type = description->image_type,
		.channel_order = format->image_channel_order,
		.channel_type = format->image_channel_data_type,
		.width = description->image_width,
		.height = 1,
		.depth = 1,
	};
	size_t pixel_size = 0;

	if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
		image.height = description->image_array_size;
	else if (image.type != CL_MEM_OBJECT_IMAGE1D && image.type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
		image.height = description->image_height;
	if (image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
		image.depth = description->image_array_size;
	else if (image.type == CL_MEM_OBJECT_IMAGE3D)
		image.depth = description->image_depth;
	driver()->clGetImageInfo(handle, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size, &pixel_size,
				 NULL);
	image.pixel_size = pixel_size;
	image.row_pitch = image.width * image.pixel_size;
	return image;
}

/* The layers of a 1D array count as its rows. */
static uint64_t pitch_within(const struct memory_object *parent, cl_mem handle,
			     const struct image *image, const cl_image_desc *description)
{
	size_t pitch = 0;

	if (parent->record.kind == MEMORY_IMAGE)
		return MAX(parent->record.image.row_pitch, image->row_pitch);
	if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY && description->image_slice_pitch)
		pitch = description->image_slice_pitch;
	else if (image->type != CL_MEM_OBJECT_IMAGE1D &&
		 image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
		driver()->clGetImageInfo(handle, CL_IMAGE_ROW_PITCH, sizeof pitch, &pitch, NULL);
	return MAX(pitch, image->row_pitch);
}

struct memory_object *image_track(cl_mem handle, cl_context context, cl_mem_flags flags,
				  const cl_image_format *format, const cl_image_desc *description,
				  const void *host)
{
	struct memory_object *memory = memory_new(handle, context, MEMORY_IMAGE, flags, 0);

	if (!memory)
		return NULL;

	HELD struct memory_object *parent = object_find(OBJECT_MEMORY, description->buffer);
	struct image *image = &memory->record.image;
	*image = image_geometry(handle, format, description);
	if (parent)
		image->row_pitch = pitch_within(parent, handle, image, description);
	memory->record.size = image->row_pitch * image->height * image->depth;
	memory->record.address = flags & CL_MEM_USE_HOST_PTR ? (uintptr_t)host : 0;
	if (description->num_mip_levels > 1 || description->num_samples > 0)
		memory->unsupported = "a mipmapped or multi-sample image";
	else if (!image->pixel_size || image->pixel_size > 16 || image->channel_order > 0x1fff)
		memory->unsupported = "an image in a vendor's own format";
	else if (description->buffer && !parent)
		memory->unsupported = "an image over memory whose creation was not seen";
	else if (parent && image->depth > 1 &&
		 description->image_slice_pitch > image->row_pitch * image->height)
		memory->unsupported = "an image over a buffer, with gaps between its slices";
	if (parent)
		make_view_of(memory, parent, 0);
	return register_memory(memory);
}

void unsupported_memory_track(cl_mem handle, cl_context context, const char *reason)
{
	HELD struct memory_object *memory = memory_new(handle, context, MEMORY_OTHER, 0, 0);

	if (memory)
		memory->unsupported = reason;
	register_memory(memory);
}

struct memory_object *allocation_new(enum memory_kind kind, cl_context context, uint64_t flags,
				     const void *address, size_t size)
{
	struct memory_object *memory = memory_new(address, context, kind, flags, size);

	if (memory) {
		memory->record.address = (uintptr_t)address;
		memory->host_can_read = true;
		make_record(memory);
	}
	return memory;
}

void memory_mark_host_data(struct memory_object *memory, struct region region)
{
	struct memory_object *root = memory->root;

	region.offset += memory->record.offset;
	tracking_lock();
	if (!root->host_data_end || region.offset < root->host_data_start)
		root->host_data_start = region.offset;
	if (region_end(&region) > root->host_data_end)
		root->host_data_end = region_end(&region);
	tracking_unlock();
}

struct memory_object *memory_hold_for_command(struct memory_object *memory)
{
	memory->root->command_count++;
	return object_hold(memory);
}

void memory_drop_for_command(struct memory_object *memory)
{
	struct memory_object *root = memory->root;
	memory_free *real =
		--root->command_count ? NULL : atomic_exchange(&root->free_at_end, NULL);

	if (real)
		real(root->context->object.handle, root->object.handle);
	object_drop(memory);
}

struct region memory_whole(const struct memory_object *memory)
{
	const struct image *image = &memory->record.image;

	if (memory->record.kind != MEMORY_IMAGE)
		return region_range(0, memory->record.size);
	return image_region(memory, (size_t[3]){0},
			    (size_t[3]){image->width, image->height, image->depth});
}

struct region image_region(const struct memory_object *memory, const size_t *origin,
			   const size_t *size)
{
	if (!memory || memory->record.kind != MEMORY_IMAGE || !origin || !size)
		return (struct region){0};

	const struct image *image = &memory->record.image;
	uint64_t slice_pitch = image->row_pitch * image->height;
	return (struct region){
		origin[0] * image->pixel_size + origin[1] * image->row_pitch +
			origin[2] * slice_pitch,
		size[0] * image->pixel_size,
		size[1],
		size[2],
		image->row_pitch,
		slice_pitch,
	};
}

void mapping_add(struct memory_object *memory, void *pointer, struct region region, bool writes)
{
	struct mapping *mapping = memory ? oom_checked(malloc(sizeof *mapping)) : NULL;

	if (!mapping)
		return;
	tracking_lock();
	*mapping = (struct mapping){memory->mappings, pointer, region, writes};
	memory->mappings = mapping;
	tracking_unlock();
}

bool memory_is_mapped(const struct memory_object *memory)
{
	tracking_lock();
	bool is_mapped = memory->mappings || memory->root->mappings;
	tracking_unlock();
	return is_mapped;
}

bool mapping_find(struct memory_object *memory, const void *pointer, bool remove,
		  struct mapping *found)
{
	if (!memory)
		return false;
	tracking_lock();
	struct mapping **link = &memory->mappings;
	while (*link && (*link)->pointer != pointer)
		link = &(*link)->next;

	struct mapping *mapping = *link;
	bool exists = mapping != NULL;
	if (exists)
		*found = *mapping;
	if (exists && remove) {
		*link = mapping->next;
		free(mapping);
	}
	tracking_unlock();
	return exists;
}
