/* Enters and leaves an OpenCL call without changing the thread's errno or cancellation state. */
#include "shim/call.h"

#include <errno.h>
#include <stdatomic.h>

#include "lib/base/clock.h"
#include "shim/capture/session.h"

_Thread_local struct call this_call;

bool call_enter_internal(const cl_icd_dispatch *next, const char *name)
{
	if (this_call.active)
		return false;
	this_call.driver = next;
	this_call.name = name;
	this_call.active = true;
	this_call.has_waited = false;
	this_call.command = 0;
	this_call.saved_errno = errno;
	call_set_cancellable(false);
	return true;
}

bool call_enter(const cl_icd_dispatch *next, const char *name, bool through_layer)
{
	if (!call_enter_internal(next, name))
		return false;
	this_call.through_layer = through_layer;
	session_enter(through_layer ? WAY_LAYER : WAY_SYMBOLS);
	return true;
}

void call_leave(void)
{
	session_print_message();
	this_call.active = false;
	call_set_cancellable(true);
	if (this_call.has_waited)
		pthread_testcancel();
	errno = this_call.saved_errno;
}

void call_set_cancellable(bool is_cancellable)
{
	if (is_cancellable)
		pthread_setcancelstate(this_call.cancel_state, NULL);
	else
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &this_call.cancel_state);
}

struct call call_suspend(void)
{
	struct call outer = this_call;

	this_call = (struct call){.driver = outer.driver, .in_callback = true};
	return outer;
}

void call_resume(struct call outer)
{
	this_call = outer;
}

uint64_t thread_number(void)
{
	static _Atomic uint64_t threads;
	static _Thread_local uint64_t number;

	if (!number)
		number = ++threads;
	return number;
}

void condition_init(pthread_cond_t *condition)
{
	pthread_condattr_t attributes;

	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(condition, &attributes);
	pthread_condattr_destroy(&attributes);
}

bool wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline)
{
	struct timespec time = clock_timespec(deadline);

	return pthread_cond_timedwait(condition, mutex, &time) != ETIMEDOUT;
}
