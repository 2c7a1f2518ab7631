/* A forked process that may crash or hang. It dies with its parent; its output is kept apart. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/types.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"
#include "lib/util/wire.h"

/* Of a long output, this much is kept from the start and this much from the end. */
#define CHILD_OUTPUT_KEPT 2048
/* The most that `stdout_copy` takes. */
#define CHILD_STDOUT_KEPT MIB(16)

/* The child's end. */
struct parent_link {
	int socket;
	/* Set to clock_ns() when the work that `limits.work_ns` applies to begins. */
	_Atomic uint64_t *work_began;
};

struct child_limits {
	/* For the whole exchange, until the child says that the work proper has begun. */
	uint64_t preparation_ns;
	/* From then on. */
	uint64_t work_ns;
	/* NULL, or a lock that the caller holds and others may have while it waits. */
	pthread_mutex_t *pool_lock;
};

struct child {
	/* 0 when there is none. */
	pid_t pid;
	int socket;
	/* The pipes from its stdout and its stderr. */
	int outputs[2];
	/* NULL, or a stream that gets what comes from its stdout, as `printed` does. */
	FILE *stdout_copy;
	_Atomic uint64_t *work_began;
	struct child_limits limits;
	uint64_t request_time_ns;
	/* Why the last exchange failed: "crashed with SIGSEGV". */
	char end_reason[64];
	bool timed_out;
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
/* Sends a request that fits into the socket. A later exchange without one gets the reply. */
bool child_post(struct child *child, const struct message *request);
bool child_has_reply(const struct child *child);
/* What the child has written to stdout and stderr since the last call; NULL if nothing. */
const char *child_take_output(struct child *child, struct arena *arena);
void child_stop(struct child *child);
