/*
 * Which launches may run, for how long, and when they run again. docs/replay.md promises these
 * rules, and they hold for every user of the runner. A deadline can only shorten the limits.
 *
 * A kernel that writes out of bounds can damage its worker, and a later launch would take the
 * blame. So a worker that has run any launch is *suspect*:
 *
 * - A crash in a suspect worker is *retried* once in a fresh process.
 * - A caller that wants to be sure of a difference from a suspect worker *rechecks* it in a fresh
 *   process, beside the lasting worker, which keeps its programs.
 *
 * A GPU may admit only one process, or have memory for only one. So if a recheck fails, the lasting
 * worker is stopped and the recheck runs again alone.
 *
 * There is no retry or recheck if the launch needs what earlier launches left in program-scope
 * variables.
 */
#pragma once

#include "lib/base/clock.h"
#include "replay/runner/execution.h"

/* Without --timeout, a kernel gets the base limit and a multiple of its recorded duration. */
#define KERNEL_BASE_LIMIT_NS (30 * NS_PER_S)
#define KERNEL_SLOWDOWN 20
#define KERNEL_SLOWDOWN_ON_OCLGRIND 500
/* A compiler gets at least this, whether it runs at the build or at the launch. */
#define COMPILER_LIMIT_NS (300 * NS_PER_S)

/* After so many failures in a row, a kernel's further launches are not worth the wait. */
#define MAX_TIMEOUTS 5
#define MAX_CRASHES 50

/* A difference is given this many rechecks to recur. */
#define RECHECKS_PER_LAUNCH 3
/* Each recheck builds the program anew, so a replay rechecks only this many launches. */
#define MAX_RECHECKED_LAUNCHES 8

/* Why a retry that matches is no pass: the crash may be the launch's own. */
#define CRASHED_BEFORE_RETRY "it crashed before it ran well in a fresh process"

/* Why the capture does not allow a launch to be executed again; NULL if it does. */
const char *why_not_replayable(const struct command *command, struct arena *arena);

uint64_t policy_kernel_limit(const struct command *launch, const struct setup *setup);
/* `wanted_ns` can lengthen the limit. `cutoff_ns` is a time by clock_ns() that ends it, or 0. */
uint64_t policy_compiler_limit(uint64_t wanted_ns, uint64_t cutoff_ns);

/* These return 1 for yes, 0 for no, or -1. They may have to parse the program's source. */
int policy_allows_fresh_process(const struct prepared_launch *launch, struct error *err);
int policy_needs_retry(const struct prepared_launch *launch, const struct execution *execution,
		       struct error *err);

/* The crashes or time-outs of a kernel's latest executions, in a row. Zeroed, it has none. */
struct failure_streak {
	unsigned crashes, timeouts;
};

void failure_streak_add(struct failure_streak *streak, const struct execution *execution);
/* Why the kernel should not be executed again, or NULL. */
const char *failure_streak_why_give_up(const struct failure_streak *streak);
