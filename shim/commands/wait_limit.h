/*
 * How long the shim waits for a launch. A kernel may poll memory until the application writes to
 * it, through a pointer or by a command on another queue, and the application cannot do so while
 * the shim keeps it in a hook. So a launch that exceeds its wait limit is deferred, and the
 * application goes on.
 *
 * Deferring a kernel that is merely slow costs room for snapshots, and waiting with a limit costs
 * polling the driver. So each kernel's limit is first guessed from its source, and then adapted to
 * what its launches do.
 *
 * A launch that is deferred from the start, as behind a user event, may poll too. If the host can
 * reach its memory, the call that unblocks the launch supervises it: that call waits for the
 * launch, with the same limit. A launch that no call could supervise gets a doubt.
 */
#pragma once

#include "shim/commands/command.h"
#include "shim/objects/kernel.h"

/* Sets the launch's limit. `ref` is the kernel's record, or NULL if the launch is not recorded. */
void wait_limit_assign(struct command_object *cmd, struct kernel_object *kernel,
		       const struct record_ref *ref);
/* Marks the launch as timed out, with a doubt if the host can reach its memory. */
void wait_limit_expire(struct command_object *cmd);
bool launch_may_poll(const struct command_object *cmd);
/*
 * Appends a deferred launch to a list, with a hold, if it is to be supervised now. Takes and
 * returns the address of the list's last link. Needs the tracking lock.
 */
struct command_object **wait_limit_supervise(struct command_object *cmd,
					     struct command_object **end);
/* Waits for the launches on such a list, defers those that time out, and drops the holds. */
void wait_limit_await_supervised(struct command_object *supervised);
/*
 * For a command that has completed: adapts its kernel's limit, and adds a doubt if the launch
 * needed supervision and had none.
 */
void wait_limit_adapt(struct command_object *cmd);
