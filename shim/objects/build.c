/* Copies a build's request, and makes one record for each device when the build ends. */
#include "shim/objects/build.h"

#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/driver/describe.h"
#include "lib/driver/includes.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/private_fds.h"
#include "shim/capture/session.h"
#include "shim/failures/failures.h"
#include "shim/intercept/forwarding.h"
#include "shim/stacks/call_site.h"

struct pending_build {
	/* The hook, the callback and the program each have a hold. */
	struct object object;
	pthread_mutex_t mutex;
	bool recorded;
	/*
	 * The function's name, if a call with a callback has succeeded and failures_observe_build()
	 * has not been told the build's outcome yet.
	 */
	const char *unreported_call;
	/* The first error among the devices' builds. */
	cl_int outcome;
	const cl_icd_dispatch *driver;
	struct build_request request;
	struct program_object *program, **inputs;
	const char *directory;
	struct record_ref *site;
	struct forwarding forwarding;
};

void build_add_input(struct build *build, struct build_input input, struct arena *arena)
{
	struct build_input *inputs =
		oom_checked(arena_grow(arena, build->inputs, build->input_count, sizeof input));

	if (inputs) {
		inputs[build->input_count++] = input;
		build->inputs = inputs;
	}
}

static void destroy_pending(void *object)
{
	struct pending_build *pending = object;

	for (cl_uint i = 0; pending->inputs && i < pending->request.input_count; i++)
		object_drop(pending->inputs[i]);
	object_drop(pending->program);
}

/* Other errors mean that the call was refused, and left the program's builds as they were. */
static bool was_attempted(cl_int status)
{
	return status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE ||
	       status == CL_COMPILE_PROGRAM_FAILURE || status == CL_LINK_PROGRAM_FAILURE ||
	       status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
	       status == CL_INVALID_LINKER_OPTIONS;
}

static cl_build_status status_on(cl_program program, cl_device_id device)
{
	cl_build_status status = CL_BUILD_NONE;

	driver()->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status,
					&status, NULL);
	return status;
}

static void *query_program(cl_program program, cl_program_info query, size_t *size,
			   struct arena *arena)
{
	void *value = NULL;

	if (driver()->clGetProgramInfo(program, query, 0, NULL, size) == CL_SUCCESS && *size)
		value = oom_checked(arena_alloc(arena, *size + 1, 1));
	if (!value || driver()->clGetProgramInfo(program, query, *size, value, NULL) != CL_SUCCESS)
		*size = 0;
	return value;
}

/* Whether the driver's source is what was passed, but for the line breaks that some drivers add. */
static bool same_but_for_line_ends(const char *held, struct bytes passed)
{
	const char *at = passed.data, *end = at + passed.size;

	for (; *held; held++)
		if (at < end && *held == *at)
			at++;
		else if (*held != '\n')
			return false;
	return at == end || !*at;
}

/*
 * The source that was built, if it differs from the application's. The driver's own answer is
 * preferred, since a driver may swap source too. But a tool may answer the query with the original,
 * and then what reached the inner layer counts.
 */
static struct bytes swapped_source(const struct program_object *program, struct arena *arena)
{
	size_t size = 0;
	const char *held =
		program->form == FORM_SOURCE
			? query_program(program->object.handle, CL_PROGRAM_SOURCE, &size, arena)
			: NULL;

	if (!size || !*held || same_but_for_line_ends(held, program->code))
		return program->passed_code;
	return (struct bytes){held, strlen(held)};
}

