/* The capture's list of failed calls: one entry for each distinct failure. */
#pragma once

#include "lib/store/failed_call.h"
#include "shim/failures/failures.h"

struct failure_entry;

/* Counts a failure, in a new entry or in an equal one. NULL if memory runs out. */
struct failure_entry *entry_count(const struct finished_call *call, bool is_needless);
/* The same for a failure that is described already. */
struct failure_entry *entry_count_record(struct failed_call record, bool is_needless);
/*
 * Changes the number of the entry's failures that the application has not recovered from. The
 * tracking lock is held.
 */
void entry_add_unrecovered(struct failure_entry *entry, int change);
/* One of the entry's unrecovered failures may have had a fallback. The tracking lock is held. */
void entry_mark_uncertain(struct failure_entry *entry);
/* Waits until a first unrecovered failure is on disk, since a crash often follows one. */
void entries_commit_unrecovered(void);
void entries_reset_in_child(void);
