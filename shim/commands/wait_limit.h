/*
 * How long the shim waits for a launch before it supposes that the kernel is waiting for the
 * application, which in turn is waiting for the shim. The launch has then "outlasted" its patience,
 * and is deferred. A kernel may poll any memory: the host can write through a pointer, or by a
 * command on another queue.
 *
 * Deferring a kernel that is merely slow costs room for snapshots, and a wait with a limit costs
 * polling. So each kernel's patience starts from its source, and follows what its launches do.
 *
 * A launch that is deferred from the start, as behind a user event, may poll too. If the host can
 * reach its memory, the call that sets it free "watches" it: waits for it, with the same patience.
 * Where no call could, the launch is in doubt.
 */
#pragma once

#include "shim/commands/command.h"
#include "shim/objects/kernel.h"

/* `ref` is the kernel's record, or NULL if the launch is not recorded. */
void wait_limit_assign(struct command_object *cmd, struct kernel_object *kernel,
		       const struct record_ref *ref);
/* Notes that the shim has stopped waiting for the launch. */
void wait_limit_expire(struct command_object *cmd);
bool launch_may_poll(const struct command_object *cmd);
/*
 * Appends a deferred operation to a list, with a hold, if it is to be watched now. Takes and
 * returns the end of the list. Needs the lock.
 */
struct command_object **wait_limit_supervise(struct command_object *cmd,
					     struct command_object **end);
/* Waits for the operations of such a list, and lets go of them. */
void wait_limit_await_supervised(struct command_object *supervised);
/* For an operation that has completed. */
void wait_limit_adapt(struct command_object *cmd);
