/* Starts, watches and reaps a child process, and collects its output. */
#include "lib/util/child.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "lib/base/clock.h"
#include "lib/util/util.h"

/* How often the parent checks whether the child has begun its work, or has died. */
#define POLL_MS 100

static void set_up_child(pid_t parent, int out, int error)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(1);
	/* Compilers start processes of their own. Killing this process group ends those too. */
	setpgid(0, 0);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	/* A crash must end the child by its signal, even where a sanitizer has a handler. */
	signal(SIGSEGV, SIG_DFL);
	signal(SIGBUS, SIG_DFL);
	__fpurge(stdout);
	dup2(out, STDOUT_FILENO);
	dup2(error, STDERR_FILENO);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

int child_start(struct child *child, child_main *run, const void *context, struct error *err)
{
	int sockets[2] = {-1, -1}, out[2] = {-1, -1}, error[2] = {-1, -1};
	pid_t parent = getpid(), pid = -1;
	void *page = mmap(NULL, sizeof *child->work_began, PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	must_succeed(page != MAP_FAILED);
	/* If SIGCHLD were ignored, which can be inherited, waitpid() would give no exit status. */
	signal(SIGCHLD, SIG_DFL);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
	    pipe2(out, O_CLOEXEC) == 0 && pipe2(error, O_CLOEXEC) == 0)
		pid = fork();
	if (pid == 0) {
		close(sockets[0]);
		close(out[0]);
		close(error[0]);
		set_up_child(parent, out[1], error[1]);
		run(&(struct parent_link){sockets[1], page}, context);
		_exit(0);
	}

	int error_number = errno;
	close(sockets[1]);
	close(out[1]);
	close(error[1]);
	if (pid < 0) {
		close(sockets[0]);
		close(out[0]);
		close(error[0]);
		munmap(page, sizeof *child->work_began);
		return fail(err, "starting a process: %s", strerror(error_number));
	}
	fcntl(out[0], F_SETFL, O_NONBLOCK);
	fcntl(error[0], F_SETFL, O_NONBLOCK);
	*child = (struct child){.pid = pid,
				.socket = sockets[0],
				.outputs = {out[0], error[0]},
				.work_began = page};
	return 0;
}

/* How many bytes at the start of the second half of `printed` may go without losing `must_keep`. */
static size_t droppable_bytes(const struct child *child)
{
	const char *tail = child->printed + CHILD_OUTPUT_KEPT;
	const char *must_keep = child->must_keep
					? memmem(child->printed, child->printed_size,
						 child->must_keep, strlen(child->must_keep))
					: NULL;

	return must_keep ? (size_t)(MAX(must_keep, tail) - tail) : SIZE_MAX;
}

static void keep_output(struct child *child, const char *text, size_t size)
{
	size_t room = sizeof child->printed - child->printed_size;

	if (size > room) {
		char *tail = child->printed + CHILD_OUTPUT_KEPT;
		size_t lost = MIN(size - room, droppable_bytes(child));

		child->printed_size -= lost;
		memmove(tail, tail + lost, child->printed_size - CHILD_OUTPUT_KEPT);
		child->printed_has_gap |= lost > 0;
		size = room + lost;
	}
	memcpy(child->printed + child->printed_size, text, size);
	child->printed_size += size;
}

/* Reads about one pipe's capacity and no more, since the child may never stop writing. */
static void drain_pipe(struct child *child, int pipe, FILE *copy)
{
	/* Reads are small, so that a `must_keep` that spans two reads is whole before any drop. */
	char text[CHILD_OUTPUT_KEPT / 2];

	for (size_t total = 0; total <= KIB(64);) {
		ssize_t got = read(pipe, text, sizeof text);

		if (got <= 0)
			return;
		keep_output(child, text, (size_t)got);
		if (copy && (size_t)ftell(copy) < CHILD_STDOUT_KEPT)
			fwrite(text, 1, (size_t)got, copy);
		total += (size_t)got;
	}
}

static void drain_output(struct child *child)
{
	drain_pipe(child, child->outputs[0], child->stdout_copy);
	drain_pipe(child, child->outputs[1], NULL);
}

static bool is_overdue(struct child *child)
{
	uint64_t began = atomic_load(child->work_began);
	uint64_t limit = began ? child->limits.work_ns : child->limits.preparation_ns;

	/* Count from the later time: posted work may have been blocked on a full output pipe. */
	if (clock_ns() - MAX(began, child->request_time_ns) < limit)
		return false;
	snprintf(child->end_reason, sizeof child->end_reason, "timed out after %.3g s",
		 (double)limit / (double)NS_PER_S);
	child->timed_out = true;
	return true;
}

