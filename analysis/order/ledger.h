/*
 * The uses of memory that a later one could still be unordered with. It forgets what the host has
 * seen complete; if it must forget more, or search less, to stay small and fast, it says so.
 */
#pragma once

#include "analysis/order/graph.h"

/* One access of a command. */
struct use {
	uint64_t command, thread, kernel;
	int64_t launch, after_launch;
	enum command_kind kind;
	uint32_t position;
	bool may_be_late;
	struct streamed_access access;
	struct stamp stamp;
	/* All that a launch changed lies in this range; `changed_end` is 0 until that is known. */
	uint64_t changed_start, changed_end;
};

struct use use_of(const struct placed_command *placed, size_t position);

enum clash_answer {
	CLASH_FAILED = -1,
	/* Show the uses that lie further back, too. */
	CLASH_HARMLESS,
	CLASH_FOUND,
	CLASH_NO_TIME,
};

/*
 * For two uses whose outlines overlap, one writing, with no proven order. `excusable` if there is
 * an order in VIEW_POSSIBLE.
 */
typedef enum clash_answer clash_visitor(void *context, struct use *earlier, struct use *later,
					bool excusable);

struct ledger;

struct ledger *ledger_open(bool several_threads, clash_visitor *visit, void *context);
void ledger_close(struct ledger *ledger);

/* Visits what each access clashes with, and then enters it. `seen` is graph_seen(). */
int ledger_add(struct ledger *ledger, const struct placed_command *placed,
	       const struct clock *seen);
/* The first command that was not compared with all that it should have been; or 0. */
uint64_t ledger_first_cut(const struct ledger *ledger);
