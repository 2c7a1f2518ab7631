/*
 * Passes on to the command the signals that did not reach it directly.
 *
 * A signal to the process group, or to every process of a batch job, reaches both `record` and the
 * command. A signal to the process id of `record` reaches `record` alone. Nothing in a signal tells
 * the two cases apart. So `record` keeps a second child in the group, the witness, and asks it
 * whether it got the signal too.
 */
#pragma once

#include <signal.h>

struct signal_relay {
	/* The signals that are passed on, and SIGCHLD. */
	sigset_t watched;
	pid_t witness;
	int socket;
};

/*
 * Blocks the watched signals permanently, since a second Ctrl-C must not interrupt the work on the
 * captures. `before` receives the earlier mask. Returns 0 or an errno value.
 */
int signal_relay_open(struct signal_relay *relay, char **command, sigset_t *before);
/* Waits for one signal, which may be SIGCHLD, and passes it on if necessary. */
void signal_relay_next(const struct signal_relay *relay, pid_t command);
void signal_relay_close(const struct signal_relay *relay);
