/* Numbers launches, applies the selection, and links each launch to its kernel's record. */
#include "shim/commands/launch.h"

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/launch_arguments.h"
#include "shim/commands/wait_limit.h"

/* A kernel record for code that the capture lacks, so that the launch is counted and named. */
static struct record_ref *placeholder_kernel(struct command_object *cmd, const char *name)
{
	struct device_object *device = cmd->queue->device;
	struct build build = {
		.device = record_ref_id(device->object.ref),
		.step = STEP_LOAD,
		.form = FORM_BUILTIN,
		.code = {name, strlen(name)},
		.directory = "/",
	};
	struct record_ref *build_ref = build_ref_new(&build, device);
	struct record_ref *ref = record_ref_new(
		RECORD_KERNEL, &(struct kernel){.build = record_ref_id(build_ref), .name = name});

	record_ref_add_dependency(ref, build_ref);
	record_ref_drop(build_ref);
	return ref;
}

static struct command_object *new_numbered_launch(cl_command_queue queue, const char *name)
{
	const struct selection *selection = &session_settings()->selection;
	struct command_object *cmd = command_new(COMMAND_LAUNCH, queue, CL_FALSE);

	if (!cmd)
		return NULL;

	uint64_t launch = session_take_launch_number();
	cmd->record.launch = (struct launch){(int64_t)launch, 0, 1, {0}, {1, 1, 1}, {0}};
	cmd->is_recorded = cmd->takes_snapshots = journal_is_open() &&
						  selection_has_launch(selection, launch) &&
						  selection_has_kernel(selection, name);
	return cmd;
}

static void set_kernel(struct command_object *cmd, struct record_ref *ref)
{
	cmd->record.launch.kernel = record_ref_id(ref);
	command_add_dependency(cmd, ref);
	record_ref_drop(ref);
}

static void set_range(struct command_object *cmd, struct ndrange range)
{
	struct launch *launch = &cmd->record.launch;

	if (range.dimensions < 1 || range.dimensions > 3) {
		command_skip(cmd, "it has more than three dimensions");
		return;
	}
	launch->dimensions = range.dimensions;
	for (cl_uint i = 0; i < range.dimensions; i++) {
		launch->offset[i] = range.offset ? range.offset[i] : 0;
		launch->global[i] = range.global ? range.global[i] : 0;
		launch->local[i] = range.local ? range.local[i] : 0;
	}
	for (cl_uint i = range.dimensions; i < 3; i++) {
		launch->offset[i] = 0;
		launch->global[i] = 1;
		launch->local[i] = range.local ? 1 : 0;
	}
}

struct command_object *launch_new(cl_command_queue queue, cl_kernel handle, struct ndrange range)
{
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);
	const char *name = kernel ? kernel->record.name : "(unknown)";
	struct command_object *cmd = new_numbered_launch(queue, name);

	if (!cmd)
		return NULL;

	struct record_ref *ref =
		kernel && cmd->is_recorded ? kernel_ref(kernel, cmd->queue->device) : NULL;
	if (kernel && (ref || !cmd->is_recorded))
		launch_arguments_add(cmd, kernel);
	if (kernel)
		wait_limit_assign(cmd, kernel, ref);
	if (!cmd->is_recorded)
		return cmd;
	cmd->is_first_launch = kernel && !atomic_exchange(&kernel->was_launched, true);
	if (!ref) {
		command_skip(cmd, "its program was made or built in a way that cannot be recorded");
		ref = placeholder_kernel(cmd, name);
	} else if (cmd->queue->context->has_device_queue &&
		   kernel_may_mention(ref, "enqueue_kernel")) {
		command_skip(cmd, "its program may use device-side enqueue");
	}
	set_kernel(cmd, ref);
	set_range(cmd, range);
	return cmd;
}

static struct command_object *launch_new_without_kernel(cl_command_queue queue, const char *name)
{
	struct command_object *cmd = new_numbered_launch(queue, name);

	if (cmd && cmd->is_recorded)
		set_kernel(cmd, placeholder_kernel(cmd, name));
	return cmd;
}

struct command_object *launch_new_native(cl_command_queue queue)
{
	struct command_object *cmd = launch_new_without_kernel(queue, "(native)");

	if (!cmd)
		return NULL;
	cmd->is_gate = true;
	command_skip(cmd, "it is a native kernel, which is the application's own host code");
	return cmd;
}

struct command_object *launch_new_unknown(cl_command_queue queue, cl_kernel kernel)
{
	struct command_object *cmd =
		kernel ? launch_new(queue, kernel, (struct ndrange){.dimensions = 1})
		       : launch_new_without_kernel(queue, "(extension)");

	if (cmd)
		command_skip(cmd, arena_printf(&cmd->object.arena,
					       "it is a call of %s, whose effect is not recorded",
					       this_call.name));
	return cmd;
}

void launch_skip(cl_command_queue queue, cl_kernel kernel, struct ndrange range, const char *reason)
{
	HELD struct command_object *cmd = launch_new(queue, kernel, range);

	if (!cmd)
		return;
	command_skip(cmd, reason);
	cmd->record.state = STATE_SKIPPED;
	command_publish(cmd);
}
