#include "shim/capture/ending.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/driver/process.h"
#include "lib/driver/settings.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/own_files.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/flights.h"
#include "shim/threads.h"

/* For a process that is stopped, or a signal handler whose thread holds a lock. */
#define PATIENCE_S 5

struct mailbox {
	sem_t asked, answered;
	/* Zero until the thread listens. */
	_Atomic pid_t thread;
};

static struct mailbox *own;
/* The child of a fork() or vfork() sees its parent's mailbox. */
static pid_t owner;

static bool name_mailbox(char path[PATH_MAX], pid_t pid)
{
	const char *roster = process_variable(SETTING_ROSTER);

	return roster && snprintf(path, PATH_MAX, "%s.%d", roster, (int)pid) < PATH_MAX;
}

/* NULL on failure. */
static struct mailbox *map_mailbox(const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return NULL;

	void *mailbox = mmap(NULL, sizeof *own, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return mailbox == MAP_FAILED ? NULL : mailbox;
}

static void make_mailbox(void *path)
{
	/* For a daemon, which may start when `record` and its folder are gone. */
	static struct mailbox unshared;

	unlink(path);
	own = file_publish(path, &(struct mailbox){0}, sizeof *own) ? map_mailbox(path) : NULL;
	if (!own)
		own = &unshared;
	sem_init(&own->asked, true, 0);
	sem_init(&own->answered, true, 0);
}

static void *serve(void *unused)
{
	own->thread = (pid_t)syscall(SYS_gettid);
	for (;;) {
		if (sem_wait(&own->asked) != 0)
			continue;
		callbacks_take_stock();
		journal_settle(flights_are_over());
		sem_post(&own->answered);
	}
	return unused;
}

void ending_watch(void)
{
	char path[PATH_MAX];
	pthread_t thread;

	if (!name_mailbox(path, getpid()))
		return;
	own_files_run(make_mailbox, path);
	if (own && thread_start(&thread, serve, NULL, "cldiverge-end") == 0) {
		pthread_detach(thread);
		owner = getpid();
	}
}

static void ask(struct mailbox *mailbox)
{
	struct timespec limit;

	/* An answer to an earlier request may have come too late. */
	while (sem_trywait(&mailbox->answered) == 0)
		continue;
	sem_post(&mailbox->asked);
	clock_gettime(CLOCK_REALTIME, &limit);
	limit.tv_sec += PATIENCE_S;
	while (sem_timedwait(&mailbox->answered, &limit) != 0 && errno == EINTR)
		continue;
}

static void ask_other(pid_t pid)
{
	char path[PATH_MAX];
	struct mailbox *mailbox = name_mailbox(path, pid) ? map_mailbox(path) : NULL;

	if (!mailbox)
		return;
	/* The file outlasts the thread, when the process ends or calls exec. */
	if (syscall(SYS_tgkill, pid, mailbox->thread, 0) == 0)
		ask(mailbox);
	munmap(mailbox, sizeof *mailbox);
}

void clEndingCLDIVERGE(pid_t pid)
{
	int saved_errno = errno, cancel_state;

	/* Inside a hook, the caller is a signal handler that has interrupted an OpenCL call. */
	if (pid == getpid() && (pid != owner || this_call.active))
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	if (pid == getpid())
		ask(own);
	else
		ask_other(pid);
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
}
