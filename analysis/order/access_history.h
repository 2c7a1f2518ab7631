/*
 * The earlier accesses that a later one could still be unordered with.
 *
 * The reads and the writes of each memory object are kept in two interval trees. A new access is
 * compared with those that overlap it and are missing from its clock. An access is forgotten once
 * the host has seen it complete. If the history must forget more, or search less, to stay small and
 * fast, access_history_first_incomplete() says so.
 */
#pragma once

#include "analysis/order/graph.h"

/* One access of a command, with the command's stamp. `position` is its index among the accesses. */
struct stamped_access {
	uint64_t command, thread, kernel;
	int64_t launch, after_launch;
	enum command_kind kind;
	uint32_t position;
	bool may_complete_late;
	struct streamed_access access;
	struct stamp stamp;
	/* All that a launch changed lies in this range; `changed_end` is 0 until that is known. */
	uint64_t changed_start, changed_end;
};

struct stamped_access stamped_access_of(const struct ordered_command *ordered, size_t position);

enum pair_result {
	PAIR_FAILED = -1,
	/* The search goes on to older accesses of the same range and chain. */
	PAIR_HARMLESS,
	PAIR_CONFLICTS,
	PAIR_OVER_BUDGET,
};

/*
 * Gets two accesses whose outer bounds overlap, of which at least one may write, and which have no
 * proven order. `possibly_ordered` is set if they are ordered in PAST_POSSIBLE.
 */
typedef enum pair_result pair_visitor(void *context, struct stamped_access *earlier,
				      struct stamped_access *later, bool possibly_ordered);

struct access_history;

struct access_history *access_history_open(bool several_threads, pair_visitor *visit,
					   void *context);
void access_history_close(struct access_history *history);

/*
 * Visits the unordered pairs of each access of the command, and then adds the access. `seen` is
 * graph_seen_complete().
 */
int access_history_add(struct access_history *history, const struct ordered_command *ordered,
		       const struct vclock *seen);
/* The first command that was not compared with all the accesses that it should have been; or 0. */
uint64_t access_history_first_incomplete(const struct access_history *history);
