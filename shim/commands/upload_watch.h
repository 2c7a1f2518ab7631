/*
 * Watches the host memory of non-blocking writes, and sets MARK_SOURCE_CHANGED on those whose
 * memory the application changes or frees too early. The shim has completed such a write at once,
 * so the capture would otherwise show nothing wrong.
 *
 * A watch ends, with one look at the memory, just before the application could learn that the write
 * is complete or a command could change that memory. So what is found is certain.
 */
#pragma once

#include "shim/commands/command.h"

/* For a write whose source is not packed: where it starts, and its pitches or 0. */
void upload_watch_set_source(struct command_object *cmd, uintptr_t start, size_t row_pitch,
			     size_t slice_pitch);
/* Every command passes these, before the real call and once it has ended. */
void upload_watch_before_command(const struct command_object *cmd);
void upload_watch_after_command(const struct command_object *cmd);

/* The application is about to learn of an event, or of all commands of a queue or of any. */
void upload_watch_end_for_event(void);
void upload_watch_end_for_queue(const struct queue_object *queue);
void upload_watch_end_all(void);

/* In the child of a fork. */
void upload_watch_reset_in_child(void);
