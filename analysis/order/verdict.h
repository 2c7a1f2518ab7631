/*
 * Whether two uses that nothing orders really get in each other's way. A launch is given whole
 * buffers; the capture shows which bytes it changed, but not which it read, nor where it stored the
 * value that was there already.
 */
#pragma once

#include "analysis/order/footprint.h"
#include "analysis/order/ledger.h"
#include "analysis/order/order.h"
#include "lib/clc/types/types.h"

enum outcome {
	OUTCOME_FAILED = -1,
	/* They have no byte in common, or neither writes. */
	OUTCOME_NONE,
	/* A launch changed other bytes than the other command's, but may have read those. */
	OUTCOME_APART,
	OUTCOME_CLASH,
	OUTCOME_NO_TIME,
};

struct verdict {
	enum outcome outcome;
	enum order_doubt doubt;
	uint64_t offset;
};

struct arbiter;

struct arbiter *arbiter_open(struct reader *reader, struct error *err);
void arbiter_close(struct arbiter *arbiter);
/* Allows the work that one more use has earned. */
void arbiter_credit(struct arbiter *arbiter);

/* They are of one memory object. It notes in them what it learns about their changes. */
struct verdict arbiter_judge(struct arbiter *arbiter, struct use *earlier, struct use *later);
/* For a launch on memory that is mapped. */
struct verdict arbiter_judge_mapped(struct arbiter *arbiter, struct use *map, struct use *launch);

/* Names a use; of several arguments, the one that holds the byte at `offset`. */
int arbiter_describe(struct arbiter *arbiter, const struct use *use, uint64_t offset,
		     struct order_party *party, struct arena *arena);
