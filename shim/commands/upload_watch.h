/*
 * Watches the host memory of non-blocking writes, and sets MARK_SOURCE_CHANGED on a write whose
 * memory the application changes or frees too early. The shim has completed such a write at once,
 * so the capture would otherwise show nothing wrong.
 *
 * A watch ends just before the application could learn that the write is complete, or a command
 * could change the memory. The memory is then compared once with its digest from the time of the
 * write. So any change that is found is certainly a fault.
 */
#pragma once

#include "shim/commands/command.h"

/* Describes a write's source that is not packed: where it starts, and its pitches or 0. */
void upload_watch_set_source(struct command_object *cmd, uintptr_t start, size_t row_pitch,
			     size_t slice_pitch);
/* Call these for every command: before the real call, and at the end of its hook. */
void upload_watch_before_command(const struct command_object *cmd);
void upload_watch_after_command(const struct command_object *cmd);

/*
 * Call these before the application learns that an event, a queue's commands or all are complete.
 */
void upload_watch_end_for_event(void);
void upload_watch_end_for_queue(const struct queue_object *queue);
void upload_watch_end_all(void);

void upload_watch_reset_in_child(void);