static bool has_died(const struct child *child)
{
	siginfo_t info = {0};

	return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	       info.si_pid;
}

/* Getting the lock back can take a while, so the descriptors are polled again afterwards. */
static int poll_unlocked(pthread_mutex_t *pool_lock, struct pollfd *watched, nfds_t count)
{
	if (!pool_lock)
		return poll(watched, count, POLL_MS);
	pthread_mutex_unlock(pool_lock);
	poll(watched, count, POLL_MS);
	pthread_mutex_lock(pool_lock);
	return poll(watched, count, 0);
}

static bool await_socket(void *context, short events)
{
	struct child *child = context;
	struct pollfd watched[] = {{child->socket, events, 0},
				   {child->outputs[0], POLLIN, 0},
				   {child->outputs[1], POLLIN, 0}};

	for (bool died = false;; died = has_died(child)) {
		int ready = poll_unlocked(child->limits.pool_lock, watched, COUNT_OF(watched));

		if (ready > 0 && watched[0].revents)
			return true;
		if (ready > 0)
			drain_output(child);
		for (size_t i = 1; i < COUNT_OF(watched); i++)
			if (watched[i].revents & POLLHUP)
				watched[i].fd = -1;
		if (died || is_overdue(child))
			return false;
	}
}

/* Returns the status from waitpid(). */
static int kill_and_reap(struct child *child)
{
	int status = 0;

	/* With a pid of 0, kill() would hit the caller's own process group. */
	assert(child->pid > 0);
	kill(-child->pid, SIGKILL);
	kill(child->pid, SIGKILL);
	while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	drain_output(child);
	close(child->socket);
	close(child->outputs[0]);
	close(child->outputs[1]);
	munmap((void *)child->work_began, sizeof *child->work_began);
	child->pid = 0;
	return status;
}

static void describe_crash(struct child *child, int signal_number)
{
	static const char *const names[NSIG] = {
		[SIGABRT] = "ABRT", [SIGBUS] = "BUS",	[SIGFPE] = "FPE",   [SIGILL] = "ILL",
		[SIGKILL] = "KILL", [SIGSEGV] = "SEGV", [SIGSYS] = "SYS",   [SIGTERM] = "TERM",
		[SIGTRAP] = "TRAP", [SIGXCPU] = "XCPU", [SIGXFSZ] = "XFSZ",
	};

	if (signal_number < NSIG && names[signal_number])
		snprintf(child->end_reason, sizeof child->end_reason, "crashed with SIG%s",
			 names[signal_number]);
	else
		snprintf(child->end_reason, sizeof child->end_reason, "crashed with signal %d",
			 signal_number);
}

bool child_exchange(struct child *child, const struct message *request, struct message *reply,
		    struct child_limits limits)
{
	child->limits = limits;
	child->request_time_ns = clock_ns();
	if (request)
		atomic_store(child->work_began, 0);
	if ((!request || wire_send(child->socket, request, await_socket, child)) &&
	    wire_receive(child->socket, reply, await_socket, child)) {
		drain_output(child);
		return true;
	}

	int status = kill_and_reap(child);
	if (child->timed_out)
		return false;

	if (WIFSIGNALED(status))
		describe_crash(child, WTERMSIG(status));
	else
		snprintf(child->end_reason, sizeof child->end_reason,
			 "ended its process with status %d", WEXITSTATUS(status));
	return false;
}

bool child_post(struct child *child, const struct message *request)
{
	return wire_send(child->socket, request, NULL, NULL);
}

bool child_has_reply(const struct child *child)
{
	return poll(&(struct pollfd){child->socket, POLLIN, 0}, 1, 0) > 0;
}

const char *child_take_output(struct child *child, struct arena *arena)
{
	int size = (int)child->printed_size, head = MIN(size, CHILD_OUTPUT_KEPT);
	const char *gap = child->printed_has_gap ? "\n[...]\n" : "";

	child->printed_size = 0;
	child->printed_has_gap = false;
	if (!size)
		return NULL;
	return must(arena_printf(arena, "%.*s%s%.*s", head, child->printed, gap, size - head,
				 child->printed + head));
}

void child_stop(struct child *child)
{
	if (child->pid)
		kill_and_reap(child);
}
