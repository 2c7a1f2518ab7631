/* Records what the host does outside any queue: it fills new memory, sets user events and waits. */
#pragma once

#include "shim/commands/command.h"

/* Records a new object's initial data. `layout` says where the bytes lie in host memory. */
void host_record_creation(struct memory_object *memory, const void *host, struct region layout);
void host_record_user_event(cl_event event);
/*
 * Opens or fails the event's gate. Must come before the real call. Returns a list for
 * wait_limit_await_supervised().
 */
struct command_object *host_record_set_user_event(cl_event event, cl_int status);

/*
 * Waits for the reads that the shim has queued behind these events, which have ended. Unless all
 * `succeeded`, the wait has a limit: a driver may never run what is queued behind a failure.
 */
void host_await_reads(cl_uint count, const cl_event *events, bool succeeded);
/* Records that the calling thread has seen the events complete. */
void host_record_wait(cl_uint count, const cl_event *events);
/* Records that the calling thread may have waited for any command so far. */
void host_record_unseen_wait(void);
/*
 * Records that the current call may order later commands in unknown ways. Returns the record's id.
 */
uint64_t host_record_unseen_order(void);
/* Records that the queue's commands before the id `up_to` are complete. The record gets that id. */
void host_record_finish(struct queue_object *queue, uint64_t up_to);
/* Call at the end of any call in which the host has waited: lets callbacks run, and commits. */
void host_after_wait(void);
/* Call when a blocking command has returned. */
void host_after_blocking_command(struct command_object *cmd);
