/* What the host does outside any queue: it fills new memory, sets user events and waits. */
#pragma once

#include "shim/commands/operation.h"

/* `layout` says where the object's bytes lie in host memory. */
void host_created(struct memory_object *memory, const void *host, struct region layout);
void host_made_user_event(cl_event event);
/* Must come before the real call. Returns a list for patience_await(). */
struct operation *host_sets_user_event(cl_event event, cl_int status);

/*
 * Waits for the reads that the shim has queued behind these events, which have ended. Unless all
 * `succeeded`, the wait has a limit: a driver may never get round to what follows a failure.
 */
void host_await_reads(cl_uint count, const cl_event *events, bool succeeded);
/* The calling thread has learned that the events are complete. */
void host_saw(cl_uint count, const cl_event *events);
/* The calling thread may have waited for any command so far. */
void host_waited_unseen(void);
/* The current call may order commands from now on. Returns the id of the record that says so. */
uint64_t host_adds_unseen_order(void);
void host_finished(struct queue_object *queue, uint64_t up_to);
/* Ends any call in which the host has waited. */
void host_resumes(void);
/* A blocking command has returned. */
void host_blocked(struct operation *op);