static void describe_result(const struct pending_build *pending, struct device_object *device,
			    cl_int status, struct build *record, struct arena *arena)
{
	static const cl_int failures[] = {
		[STEP_BUILD] = CL_BUILD_PROGRAM_FAILURE,
		[STEP_COMPILE] = CL_COMPILE_PROGRAM_FAILURE,
		[STEP_LINK] = CL_LINK_PROGRAM_FAILURE,
	};
	cl_program program = pending->program->object.handle;
	cl_device_id handle = device->object.handle;
	cl_build_status outcome = status_on(program, handle);
	size_t globals = 0;

	record->step = pending->request.step;
	record->requested = pending->request.options;
	record->passed =
		pending->forwarding.reached_driver ? pending->forwarding.at_driver.options : NULL;
	record->directory = pending->directory;
	record->swapped_code = swapped_source(pending->program, arena);
	record->reported =
		describe_build_text(driver(), program, handle, CL_PROGRAM_BUILD_OPTIONS, arena);
	record->log = describe_build_text(driver(), program, handle, CL_PROGRAM_BUILD_LOG, arena);
	/* A failure on one device does not undo the success on another. */
	if (status != CL_SUCCESS)
		record->status = outcome == CL_BUILD_SUCCESS && status == failures[record->step]
					 ? CL_SUCCESS
					 : status;
	else if (outcome == CL_BUILD_ERROR)
		record->status = failures[record->step];
	if (device->version >= 200 && !record->status && record->step != STEP_COMPILE)
		driver()->clGetProgramBuildInfo(program, handle,
						CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
						sizeof globals, &globals, NULL);
	record->globals_size = globals;
}

/*
 * A capture may not hold a header whose name climbs out with "..". Such a header is recorded as a
 * file at the path that results.
 */
static struct build_input header_input(const struct pending_build *pending, cl_uint index,
				       struct arena *arena)
{
	const char *name = pending->request.names[index];
	struct build_input input = {INPUT_HEADER, name, 0, pending->inputs[index]->code};
	const char *path =
		path_climbs_out(name) ? path_normalize(pending->directory, name, arena) : NULL;

	if (path) {
		input.role = INPUT_FILE;
		input.name = path;
	}
	return input;
}

static void record_for_device(struct pending_build *pending, cl_device_id handle, cl_int status)
{
	HELD struct device_object *device = device_get(handle);
	cl_uint count = pending->request.input_count;
	SCOPED_ARENA(arena);
	struct record_ref **objects =
		device ? oom_checked(arena_alloc(&arena, count, sizeof *objects)) : NULL;

	if (!objects)
		return;

	struct build record = program_describe(pending->program, device, &arena);
	record.site = record_ref_id(pending->site);
	describe_result(pending, device, status, &record, &arena);
	if (!pending->outcome)
		pending->outcome = (cl_int)record.status;
	for (cl_uint i = 0; i < count; i++) {
		struct program_object *input = pending->inputs[i];

		if (input && record.step == STEP_LINK)
			objects[i] = program_build(input, device);
		if (objects[i])
			build_add_input(
				&record,
				(struct build_input){.role = INPUT_OBJECT,
						     .reference = record_ref_id(objects[i])},
				&arena);
		if (input && record.step == STEP_COMPILE && input->code.data &&
		    pending->request.names[i])
			build_add_input(&record, header_input(pending, i, &arena), &arena);
	}
	if (record.form == FORM_SOURCE && journal_is_open())
		includes_embed(&record, (struct include_files){.read = private_fds_read_file},
			       &arena);

	struct record_ref *ref = oom_check(!arena.failed) ? build_ref_new(&record, device) : NULL;
	for (cl_uint i = 0; i < count; i++) {
		record_ref_add_dependency(ref, objects[i]);
		record_ref_drop(objects[i]);
	}
	record_ref_add_dependency(ref, pending->site);
	program_set_build(pending->program, device, ref);
}

static void replace_pending(struct program_object *program, struct pending_build *from,
			    struct pending_build *to)
{
	tracking_lock();
	bool changes = program->pending == from;
	if (changes)
		program->pending = object_hold(to);
	tracking_unlock();
	if (changes)
		object_drop(from);
}

/* Returns false, having recorded nothing, if a device is still building and not `is_final`. */
static bool record_devices(struct pending_build *pending, cl_int status, bool is_final)
{
	cl_program program = pending->program->object.handle;
	const cl_device_id *devices = pending->request.devices;
	size_t count = pending->request.device_count;
	SCOPED_ARENA(arena);

	if (!count) {
		devices = query_program(program, CL_PROGRAM_DEVICES, &count, &arena);
		count /= sizeof *devices;
	}
	for (size_t i = 0; !is_final && i < count; i++)
		if (status_on(program, devices[i]) == CL_BUILD_IN_PROGRESS)
			return false;
	for (size_t i = 0; i < count; i++)
		record_for_device(pending, devices[i], status);
	return true;
}

