/*
 * Whether two uses that nothing orders really get in each other's way. A launch is given whole
 * buffers; the capture shows which bytes it changed, but not which it read, nor where it stored the
 * value that was there already.
 */
#pragma once

#include "analysis/order/access_history.h"
#include "analysis/order/footprint.h"
#include "analysis/order/order.h"
#include "lib/clc/types/types.h"

enum conflict_kind {
	CONFLICT_FAILED = -1,
	/* They have no byte in common, or neither writes. */
	CONFLICT_NONE,
	/* A launch changed other bytes than the other command's, but may have read those. */
	CONFLICT_DISJOINT,
	CONFLICT_FOUND,
	CONFLICT_OVER_BUDGET,
};

struct conflict {
	enum conflict_kind kind;
	enum order_doubt doubt;
	uint64_t offset;
};

struct conflict_checker;

struct conflict_checker *conflict_checker_open(struct reader *reader, struct error *err);
void conflict_checker_close(struct conflict_checker *checker);
/* Allows the work that one more use has earned. */
void conflict_checker_add_budget(struct conflict_checker *checker);

/* They are of one memory object. It notes in them what it learns about their changes. */
struct conflict conflict_check(struct conflict_checker *checker, struct stamped_access *earlier,
			       struct stamped_access *later);
/* For a launch on memory that is mapped. */
struct conflict conflict_check_mapped(struct conflict_checker *checker, struct stamped_access *map,
				      struct stamped_access *launch);

/* Names a use; of several arguments, the one that holds the byte at `offset`. */
int conflict_describe(struct conflict_checker *checker, const struct stamped_access *stamped,
		      uint64_t offset, struct order_participant *participant, struct arena *arena);
