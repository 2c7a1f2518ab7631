#include "tools/record/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/record/signals.h"

/* Returns the errno of a failed exec, or 0. */
static int start(char **command, const sigset_t *mask, sighandler_t on_child, pid_t *pid)
{
	int report[2], cause = 0;

	if (pipe2(report, O_CLOEXEC) < 0)
		return errno;
	*pid = fork();
	if (*pid == 0) {
		signal(SIGCHLD, on_child);
		sigprocmask(SIG_SETMASK, mask, NULL);
		execvp(command[0], command);
		cause = errno;
		_exit(write(report[1], &cause, sizeof cause) < 0);
	}
	if (*pid < 0)
		cause = errno;
	close(report[1]);
	if (*pid > 0 && read(report[0], &cause, sizeof cause) > 0)
		waitpid(*pid, NULL, 0);
	close(report[0]);
	return cause;
}

static const char *why_not_run(const char *name, int cause)
{
	if (cause != ENOENT)
		return strerror(cause);
	if (strchr(name, ' '))
		return "command not found; do not put quotes around it and its arguments";
	if (strchr(name, '='))
		return "command not found; set variables in front of 'cldiverge'";
	if (!strchr(name, '/') && access(name, X_OK) == 0)
		return "command not found; put ./ in front of one in this folder";
	return "command not found";
}

int child_run(char **command, struct ending *ending, struct error *err)
{
	sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
	struct relay relay;
	sigset_t before;
	int cause = relay_open(&relay, command, &before);

	if (cause)
		return fail(err, "starting a process: %s", strerror(cause));
	cause = start(command, &before, on_child, &ending->pid);
	while (!cause && waitpid(ending->pid, &ending->status, WNOHANG) == 0)
		relay_next(&relay, ending->pid);
	relay_close(&relay);
	return cause ? fail(err, "cannot run %s: %s", command[0], why_not_run(command[0], cause))
		     : 0;
}

int ending_exit_status(struct ending ending)
{
	return WIFSIGNALED(ending.status) ? 128 + WTERMSIG(ending.status)
					  : WEXITSTATUS(ending.status);
}

void ending_pass_on_interrupt(struct ending ending)
{
	sigset_t interrupt;

	/* One that was sent to the command alone is only the command's way of ending. */
	if (!WIFSIGNALED(ending.status) || WTERMSIG(ending.status) != SIGINT ||
	    tcgetpgrp(STDIN_FILENO) != getpgrp())
		return;
	fflush(NULL);
	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
	raise(SIGINT);
}