static void record_result(struct pending_build *pending, cl_program program, cl_int status,
			  bool is_final)
{
	pthread_mutex_lock(&pending->mutex);
	if (!pending->program) {
		pending->program = program_track(program, FORM_LINKED, 0, NULL, NULL);
		if (pending->program)
			replace_pending(pending->program, NULL, pending);
	}
	if (pending->program && !pending->recorded)
		pending->recorded =
			!was_attempted(status) || record_devices(pending, status, is_final);
	if (pending->program && pending->recorded)
		replace_pending(pending->program, pending, NULL);

	const char *call = pending->recorded ? pending->unreported_call : NULL;
	if (call)
		pending->unreported_call = NULL;
	pthread_mutex_unlock(&pending->mutex);
	if (call)
		failures_observe_build(call, program, pending->request.options, pending->outcome,
				       pending->site);
}

static void on_built(cl_program program, void *data)
{
	HELD struct pending_build *pending = data;
	struct call outer = call_suspend();

	call_enter(pending->driver, outer.name, outer.through_layer);
	record_result(pending, program, CL_SUCCESS, true);
	call_leave();
	pending->request.callback(program, pending->request.data);
	call_resume(outer);
}

static bool copy_request(struct pending_build *pending, const struct build_request *request)
{
	struct arena *arena = &pending->object.arena;
	struct build_request *copy = &pending->request;

	*copy = *request;
	copy->device_count = request->devices ? request->device_count : 0;
	copy->input_count = request->inputs && (request->names || request->step == STEP_LINK)
				    ? request->input_count
				    : 0;
	copy->devices =
		arena_copy(arena, request->devices, copy->device_count * sizeof(cl_device_id));
	copy->options = arena_strdup(arena, request->options);
	copy->names = arena_alloc(arena, copy->input_count, sizeof *copy->names);
	pending->inputs = arena_alloc(arena, copy->input_count, sizeof *pending->inputs);
	pending->directory = process_directory(arena);
	for (cl_uint i = 0; request->inputs && !arena->failed && i < copy->input_count; i++) {
		pending->inputs[i] = object_find(OBJECT_PROGRAM, request->inputs[i]);
		copy->names[i] = request->names ? arena_strdup(arena, request->names[i]) : NULL;
	}
	return !arena->failed;
}

struct pending_build *build_begin(cl_program handle, struct build_request *request)
{
	HELD struct program_object *program = object_find(OBJECT_PROGRAM, handle);

	if (request->step != STEP_LINK && (!program || program->form == FORM_LINKED))
		return NULL;

	struct pending_build *pending = object_new(OBJECT_INTERNAL, sizeof *pending, request);
	if (!pending)
		return NULL;
	pending->object.destroy = destroy_pending;
	pending->driver = driver();
	pending->site = call_site_here();
	if (!oom_check(copy_request(pending, request))) {
		object_drop(pending);
		return NULL;
	}
	pthread_mutex_init(&pending->mutex, NULL);
	if (program)
		build_record_if_done(program);
	pending->program = object_hold(program);
	if (request->callback) {
		request->callback = on_built;
		request->data = object_hold(pending);
	}
	forwarding_begin(&pending->forwarding,
			 (struct forwarded_value){FORWARDED_OPTIONS,
						  .options = pending->request.options
								     ? pending->request.options
								     : ""},
			 &pending->object.arena);
	return pending;
}

void build_end(struct pending_build *pending, cl_program program, cl_int status)
{
	forwarding_end();
	if (!pending)
		return;
	if (pending->request.callback && pending->request.step != STEP_LINK)
		replace_pending(pending->program, NULL, pending);
	pthread_mutex_lock(&pending->mutex);
	if (pending->request.callback && status == CL_SUCCESS)
		pending->unreported_call = this_call.name;
	pthread_mutex_unlock(&pending->mutex);
	record_result(pending, program, status, !pending->request.callback || status != CL_SUCCESS);
	object_drop(pending);
}

void build_record_if_done(struct program_object *program)
{
	tracking_lock();
	HELD struct pending_build *pending = object_hold(program->pending);
	tracking_unlock();

	if (pending)
		record_result(pending, program->object.handle, CL_SUCCESS, false);
}
