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

#include "shim/commands/operation.h"
#include "shim/objects/kernel.h"

/* `note` is the kernel's record, or NULL if the launch is not recorded. */
void patience_assign(struct operation *op, struct kernel_object *kernel, const struct note *note);
/* Notes that the shim has stopped waiting for the launch. */
void patience_run_out(struct operation *op);
bool patience_may_poll(const struct operation *op);
/*
 * Appends a deferred operation to a list, with a hold, if it is to be watched now. Takes and
 * returns the end of the list. Needs the lock.
 */
struct operation **patience_watch(struct operation *op, struct operation **end);
/* Waits for the operations of such a list, and lets go of them. */
void patience_await(struct operation *watched);
/* For an operation that has completed. */
void patience_conclude(struct operation *op);
