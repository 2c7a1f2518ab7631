/* The capture's list of failed calls: one entry for each distinct failure. */
#pragma once

#include "lib/store/failed_call.h"
#include "shim/failures/failures.h"

struct failure_entry;

/*
 * Counts a failure, in a new entry or in an equal one. A needless failure is one on which no result
 * depends. Returns NULL if memory runs out.
 */
struct failure_entry *entry_count(const struct finished_call *call, bool is_needless);
/* Like entry_count(), for a failure whose record is already filled in. */
struct failure_entry *entry_count_record(struct failed_call record, bool is_needless);
/*
 * Changes the number of the entry's failures that the application has not recovered from. Needs the
 * tracking lock.
 */
void entry_add_unrecovered(struct failure_entry *entry, int change);
/*
 * Counts one unrecovered failure of the entry as possibly having a fallback. Needs the tracking
 * lock.
 */
void entry_mark_uncertain(struct failure_entry *entry);
/*
 * Notes that the thread's current call uses what the entry's call should have made. Needs the
 * tracking lock.
 */
void entry_note_use(struct failure_entry *entry);
/* If this thread has just left an entry unrecovered, commits the capture: a crash often follows. */
void entries_commit_unrecovered(void);
/* Stops if this thread has just added the entry that --break-at names. */
void entries_pass_breakpoint(void);
void entries_reset_in_child(void);
