/*
 * Follows a build, compile or link from the application's call until its result is recorded. With a
 * callback, the result can come before that call returns or long after, on any thread.
 */
#pragma once

#include "lib/driver/entry_points.h"
#include "shim/objects/program.h"

struct build_request {
	enum build_step step;
	cl_uint device_count;
	const cl_device_id *devices;
	const char *options;
	/* Headers with their names, or the programs to link. */
	cl_uint input_count;
	const cl_program *inputs;
	const char **names;
	/* build_begin() replaces these two with the values to pass to the driver. */
	program_callback *callback;
	void *data;
};

/* `program` is NULL for a link, whose program does not exist yet. */
struct pending_build *build_begin(cl_program program, struct build_request *request);
void build_end(struct pending_build *pending, cl_program program, cl_int status);
/* Records the program's pending build if it has ended. The application may have polled for that. */
void build_record_if_done(struct program_object *program);

void build_add_input(struct build *build, struct build_input input, struct arena *arena);
