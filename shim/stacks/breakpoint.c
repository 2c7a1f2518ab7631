/*
 * The stop is a SIGTRAP on the thread that makes the call, so a debugger shows that thread's stack.
 * Without a debugger the signal would kill the process. So the shim waits for one to attach if
 * somebody is at a terminal to read its message, and otherwise lets the application go on.
 */
#include "shim/stacks/breakpoint.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/number.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/private_fds.h"
#include "shim/capture/session.h"

#define POLL_INTERVAL_US 200000

static const char *read_process_file(const char *path, struct arena *arena)
{
	size_t size;
	const char *text = path ? private_fds_read_file(path, KIB(64), &size, arena) : NULL;

	return text ? text : "";
}

/* strace and ltrace are tracers too, but they would pass the signal on. */
static bool has_debugger(pid_t thread)
{
	SCOPED_ARENA(arena);
	const char *path = arena_printf(&arena, "/proc/self/task/%d/status", (int)thread);
	const char *field = strstr(read_process_file(path, &arena), "TracerPid:\t");
	uint64_t tracer = 0;

	if (!field)
		return false;
	field += strlen("TracerPid:\t");
	if (!number_scan(&field, &tracer) || !tracer)
		return false;
	path = arena_printf(&arena, "/proc/%" PRIu64 "/comm", tracer);
	return !strstr(read_process_file(path, &arena), "trace");
}

static void wait_for_debugger(pid_t thread)
{
	/* Many systems let a process be traced only by its ancestors, unless it agrees. */
	prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
	while (!has_debugger(thread))
		usleep(POLL_INTERVAL_US);
	prctl(PR_SET_PTRACER, 0);
}

static void trap(void)
{
	sigset_t trap_only, before;

	sigemptyset(&trap_only);
	sigaddset(&trap_only, SIGTRAP);
	pthread_sigmask(SIG_UNBLOCK, &trap_only, &before);
	raise(SIGTRAP);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void breakpoint_pass(enum breakpoint_kind kind, uint64_t number)
{
	struct breakpoint wanted = session_settings()->breakpoint;

	if (wanted.kind != kind || wanted.number != number)
		return;

	pid_t thread = (pid_t)syscall(SYS_gettid);
	bool is_debugged = has_debugger(thread), waits = !is_debugged && isatty(STDERR_FILENO);
	char outcome[80] = "no debugger is attached, so it goes on", message[256];

	if (is_debugged)
		snprintf(outcome, sizeof outcome, "stopping in the debugger");
	else if (waits)
		snprintf(outcome, sizeof outcome, "it waits for: gdb -p %d -ex continue",
			 (int)getpid());
	snprintf(message, sizeof message, "cldiverge: process %d is at %s %" PRIu64 ", %.64s; %s\n",
		 (int)getpid(), breakpoint_kind_names[kind], number, this_call.name, outcome);
	private_fds_write_stderr(message);
	if (!is_debugged && !waits)
		return;
	/* The user may well kill the process from the debugger. */
	journal_sync();
	if (waits)
		wait_for_debugger(thread);
	trap();
}
