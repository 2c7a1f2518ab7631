/* What the host does outside any queue: it fills new memory, sets user events and waits. */
#pragma once

#include "shim/commands/command.h"

/* `layout` says where the object's bytes lie in host memory. */
void host_record_creation(struct memory_object *memory, const void *host, struct region layout);
void host_record_user_event(cl_event event);
/* Must come before the real call. Returns a list for wait_limit_await_supervised(). */
struct command_object *host_record_set_user_event(cl_event event, cl_int status);

/*
 * Waits for the reads that the shim has queued behind these events, which have ended. Unless all
 * `succeeded`, the wait has a limit: a driver may never get round to what follows a failure.
 */
void host_await_reads(cl_uint count, const cl_event *events, bool succeeded);
/* The calling thread has learned that the events are complete. */
void host_record_wait(cl_uint count, const cl_event *events);
/* The calling thread may have waited for any command so far. */
void host_record_unseen_wait(void);
/* The current call may order commands from now on. Returns the id of the record that says so. */
uint64_t host_record_unseen_order(void);
void host_record_finish(struct queue_object *queue, uint64_t up_to);
/* Ends any call in which the host has waited. */
void host_after_wait(void);
/* A blocking command has returned. */
void host_after_blocking_command(struct command_object *cmd);
