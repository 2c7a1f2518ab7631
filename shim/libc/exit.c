/*
 * Hooks for the ways, other than exec, to end a process without its exit handlers. See
 * shim/capture/exit_commit.h.
 */
#include "shim/libc/libc.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "shim/capture/exit_commit.h"

#pragma weak clCommitCaptureCLDIVERGE

static struct {
	__typeof__(_exit) *exit, *quick_exit;
	__typeof__(daemon) *daemon;
	__typeof__(kill) *kill;
} next;

/* The hooks call this too, since another library's constructor may run first. */
__attribute__((constructor)) static void initialize(void)
{
	if (next.kill)
		return;
	next.exit = dlsym(RTLD_NEXT, "_exit");
	next.quick_exit = dlsym(RTLD_NEXT, "quick_exit");
	next.daemon = dlsym(RTLD_NEXT, "daemon");
	next.kill = dlsym(RTLD_NEXT, "kill");
}

void commit_capture(pid_t pid)
{
	if (clCommitCaptureCLDIVERGE)
		clCommitCaptureCLDIVERGE(pid);
}

#define EXIT(name, function) \
	EXPORT void name(int status) \
	{ \
		initialize(); \
		commit_capture(getpid()); \
		next.function(status); \
		__builtin_unreachable(); \
	}

EXIT(_exit, exit)
EXIT(_Exit, exit)
EXIT(quick_exit, quick_exit)

EXPORT int daemon(int nochdir, int noclose)
{
	initialize();
	commit_capture(getpid());
	return next.daemon(nochdir, noclose);
}

EXPORT int kill(pid_t pid, int sig)
{
	initialize();
	/* A process that signals itself is re-raising an interruption, which is no healthy end. */
	if (sig == SIGTERM && pid > 0 && pid != getpid())
		commit_capture(pid);
	return next.kill(pid, sig);
}
