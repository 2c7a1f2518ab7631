/*
 * A gate is something that commands wait for and that only the application can open: a user event,
 * or a command that may itself be waiting for the host. If the shim waited for a command behind a
 * closed gate, the application would never get to open the gate.
 *
 * A gate has the id of its command; making a user event counts as a command. A user event's gate is
 * closed only once something waits for the event. Every command, event and queue carries the set of
 * gates that it depends on.
 *
 * All these functions need the tracking lock.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GATES_LISTED 6

struct command_object;

/* The set of gates that something waits for, directly or through other commands. */
struct gates {
	uint64_t ids[GATES_LISTED];
	unsigned count;
	/*
	 * Stands for the gates that did not fit in `ids`: any gate in this range may be in the set.
	 */
	uint64_t from, up_to;
};

/* Does nothing if the gate is closed already. */
void gate_close(uint64_t id);
/* Returns the list of the commands that the gate blocked, which the caller takes over. */
struct command_object *gate_open(uint64_t id);
/* A failed gate stays closed for good, since drivers differ in what becomes of its commands. */
void gate_fail(uint64_t id);

void gates_add(struct gates *gates, uint64_t id);
void gates_join(struct gates *gates, const struct gates *more);

/* Whether every gate in the set is certainly open. */
bool gates_are_open(const struct gates *gates);
/*
 * The list of blocked commands, for ready.c, of one gate in the set that is certainly closed. NULL
 * if there is no such gate among those in `ids`, or if one of those has failed.
 */
struct command_object **gates_blocked_list(const struct gates *gates);
bool gates_may_have_failed(const struct gates *gates);
/* Whether all gates of `inner` are certain to be open by the time that all of `outer` are. */
bool gates_are_implied_by(const struct gates *inner, const struct gates *outer);

/* Whether any command in the process waits for a gate that may yet open. */
bool gates_block_any_command(void);
