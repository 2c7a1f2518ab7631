/*
 * With system SVM, and in practice on any CPU, a kernel can follow a pointer in its data into the
 * host's own memory, which no capture holds. A launch is skipped if its program may take addresses
 * from data, and its inputs hold an address that is mapped in this process but in no allocation.
 *
 * Such a device takes its memory from the process's heap, so bytes that nothing has written are
 * full of old addresses. A buffer is therefore searched only where the host has written to it, and
 * the addresses that an allocation holds from the start are remembered and passed over.
 */
#pragma once

#include "shim/commands/command.h"
#include "shim/objects/kernel.h"

/* For a new SVM or USM allocation. */
void host_pointers_remember_stale(struct memory_object *allocation);

/* For a launch that has its arguments: searches their values, and decides on its memory. */
void host_pointers_prepare(struct command_object *cmd, const struct kernel_object *kernel);
bool host_pointers_must_search(const struct command_object *cmd,
			       const struct tracked_access *access);
/* Searches a piece of the target's input, which starts `offset` bytes into the target. */
void host_pointers_search(struct command_object *cmd, const struct tracked_access *access,
			  uint64_t offset, struct bytes piece);
