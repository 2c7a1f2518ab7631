/*
 * A gate is something that commands wait for and that only the application can open: a user event,
 * or a command that may itself be waiting for the host. Waiting behind a closed gate could
 * deadlock. A gate is known by its command's id, and exists only once something waits for it.
 *
 * The tracking lock is held for all of these.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GATES_LISTED 6

struct command_object;

/* The gates that something waits for, directly or not. */
struct gates {
	uint64_t ids[GATES_LISTED];
	unsigned count;
	/*
	 * Stands for those that did not fit: any gate with an id in this range may be among them.
	 */
	uint64_t from, up_to;
};

/* Does nothing if it is closed already. */
void gate_close(uint64_t id);
/* Returns the gate's list of held operations, which is now the caller's. */
struct command_object *gate_open(uint64_t id);
/* A gate that failed stays closed, since drivers differ in what becomes of its commands. */
void gate_fail(uint64_t id);

void gates_add(struct gates *gates, uint64_t id);
void gates_join(struct gates *gates, const struct gates *more);

/* For certain. */
bool gates_are_open(const struct gates *gates);
/*
 * The head of a list for ready.c, in one of the gates that is certainly closed. NULL if they may
 * all be open: also where the closed ones did not fit in `ids`, or one has failed.
 */
struct command_object **gates_blocked_list(const struct gates *gates);
bool gates_may_have_failed(const struct gates *gates);
/* Whether, for certain, all of `inner` are open by the time that all of `outer` are. */
bool gates_are_implied_by(const struct gates *inner, const struct gates *outer);

/* Whether any command in the process waits for a gate that may yet open. */
bool gates_block_any_command(void);
