/*
 * Event callbacks run on a thread of the shim's, unless the application can expect them where they
 * arise. On the driver's thread, a callback that takes an application's lock could stop the driver
 * while the shim waits for it. Inside clSetEventCallback, which the driver does for an event that
 * the shim has completed early, it could take a lock that its caller holds.
 */
#pragma once

#include "lib/driver/entry_points.h"
#include "shim/commands/command.h"

/* Stands in for clSetEventCallback. */
cl_int callbacks_register(cl_event event, cl_int type, event_callback *function, void *data);
/*
 * Has that thread collect a deferred operation when it ends. The host may make no further call for
 * now, and be waiting for the destructor of a buffer that the operation's events keep alive.
 */
void callbacks_collect_after(const struct command_object *cmd);
/* The same for any number of launches that run ahead, a little later and for less. */
void callbacks_collect_soon(void);
/* Collects those now, for a process that is ended by a thread that has no drain of its own. */
void callbacks_collect_now(void);
/* After the host has waited: lets the callbacks that are due run, if they do so promptly. */
void callbacks_await_due(void);
/* Runs those that are due and belong to a driver that cannot be used from another thread. */
void callbacks_run_on_caller(void);
/* In a forked child. */
void callbacks_reset_in_child(void);
