/* Starts the command, reports why that failed, and waits for the command's end. */
#include "tools/record/application.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/record/signal_relay.h"

/*
 * The child gets the signal mask and SIGCHLD handler that `record` began with. Returns the errno of
 * a failed fork or exec, or 0.
 */
static int fork_and_exec(char **command, const sigset_t *mask, sighandler_t on_child, pid_t *pid)
{
	int report[2], error_number = 0;

	if (pipe2(report, O_CLOEXEC) < 0)
		return errno;
	*pid = fork();
	if (*pid == 0) {
		signal(SIGCHLD, on_child);
		sigprocmask(SIG_SETMASK, mask, NULL);
		execvp(command[0], command);
		error_number = errno;
		_exit(write(report[1], &error_number, sizeof error_number) < 0 ? 1 : 0);
	}
	if (*pid < 0)
		error_number = errno;
	close(report[1]);
	/* A successful exec closes the pipe without writing to it. */
	if (*pid > 0 && read(report[0], &error_number, sizeof error_number) > 0)
		waitpid(*pid, NULL, 0);
	close(report[0]);
	return error_number;
}

static const char *exec_error_text(const char *name, int error_number)
{
	if (error_number != ENOENT)
		return strerror(error_number);
	if (strchr(name, ' '))
		return "command not found; do not put quotes around it and its arguments";
	if (strchr(name, '='))
		return "command not found; set variables in front of 'cldiverge'";
	if (!strchr(name, '/') && access(name, X_OK) == 0)
		return "command not found; put ./ in front of one in this folder";
	return "command not found";
}

int application_run(char **command, struct application_end *end, struct error *err)
{
	sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
	struct signal_relay relay;
	sigset_t before;
	int error_number = signal_relay_open(&relay, command, &before);

	if (error_number)
		return fail(err, "starting a process: %s", strerror(error_number));
	error_number = fork_and_exec(command, &before, on_child, &end->pid);
	while (!error_number && waitpid(end->pid, &end->status, WNOHANG) == 0)
		signal_relay_next(&relay, end->pid);
	signal_relay_close(&relay);
	if (error_number)
		return fail(err, "cannot run %s: %s", command[0],
			    exec_error_text(command[0], error_number));
	return 0;
}

int application_exit_status(struct application_end end)
{
	return WIFSIGNALED(end.status) ? 128 + WTERMSIG(end.status) : WEXITSTATUS(end.status);
}

void application_pass_on_interrupt(struct application_end end)
{
	sigset_t interrupt;

	/* Outside the terminal's foreground group, a SIGINT was not Ctrl-C. */
	if (!WIFSIGNALED(end.status) || WTERMSIG(end.status) != SIGINT ||
	    tcgetpgrp(STDIN_FILENO) != getpgrp())
		return;
	fflush(NULL);
	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
	raise(SIGINT);
}
