/* One process's recording: it starts at the first OpenCL call and is sealed at exit. */
#pragma once

#include "lib/base/shim_settings.h"
#include "lib/store/records.h"

/* Starts the recording unless that has been tried. `way` is a WAY_ bit. */
void session_enter(unsigned way);
const struct shim_settings *session_settings(void);
/* False once recording has stopped, and if only some launches are selected. */
bool session_records_everything(void);
/* Where the capture is; NULL if there is none. */
const char *session_directory(void);
uint64_t session_elapsed_ns(void);

/* Gives up recording, with one line on stderr. The application carries on. */
void session_stop(const char *reason);
/* Only the line, and only the first time. The writer thread has no stderr, so the line waits. */
void session_set_message(const char *reason);
/* Prints a line that is waiting. */
void session_print_message(void);

/* Stops the recording unless something that can only fail for lack of memory has succeeded. */
static inline bool oom_check(bool succeeded)
{
	if (!succeeded)
		session_stop("out of memory");
	return succeeded;
}

/* Likewise, and passes on what an allocation returned. */
static inline void *oom_checked(const void *allocated)
{
	oom_check(allocated != NULL);
	return (void *)allocated;
}

uint64_t session_take_launch_number(void);
/* For a launch that the driver refused. If another has been numbered since, a gap stays. */
void session_return_launch_number(uint64_t number);
uint64_t session_launches_made(void);
/* Brings the run up to date before a commit. */
void session_update_run(struct run *run);
