/*
 * A forked process that runs code which may crash or hang, such as a driver or libclang.
 *
 * The parent exchanges messages with the child over a socket, under a time limit. The child's
 * stdout and stderr go to pipes, which the parent drains while it waits. If the child dies or runs
 * out of time, the exchange fails and `end_reason` says why. The child is killed when the thread
 * that started it ends.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/types.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"
#include "lib/util/wire.h"

/* Of a long output, this many bytes are kept from the start, and as many from the end. */
#define CHILD_OUTPUT_KEPT 2048
/* `stdout_copy` gets nothing more once it has this many bytes. */
#define CHILD_STDOUT_KEPT MIB(16)

/* The child's means of talking to its parent. */
struct parent_link {
	int socket;
	/* In shared memory. The child stores clock_ns() here to switch to the limit `work_ns`. */
	_Atomic uint64_t *work_began;
};

struct child_limits {
	/* The time limit of an exchange, unless and until the child sets `work_began`. */
	uint64_t preparation_ns;
	/* The time limit from `work_began` on. */
	uint64_t work_ns;
	/* NULL, or a mutex that the caller holds. It is released while the caller waits. */
	pthread_mutex_t *pool_lock;
};

struct child {
	/* 0 when no child is running. */
	pid_t pid;
	int socket;
	/* The pipes from the child's stdout and stderr. */
	int outputs[2];
	/* NULL, or a stream that gets a copy of the child's stdout. */
	FILE *stdout_copy;
	_Atomic uint64_t *work_began;
	struct child_limits limits;
	uint64_t request_time_ns;
	/* Why the last exchange failed: "crashed with SIGSEGV". */
	char end_reason[64];
	bool timed_out;
	/* The start and the end of the child's output, from stdout and stderr together. */
	char printed[2 * CHILD_OUTPUT_KEPT];
	size_t printed_size;
	bool printed_has_gap;
	/* NULL, or a text that later output must not push out of `printed`. */
	const char *must_keep;
};

typedef void child_main(const struct parent_link *parent, const void *context);

int child_start(struct child *child, child_main *run, const void *context, struct error *err);
/* Sends `request`, if any, and waits for a reply. On failure the child has been stopped. */
bool child_exchange(struct child *child, const struct message *request, struct message *reply,
		    struct child_limits limits);
/*
 * Sends a request without waiting, so the request must fit into the socket's buffer. A later
 * child_exchange() with a NULL request receives the reply.
 */
bool child_post(struct child *child, const struct message *request);
bool child_has_reply(const struct child *child);
/* What the child has written to stdout and stderr since the last call; NULL if nothing. */
const char *child_take_output(struct child *child, struct arena *arena);
void child_stop(struct child *child);
