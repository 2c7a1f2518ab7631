/*
 * How long the shim waits for a launch before it supposes that the kernel is waiting for the
 * application, which in turn is waiting for the shim. The launch has then "outlasted" its patience,
 * and is deferred. A kernel may poll any memory: the host can write through a pointer, or by a
 * command on another queue.
 *
 * Deferring a kernel that is merely slow costs room for snapshots, and a wait with a limit costs
 * polling. So each kernel's patience starts from its source, and follows what its launches do.
 */
#pragma once

#include "shim/commands/operation.h"
#include "shim/objects/kernel.h"

/* `note` is the kernel's record, or NULL if the launch is not recorded. */
void patience_assign(struct operation *op, struct kernel_object *kernel, const struct note *note);
/* Notes that the shim has stopped waiting for the launch. */
void patience_run_out(struct operation *op);
/* For an operation that has completed. */
void patience_learn(const struct operation *op);
