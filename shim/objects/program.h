/* Programs, and their latest build for each device. */
#pragma once

#include "shim/intercept/forwarding.h"
#include "shim/objects/pointer_use.h"
#include "shim/objects/queue.h"

struct program_object {
	struct object object;
	uint64_t id;
	enum build_form form;
	/* Source, IL or the names of built-in kernels. */
	struct bytes code;
	/* The source that reached the inner layer, if a tool changed it on the way. */
	struct bytes passed_code;
	struct program_device {
		struct device_object *device;
		struct bytes binary;
		struct record_ref *build;
	} * devices;
	size_t device_count;
	struct build_input *constants;
	size_t constant_count;
	/* The kernel records made so far: one for each name and build. */
	struct record_ref **kernels;
	size_t kernel_count;
	/* Combined over all the program's builds for devices that can reach the host's memory. */
	_Atomic(enum pointer_use) pointer_use;
	/* A build that may still be running. */
	struct pending_build *pending;
};

struct bytes code_join(enum build_form form, cl_uint count, const char **strings,
		       const size_t *lengths, struct arena *arena);

/* Returns the program with a hold, or NULL if `handle` is NULL. Its code is the strings joined. */
struct program_object *program_track(cl_program handle, enum build_form form, cl_uint count,
				     const char **strings, const size_t *lengths);
/* Records what the driver got in place of the source, if a tool changed or replaced that. */
void program_set_forwarded(struct program_object *program, const struct forwarding *forwarding);
void program_set_binary(struct program_object *program, cl_device_id device, struct bytes binary);
void program_set_constant(struct program_object *program, cl_uint id, struct bytes value);

/* Starts a build record for one of the program's devices, with what the program itself knows. */
struct build program_describe(struct program_object *program, struct device_object *device,
			      struct arena *arena);
/* Makes `build` the program's build for the device, and publishes it. Takes over the hold. */
void program_set_build(struct program_object *program, struct device_object *device,
		       struct record_ref *build);
/* The build that serves a device, with a hold; or NULL. */
struct record_ref *program_build(struct program_object *program, struct device_object *device);

/* Remembers which build a binary came from, when the application fetches that binary. */
void binary_remember(struct record_ref *build, struct bytes binary);
/* Copies a record from program_describe(). Its device and its origin become its dependencies. */
struct record_ref *build_ref_new(struct build *record, struct device_object *device);
