/*
 * Passes on to the command the signals that it did not get by itself.
 *
 * A signal to the process group, or to every process of a batch job, reaches both `record` and the
 * command. A signal to the process id of `record` reaches `record` alone. Nothing in a signal tells
 * the two cases apart, so `record` keeps a second child in the group, the witness, and asks whether
 * that got the signal too.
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
 * Blocks the watched signals for good, since a second Ctrl-C must not cut short the tidying up.
 * `before` receives the earlier mask. Returns an errno value.
 */
int signal_relay_open(struct signal_relay *relay, char **command, sigset_t *before);
/* Waits for one signal, which may be SIGCHLD, and deals with it. */
void signal_relay_next(const struct signal_relay *relay, pid_t command);
void signal_relay_close(const struct signal_relay *relay);
