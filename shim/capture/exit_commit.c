/* Both ends of the mailbox: the thread that commits, and the functions that ask it to. */
#include "shim/capture/exit_commit.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/base/shim_settings.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/private_fds.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/pending.h"
#include "shim/threads.h"

/* No answer comes if the process is stopped, or if a signal has interrupted a holder of a lock. */
#define REQUEST_WAIT_LIMIT_S 5

struct mailbox {
	sem_t asked, answered;
	/* The id of the serving thread; 0 until that thread listens. */
	_Atomic pid_t thread;
};

static struct mailbox *own_mailbox;
/* The child of a fork() or vfork() sees its parent's mailbox. */
static pid_t mailbox_owner;

static bool mailbox_path(char path[PATH_MAX], pid_t pid)
{
	const char *capture_list = process_variable(SETTING_CAPTURE_LIST);

	return capture_list && snprintf(path, PATH_MAX, "%s.%d", capture_list, (int)pid) < PATH_MAX;
}

/* Returns NULL on failure. */
static struct mailbox *map_mailbox(const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return NULL;

	void *mailbox = mmap(NULL, sizeof *own_mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return mailbox == MAP_FAILED ? NULL : mailbox;
}

static void make_mailbox(void *path)
{
	/* The fallback for a daemon, which may start when `record` and its folder are gone. */
	static struct mailbox unshared;

	unlink(path);
	own_mailbox = file_publish(path, &(struct mailbox){0}, sizeof *own_mailbox)
			      ? map_mailbox(path)
			      : NULL;
	if (!own_mailbox)
		own_mailbox = &unshared;
	sem_init(&own_mailbox->asked, true, 0);
	sem_init(&own_mailbox->answered, true, 0);
}

static void *serve_requests(void *unused)
{
	own_mailbox->thread = (pid_t)syscall(SYS_gettid);
	for (;;) {
		if (sem_wait(&own_mailbox->asked) != 0)
			continue;
		callbacks_collect_now();
		journal_commit_for_exit(pending_is_empty());
		sem_post(&own_mailbox->answered);
	}
	return unused;
}

void exit_commit_start(void)
{
	char path[PATH_MAX];
	pthread_t thread;

	if (!mailbox_path(path, getpid()))
		return;
	private_fds_run(make_mailbox, path);
	if (own_mailbox && thread_start(&thread, serve_requests, NULL, "cldiverge-end") == 0) {
		pthread_detach(thread);
		mailbox_owner = getpid();
	}
}

static void request_commit(struct mailbox *mailbox)
{
	struct timespec limit;

	/* Discards an answer that came too late for an earlier request. */
	while (sem_trywait(&mailbox->answered) == 0)
		continue;
	sem_post(&mailbox->asked);
	clock_gettime(CLOCK_REALTIME, &limit);
	limit.tv_sec += REQUEST_WAIT_LIMIT_S;
	while (sem_timedwait(&mailbox->answered, &limit) != 0 && errno == EINTR)
		continue;
}

static void request_commit_of_other(pid_t pid)
{
	char path[PATH_MAX];
	struct mailbox *mailbox = mailbox_path(path, pid) ? map_mailbox(path) : NULL;

	if (!mailbox)
		return;
	/* The file stays behind when the process ends or calls exec, so check for the thread. */
	if (syscall(SYS_tgkill, pid, mailbox->thread, 0) == 0)
		request_commit(mailbox);
	munmap(mailbox, sizeof *mailbox);
}

void clCommitCaptureCLDIVERGE(pid_t pid)
{
	int saved_errno = errno, cancel_state;

	/* If a hook is active, the caller is a signal handler that has interrupted the hook. */
	if (pid == getpid() && (pid != mailbox_owner || this_call.active))
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	if (pid == getpid())
		request_commit(own_mailbox);
	else
		request_commit_of_other(pid);
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
}
