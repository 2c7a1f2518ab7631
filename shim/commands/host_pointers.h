/*
 * With system SVM, and in practice on any CPU, a kernel can follow a pointer in its data into the
 * host's own memory, which no capture holds. So a launch is skipped if its program may take
 * addresses from data (objects/pointer_use.h), and its inputs hold an address that is mapped in
 * this process but lies in no SVM or USM allocation.
 *
 * Such a device takes its memory from the process's heap, so uninitialised bytes are full of stale
 * addresses. A buffer is therefore searched only where the host has written to it. For an
 * allocation, the addresses that it holds from the start are remembered, and ignored.
 */
#pragma once

#include "shim/commands/command.h"
#include "shim/objects/kernel.h"

/* Remembers the addresses that a new SVM or USM allocation already holds. */
void host_pointers_remember_stale(struct memory_object *allocation);

/* Searches the values of a launch's arguments, and decides which of its accesses to search. */
void host_pointers_prepare(struct command_object *cmd, const struct kernel_object *kernel);
bool host_pointers_must_search(const struct command_object *cmd,
			       const struct tracked_access *access);
/* Searches a piece of the access's input. The piece starts `offset` bytes into the access. */
void host_pointers_search(struct command_object *cmd, const struct tracked_access *access,
			  uint64_t offset, struct bytes piece);
