/* The witness process, and the loop in which `record` asks it about each signal. */
#include "tools/record/signal_relay.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/base.h"
#include "lib/base/clock.h"

/* Time for a sender that signals one process after another, as pkill, timeout and Slurm do. */
#define SENDER_TIME_NS (20 * NS_PER_MS)
/* A signal that the witness got longer ago than this is not the one that `record` asks about. */
#define WITNESS_MEMORY_NS NS_PER_S

/* The real-time signals are passed on too. Faults and job control act on `record` itself. */
static const int passed_on[] = {SIGHUP,	   SIGINT,  SIGQUIT, SIGABRT,  SIGTERM,
				SIGUSR1,   SIGUSR2, SIGALRM, SIGXCPU,  SIGPROF,
				SIGVTALRM, SIGURG,  SIGIO,   SIGWINCH, SIGPWR};

/*
 * Blanks the witness's command line up to the user's command. Then `pkill -f` matches the witness
 * exactly when it matches the command, and `pidof cldiverge` never does.
 */
static void take_neutral_name(char **command)
{
	if (command[0] > program_invocation_name)
		memset(program_invocation_name, ' ',
		       (size_t)(command[0] - program_invocation_name - 1));
	prctl(PR_SET_NAME, "signal-witness");
}

/* Answers each signal number on the socket with whether that signal has just arrived. */
static _Noreturn void run_witness(int socket, const sigset_t *watched)
{
	struct pollfd sources[] = {{signalfd(-1, watched, SFD_NONBLOCK), POLLIN, 0},
				   {socket, POLLIN, 0}};
	uint64_t arrivals[NSIG] = {0};

	for (;;) {
		struct signalfd_siginfo info;
		uint8_t number;

		poll(sources, COUNT_OF(sources), -1);
		while (read(sources[0].fd, &info, sizeof info) > 0)
			arrivals[info.ssi_signo] = clock_ns();
		if (!sources[1].revents)
			continue;
		if (recv(socket, &number, 1, 0) != 1)
			_exit(0);

		bool has_arrived =
			arrivals[number] && clock_ns() - arrivals[number] < WITNESS_MEMORY_NS;
		arrivals[number] = 0;
		send(socket, &has_arrived, 1, MSG_NOSIGNAL);
	}
}

int signal_relay_open(struct signal_relay *relay, char **command, sigset_t *before)
{
	int ends[2];

	sigemptyset(&relay->watched);
	sigaddset(&relay->watched, SIGCHLD);
	for (size_t i = 0; i < COUNT_OF(passed_on); i++)
		sigaddset(&relay->watched, passed_on[i]);
	for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
		sigaddset(&relay->watched, number);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return errno;
	sigprocmask(SIG_BLOCK, &relay->watched, before);
	relay->socket = ends[0];
	relay->witness = fork();
	if (relay->witness == 0) {
		close(ends[0]);
		take_neutral_name(command);
		run_witness(ends[1], &relay->watched);
	}

	int error_number = relay->witness < 0 ? errno : 0;
	close(ends[1]);
	return error_number;
}

static bool witness_got(const struct signal_relay *relay, int number)
{
	struct timespec pause = clock_timespec(SENDER_TIME_NS);
	uint8_t question = (uint8_t)number;
	bool answer = false;

	nanosleep(&pause, NULL);
	return send(relay->socket, &question, 1, MSG_NOSIGNAL) == 1 &&
	       recv(relay->socket, &answer, 1, 0) == 1 && answer;
}

/* Drops queued copies of a signal, which the answer of the witness covers too. */
static void discard_pending(int number)
{
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, number);
	while (sigtimedwait(&only, NULL, &(struct timespec){0}) > 0)
		continue;
}

void signal_relay_next(const struct signal_relay *relay, pid_t command)
{
	siginfo_t info;
	int number = sigwaitinfo(&relay->watched, &info);

	if (number <= 0 || number == SIGCHLD)
		return;

	bool went_to_group = witness_got(relay, number);
	if (went_to_group)
		discard_pending(number);
	/* A command in its own process group, such as timeout, misses signals to our group. */
	if (info.si_pid != command && (!went_to_group || getpgid(command) != getpgrp()))
		kill(command, number);
}

void signal_relay_close(const struct signal_relay *relay)
{
	close(relay->socket);
	kill(relay->witness, SIGKILL);
	waitpid(relay->witness, NULL, 0);
}
