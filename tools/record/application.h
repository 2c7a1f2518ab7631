/* Runs the recorded command as if `record` were not there. */
#pragma once

#include <sys/types.h>

#include "lib/base/error.h"

struct application_end {
	/* As from waitpid(). */
	int status;
	pid_t pid;
};

/* Passes on the signals that were sent to `record` alone. Fails if the command cannot start. */
int application_run(char **command, struct application_end *ending, struct error *err);
/* The exit status that a shell would report. */
int application_exit_status(struct application_end ending);
/* After an interrupt, dies of it too, so that a calling script stops as well. */
void application_pass_on_interrupt(struct application_end ending);
