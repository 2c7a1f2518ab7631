/* Runs the user's command so that it behaves as if `record` were not there. */
#pragma once

#include <sys/types.h>

#include "lib/base/error.h"

struct application_end {
	/* As from waitpid(). */
	int status;
	pid_t pid;
};

/* Runs the command to its end, passing on signals. Fails if the command cannot be started. */
int application_run(char **command, struct application_end *end, struct error *err);
/* The exit status that a shell would report. */
int application_exit_status(struct application_end end);
/* If Ctrl-C killed the command, `record` dies of SIGINT too, so that a calling script stops. */
void application_pass_on_interrupt(struct application_end end);
