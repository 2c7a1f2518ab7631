/*
 * Passes unordered pairs to the conflict checker, and collects the findings: one for each fault,
 * however often it recurs.
 */
#pragma once

#include "analysis/order/conflict.h"
#include "lib/util/map.h"

struct collector {
	struct reader *reader;
	struct conflict_checker *checker;
	/* As order_check() takes it. */
	int64_t launch;
	/* From this command on, the capture may lack some of the order; 0 if it has all of it. */
	uint64_t unseen_wait;
	/* The number of pairs with CONFLICT_DISJOINT. */
	uint64_t disjoint;
	/* There were too many different faults to keep them all. */
	bool overflowed;
	struct map faults;
	size_t fault_count;
	struct order_report *report;
	struct error *err;
};

void collector_begin(struct collector *collector, struct reader *reader, int64_t launch,
		     struct order_report *report, struct error *err);
/* Puts the findings into the report, and frees the rest. */
void collector_end(struct collector *collector);

/* A pair_visitor whose context is the collector. */
enum pair_result collector_add_race(void *context, struct stamped_access *earlier,
				    struct stamped_access *later, bool possibly_ordered);
enum pair_result collector_add_mapped(struct collector *collector, struct stamped_access *map,
				      struct stamped_access *launch);
/* For the kinds of fault that involve only one command. */
int collector_add_single(struct collector *collector, enum order_kind kind,
			 const struct stamped_access *stamped);
