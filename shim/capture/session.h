/*
 * This folder turns records and chunks into a capture file. The session is one process's recording:
 * it starts at the first OpenCL call, and is sealed at exit. A forked child starts a session of its
 * own if it uses OpenCL.
 *
 * The application's threads hash memory, and put new chunks and finished records in the journal.
 * One writer thread takes them out in the same order and stores them through lib/store. If anything
 * fails, recording stops with one line on stderr, and the application carries on.
 *
 * session.c        starts and ends the recording, and handles fork().
 * record_ref.c     has the reference-counted copies of records.
 * journal.c        is the queue to the writer thread, and decides when to commit.
 * known_chunks.c   remembers which chunks have been queued.
 * chunk_buffers.c  provides the memory for queued chunks.
 * db_writer.c      makes the writer thread's calls into lib/store.
 * capture_file.c   chooses the file's name, and creates the file.
 * exit_commit.c    commits the capture before _exit(), exec or SIGTERM.
 * private_fds.c    keeps the shim's descriptors out of the application's table.
 * hash_pool.c      spreads hashing and copying over several threads.
 */
#pragma once

#include "lib/base/shim_settings.h"
#include "lib/store/records.h"

/* Starts the recording, on the first call only. `way` is the WAY_ bit of how the call arrived. */
void session_enter(unsigned way);
const struct shim_settings *session_settings(void);
/* False once recording has stopped, or if only some launches are selected. */
bool session_records_everything(void);
/* The folder that holds the capture; NULL if there is no capture. */
const char *session_directory(void);
uint64_t session_elapsed_ns(void);

/* Gives up recording, with one line on stderr. The application carries on. */
void session_stop(const char *reason);
/*
 * Sets that line, unless one has been set before. The writer thread has no stderr, so the line is
 * printed later, by session_print_message().
 */
void session_set_message(const char *reason);
/* Prints the line if one is waiting. Needs a thread with the application's descriptors. */
void session_print_message(void);

/* Stops the recording, as out of memory, unless `succeeded`. Returns `succeeded`. */
static inline bool oom_check(bool succeeded)
{
	if (!succeeded)
		session_stop("out of memory");
	return succeeded;
}

/* Stops the recording, as out of memory, if `allocated` is NULL. Returns `allocated`. */
static inline void *oom_checked(const void *allocated)
{
	oom_check(allocated != NULL);
	return (void *)allocated;
}

uint64_t session_take_launch_number(void);
/*
 * Gives back the number of a launch that the driver refused. If another launch has been numbered
 * since, the gap stays.
 */
void session_return_launch_number(uint64_t number);
uint64_t session_launches_made(void);
/* Brings the run's record up to date before a commit. */
void session_update_run(struct run *run);
