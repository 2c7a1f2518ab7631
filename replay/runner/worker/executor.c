#include "replay/runner/worker/executor.h"

#include <fcntl.h>
#include <stdarg.h>

#include "lib/driver/describe.h"
#include "lib/driver/status.h"
#include "lib/util/util.h"

bool executor_fail(struct executor *executor, enum outcome_kind kind, cl_int status,
		   const char *format, ...)
{
	struct error reason;
	va_list args;

	va_start(args, format);
	vsnprintf(reason.text, sizeof reason.text, format, args);
	va_end(args);
	if (status)
		error_set(&reason, "%s: %s", reason.text, status_describe(status).text);
	executor->outcome.kind = kind;
	executor->outcome.status = status;
	executor->outcome.reason = must(arena_strdup(&executor->arena, reason.text));
	return false;
}

/* NULL if the driver lacks the target. */
static const struct driver_device *find_target(const struct loaded_driver *driver,
					       const struct target *target)
{
	for (size_t i = 0; i < driver->device_count; i++) {
		SCOPED_ARENA(arena);
		const struct driver_device *found = &driver->devices[i];
		struct device device = {0};

		if (target->position != TARGET_ANY_POSITION && target->position != i)
			continue;
		must_succeed(describe_device(found->cl, found->id, &device, &arena));
		/* When a card drops off the bus, the next one takes its position. */
		if (target->position == i)
			return device_is_another_card(&device, &target->device) ? NULL : found;
		if (device_is_same(&device, &target->device))
			return found;
	}
	return NULL;
}

static bool open_device(struct executor *executor, const struct target *target,
			struct executor_options options)
{
	struct loaded_driver driver;
	struct error err;
	cl_int status;

	bool is_loaded = loaded_driver_open(&driver, target->library, &executor->arena, &err) == 0;
	const struct driver_device *found = is_loaded ? find_target(&driver, target) : NULL;
	if (!found) {
		executor_fail(executor, OUTCOME_CRASHED, 0, "%s",
			      is_loaded ? "the device has disappeared" : err.text);
		/* The status tells a probe to try the next driver. It is kept out of the reason. */
		executor->outcome.status = CL_DEVICE_NOT_FOUND;
		return false;
	}
	executor->handle = *found;
	executor->cl = executor->handle.cl;

	cl_context_properties properties[5] = {CL_CONTEXT_PLATFORM,
					       (cl_context_properties)executor->handle.platform};
	if (options.initialized_memory &&
	    has_word(target->device.extensions, "cl_khr_initialize_memory")) {
		properties[2] = CL_CONTEXT_MEMORY_INITIALIZE_KHR;
		properties[3] = (cl_context_properties)options.initialized_memory;
	}
	executor->context = executor->cl->clCreateContext(properties, 1, &executor->handle.id, NULL,
							  NULL, &status);
	if (executor->context)
		executor->queue = executor->cl->clCreateCommandQueue(
			executor->context, executor->handle.id,
			options.profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
	if (executor->queue)
		return true;
	return executor_fail(executor, OUTCOME_CRASHED, status, "the device cannot be opened");
}

static void describe_parameters(struct executor *executor, struct message *request)
{
	struct digest program;

	message_take_object(request, &program, sizeof program);

	cl_kernel kernel = executor_kernel(executor, program, message_take_text(request));
	if (kernel)
		must_succeed(describe_kernel(executor->cl, kernel, executor->handle.version,
					     &executor->outcome.kernel, &executor->arena));
}

static void execute_job(struct executor *executor, struct message *request)
{
	uint64_t kind = message_take_number(request);

	if (kind == JOB_DESCRIBE) {
		describe_parameters(executor, request);
	} else if (kind == JOB_PROGRAM) {
		struct program_job job = program_job_take(request, &executor->arena);

		executor_build(executor, &job);
	} else {
		struct launch_job job = launch_job_take(request, &executor->arena);

		executor_launch(executor, &job);
	}
}

void executor_serve(const struct parent_link *parent, const struct target *target, int staging_fd,
		    struct executor_options options)
{
	struct executor executor = {
		.parent = parent,
		.device = &target->device,
		.staging.fd = staging_fd,
		.original_directory = open(".", O_PATH | O_CLOEXEC),
	};
	SCOPED_MESSAGE(request);

	/* If this fails, the first job tries again and reports the reason. */
	open_device(&executor, target, options);
	while (wire_receive(parent->socket, &request, NULL, NULL)) {
		SCOPED_MESSAGE(reply);

		executor.outcome = (struct job_outcome){OUTCOME_DONE};
		if (executor.queue || open_device(&executor, target, options))
			execute_job(&executor, &request);
		fflush(stdout);
		outcome_put(&reply, &executor.outcome);
		wire_send(parent->socket, &reply, NULL, NULL);
		arena_free(&executor.arena);
	}
}
