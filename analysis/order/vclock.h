/*
 * Vector clocks. Commands are strung into chains, in each of which every command comes after the
 * previous one. A clock holds, for each chain, the time of the last command known to be complete.
 *
 * There can be a million chains, so a clock is a reference-counted tree that shares subtrees with
 * the clocks that it was made from. A copy is free, and a join costs only as much as the two clocks
 * differ. NULL is the empty clock.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct vclock;

/* Identifies a command within the clocks. Times count from 1, across all chains. */
struct stamp {
	uint32_t chain, time;
};

struct vclock *vclock_ref(struct vclock *clock);
void vclock_unref(struct vclock *clock);

/* Whether the command with that stamp is complete. */
bool vclock_has(const struct vclock *clock, struct stamp stamp);

/* The next two functions replace *clock. Other references to the old clock are not affected. */

/* Adds a command to the clock of all that precedes it, which must be what *clock is. */
void vclock_add(struct vclock **clock, struct stamp stamp);
/*
 * Adds all of `other` to *clock. `known` is NULL, or a clock that was joined into *clock earlier;
 * subtrees that `other` shares with it are skipped. Returns the number of steps taken.
 */
uint64_t vclock_join(struct vclock **clock, struct vclock *other, const struct vclock *known);
