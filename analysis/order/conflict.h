/*
 * Decides whether two unordered accesses really conflict. A launch is given whole buffers. The
 * capture shows which bytes it changed, but not which it read, nor where it stored the value that
 * was there already. So a conflict is certain only if both commands are known to have touched one
 * byte; in most other cases it has a doubt.
 */
#pragma once

#include "analysis/order/access_history.h"
#include "analysis/order/footprint.h"
#include "analysis/order/order.h"
#include "lib/clc/types/types.h"

enum conflict_kind {
	CONFLICT_FAILED = -1,
	/* The accesses have no byte in common, or neither writes. */
	CONFLICT_NONE,
	/*
	 * A launch changed other bytes than the other command did, but may have read that
	 * command's.
	 */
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
/* Adds the share of the budget that one more command brings. */
void conflict_checker_add_budget(struct conflict_checker *checker);

/* Both accesses must be to one memory object. Sets their changed ranges, if it works those out. */
struct conflict conflict_check(struct conflict_checker *checker, struct stamped_access *earlier,
			       struct stamped_access *later);
/* Likewise for a launch on memory that is mapped. */
struct conflict conflict_check_mapped(struct conflict_checker *checker, struct stamped_access *map,
				      struct stamped_access *launch);

/*
 * Describes an access for the report. Of several arguments, it names the one that holds the byte at
 * `offset`.
 */
int conflict_describe(struct conflict_checker *checker, const struct stamped_access *stamped,
		      uint64_t offset, struct order_participant *participant, struct arena *arena);
