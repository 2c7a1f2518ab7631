/*
 * Runs the application's event callbacks on a thread of the shim's, the callback thread, unless the
 * application must expect them where they arise. Elsewhere they could deadlock:
 *
 * - On the driver's thread, a callback that takes an application's lock could stop the driver while
 *   the shim waits for it.
 * - The shim completes commands early, so the driver calls back from inside clSetEventCallback. The
 *   callback could then take a lock that the caller of that function holds.
 *
 * The callback thread also finishes deferred commands while the application makes no call.
 */
#pragma once

#include "lib/driver/entry_points.h"
#include "shim/commands/command.h"

/* Stands in for clSetEventCallback. */
cl_int callbacks_register(cl_event event, cl_int type, event_callback *function, void *data);
/*
 * Has the callback thread finish a deferred command when it ends. The host may make no further call
 * for now, and be waiting for the destructor of a buffer that the command's events keep alive.
 */
void callbacks_collect_after(const struct command_object *cmd);
/*
 * Has the callback thread collect after a short delay. That is cheaper for launches that run ahead.
 */
void callbacks_collect_soon(void);
/* Collects launches that run ahead now, in case the exiting thread has no drain of its own. */
void callbacks_collect_now(void);
/* Call after the host has waited. Waits a limited time until the due callbacks have returned. */
void callbacks_await_due(void);
/* Runs the due callbacks of devices that cannot be used from the callback thread. */
void callbacks_run_on_caller(void);
void callbacks_reset_in_child(void);
