/* Applications that treat every descriptor as their own. */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

#define DESCRIPTORS 1000
#define LENGTH (MIB(1) / sizeof(cl_uint))

static const char text[] = "the application's own\n";
static cl_kernel kernel;
static atomic_bool is_done;

/* Leaves the recorder with megabytes to write. */
static void work(int launches)
{
	if (!kernel)
		kernel = advance_kernel(new_buffer(0, LENGTH, 0));
	for (int i = 0; i < launches; i++)
		launch(kernel, LENGTH);
	CHECK(clFinish(cl.queue));
}

static void close_from(int first)
{
	for (int fd = first; fd < DESCRIPTORS; fd++)
		close(fd);
}

static int open_own(void)
{
	int fd = open("own.txt", O_RDWR | O_CREAT | O_TRUNC, 0600);

	if (write(fd, text, sizeof text) != sizeof text)
		die("cannot write own.txt");
	return fd;
}

static void check_own(int fd)
{
	char found[sizeof text + 1];

	if (pread(fd, found, sizeof found, 0) != sizeof text ||
	    memcmp(found, text, sizeof text) != 0)
		die("descriptor %d was closed, or its file changed", fd);
}

/* Operand: "close" to close all descriptors first. Then every number stands for one file. */
static void take_all(void)
{
	work(6);
	if (operands[0])
		close_from(3);

	int own = open_own();
	for (int fd = 3; fd < DESCRIPTORS; fd++)
		dup2(own, fd);
	work(6);
	if (fork() != 0)
		wait(NULL);
	for (int fd = 3; fd < DESCRIPTORS; fd++)
		check_own(fd);
	puts("intact");
}

static void *reopen_until_done(void *unused)
{
	while (!is_done) {
		close_from(3);
		if (open_own() != 3)
			die("another thread has opened a file");
		usleep(100);
		check_own(3);
	}
	return unused;
}

static void keep_closing(void)
{
	pthread_t thread;

	work(2);
	pthread_create(&thread, NULL, reopen_until_done, NULL);
	work(10);
	is_done = true;
	pthread_join(thread, NULL);
}

/* As a daemon's first file does, own.txt gets the number of stderr. */
static void reuse_stderr(void)
{
	work(1);
	close(STDERR_FILENO);
	open_own();
	work(11);
	check_own(STDERR_FILENO);
}

static void list_open(void)
{
	work(1);
	for (int fd = 0; fd < DESCRIPTORS; fd++)
		if (fcntl(fd, F_GETFD) >= 0)
			printf("%d is open\n", fd);
}

/* The pipe is older than the recording, and must end when its only writer closes it. */
static void end_pipe(int ends[2])
{
	work(12);
	close(ends[1]);
	printf("ended: %d\n", poll(&(struct pollfd){.fd = ends[0]}, 1, 0));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"take-all", take_all},
		{"keep-closing", keep_closing},
		{"reuse-stderr", reuse_stderr},
		{"list-open", list_open},
		{0},
	};
	int ends[2];

	if (argc < 2 || strcmp(argv[1], "end-pipe") != 0)
		return run_scenario(argc, argv, scenarios);
	if (pipe(ends) < 0)
		die("no pipe");
	open_device();
	end_pipe(ends);
	return 0;
}
