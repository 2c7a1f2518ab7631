/* Runs the recorded command as if `record` were not there. */
#pragma once

#include <sys/types.h>

#include "lib/base/error.h"

struct ending {
	/* As from waitpid(). */
	int status;
	pid_t pid;
};

/* Passes on the signals that were sent to `record` alone. Fails if the command cannot start. */
int child_run(char **command, struct ending *ending, struct error *err);
/* The exit status that a shell would report. */
int ending_exit_status(struct ending ending);
/* After an interrupt, dies of it too, so that a calling script stops as well. */
void ending_pass_on_interrupt(struct ending ending);
