/*
 * Vector clocks. Commands are strung into chains, in each of which every command comes after the
 * one before. A clock holds, for each chain, the time of the last command known to be complete.
 *
 * There can be a million chains, so a clock is a tree that shares what it can with those that it
 * was made from: a copy is free, and a join costs only as much as the two differ. NULL is the
 * clock that knows nothing.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct vclock;

/* A command's place. Times count from 1. */
struct stamp {
	uint32_t chain, time;
};

struct vclock *vclock_ref(struct vclock *clock);
void vclock_unref(struct vclock *clock);

bool vclock_has(const struct vclock *clock, struct stamp stamp);

/* These two replace *clock, and leave other holders of it alone. */

/* Turns all that a command comes after into its past, which includes itself. */
void vclock_add(struct vclock **clock, struct stamp stamp);
/*
 * `known` is NULL or a clock that was joined into *clock earlier, which saves time if it is much
 * like `other`. Returns the number of steps taken.
 */
uint64_t vclock_join(struct vclock **clock, struct vclock *other, const struct vclock *known);
