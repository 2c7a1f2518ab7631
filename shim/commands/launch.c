#include "shim/commands/launch.h"

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/arguments.h"
#include "shim/commands/patience.h"

/* Stands in for code that the capture does not have, so that the launch is counted and named. */
static struct note *placeholder(struct operation *op, const char *name)
{
	struct device_object *device = op->queue->device;
	struct build build = {
		.device = note_id(device->object.note),
		.step = STEP_LOAD,
		.form = FORM_BUILTIN,
		.code = {name, strlen(name)},
		.directory = "/",
	};
	struct note *build_note = build_note_new(&build, device);
	struct note *note = note_new(RECORD_KERNEL,
				     &(struct kernel){.build = note_id(build_note), .name = name});

	note_needs(note, build_note);
	note_drop(build_note);
	return note;
}

static struct operation *number(cl_command_queue queue, const char *name)
{
	const struct selection *selection = &session_settings()->selection;
	struct operation *op = operation_new(COMMAND_LAUNCH, queue, CL_FALSE);

	if (!op)
		return NULL;

	uint64_t launch = session_take_launch_number();
	op->record.launch = (struct launch){(int64_t)launch, 0, 1, {0}, {1, 1, 1}, {0}};
	op->wanted = op->snapshots = journal_is_open() && selection_has_launch(selection, launch) &&
				     selection_has_kernel(selection, name);
	return op;
}

static void set_kernel(struct operation *op, struct note *note)
{
	op->record.launch.kernel = note_id(note);
	operation_needs(op, note);
	note_drop(note);
}

static void set_range(struct operation *op, struct range range)
{
	struct launch *launch = &op->record.launch;

	if (range.dimensions < 1 || range.dimensions > 3) {
		operation_skip(op, "it has more than three dimensions");
		return;
	}
	launch->dimensions = range.dimensions;
	for (cl_uint i = 0; i < 3; i++) {
		bool used = i < range.dimensions;

		launch->offset[i] = used && range.offset ? range.offset[i] : 0;
		launch->global[i] = !used ? 1 : range.global ? range.global[i] : 0;
		launch->local[i] = !range.local ? 0 : used ? range.local[i] : 1;
	}
}

struct operation *launch_new(cl_command_queue queue, cl_kernel handle, struct range range)
{
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);
	const char *name = kernel ? kernel->record.name : "(unknown)";
	struct operation *op = number(queue, name);

	if (!op)
		return NULL;

	struct note *note = kernel && op->wanted ? kernel_note(kernel, op->queue->device) : NULL;
	if (kernel && (note || !op->wanted))
		arguments_add(op, kernel);
	if (kernel)
		patience_assign(op, kernel, note);
	if (!op->wanted)
		return op;
	if (!note) {
		operation_skip(op,
			       "its program was made or built in a way that cannot be recorded");
		note = placeholder(op, name);
	} else if (op->queue->context->has_device_queue &&
		   kernel_may_mention(note, "enqueue_kernel")) {
		operation_skip(op, "its program may use device-side enqueue");
	}
	set_kernel(op, note);
	set_range(op, range);
	return op;
}

static struct operation *launch_new_without_kernel(cl_command_queue queue, const char *name)
{
	struct operation *op = number(queue, name);

	if (op && op->wanted)
		set_kernel(op, placeholder(op, name));
	return op;
}

struct operation *launch_new_native(cl_command_queue queue)
{
	struct operation *op = launch_new_without_kernel(queue, "(native)");

	if (!op)
		return NULL;
	op->opaque = true;
	operation_skip(op, "it is a native kernel, which is the application's own host code");
	return op;
}

struct operation *launch_new_unknown(cl_command_queue queue, cl_kernel kernel)
{
	struct operation *op = kernel ? launch_new(queue, kernel, (struct range){.dimensions = 1})
				      : launch_new_without_kernel(queue, "(extension)");

	if (op)
		operation_skip(op, arena_printf(&op->object.arena,
						"it is a call of %s, whose effect is not recorded",
						this_call.name));
	return op;
}

void launch_skip(cl_command_queue queue, cl_kernel kernel, struct range range, const char *reason)
{
	HELD struct operation *op = launch_new(queue, kernel, range);

	if (!op)
		return;
	operation_skip(op, reason);
	op->record.state = STATE_SKIPPED;
	operation_publish(op);
}
