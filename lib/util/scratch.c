/*
 * A signal handler cannot safely walk a tree, and SIGKILL runs no handler. So a cleaner process
 * removes the folder, when its socket gets a byte or closes.
 */
#include "lib/util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/descriptor.h"

static char folder[PATH_MAX];
static pid_t owner, cleaner;
static int cleaner_socket = -1;

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
	(void)status, (void)type, (void)position;
	remove(path);
	return 0;
}

static _Noreturn void cleaner_main(int socket)
{
	char order;

	setsid();
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		signal(fatal_signals[i], SIG_IGN);
	dup2(socket, STDIN_FILENO);
	descriptors_close_from(STDOUT_FILENO);
	while (read(STDIN_FILENO, &order, 1) < 0 && errno == EINTR)
		continue;
	nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	_exit(0);
}

static void remove_folder(void)
{
	if (getpid() == owner && send(cleaner_socket, "", 1, MSG_NOSIGNAL) == 1)
		waitpid(cleaner, NULL, 0);
}

static void on_fatal_signal(int number)
{
	remove_folder();
	raise(number);
}

static void remove_on_exit(void)
{
	struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND},
			 old;

	atexit(remove_folder);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(fatal_signals[i], &action, NULL);
}

static int start_cleaner(void)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return -1;
	cleaner = fork();
	if (cleaner == 0) {
		close(ends[0]);
		cleaner_main(ends[1]);
	}
	close(ends[1]);
	cleaner_socket = ends[0];
	return cleaner < 0 ? -1 : 0;
}

static const char *parent_folder(void)
{
	static const char plain[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./";
	const char *path = getenv("TMPDIR");

	return path && path[0] == '/' && !path[strspn(path, plain)] ? path : "/tmp";
}

const char *scratch_folder(struct error *err)
{
	if (owner)
		return folder;

	const char *parent = parent_folder();
	/* The path may pass through the preprocessor, where "//" would start a comment. */
	if (!realpath(parent, folder) ||
	    !strncat(folder, "/cldiverge_XXXXXX", sizeof folder - strlen(folder) - 1) ||
	    !mkdtemp(folder)) {
		error_set(err, "making a temporary folder in %s: %s", parent, strerror(errno));
		return NULL;
	}
	if (start_cleaner() != 0) {
		error_set(err, "starting a process: %s", strerror(errno));
		rmdir(folder);
		return NULL;
	}
	owner = getpid();
	remove_on_exit();
	return folder;
}
