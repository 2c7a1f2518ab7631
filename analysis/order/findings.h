/* Has suspects judged, and collects the findings: one for each fault, however often it recurs. */
#pragma once

#include "analysis/order/verdict.h"

struct findings {
	struct reader *reader;
	struct arbiter *arbiter;
	/* As order_check() takes it. */
	int64_t launch;
	/* From this command on, the capture may lack some of the order; 0 if it has all. */
	uint64_t unseen_wait;
	/* Pairs with OUTCOME_APART. */
	uint64_t apart;
	/* There were too many different faults to keep all. */
	bool overflowed;
	struct group *groups;
	struct order_report *report;
	struct error *err;
};

void findings_begin(struct findings *findings, struct reader *reader, int64_t launch,
		    struct order_report *report, struct error *err);
/* Puts the findings into the report, and frees the rest. */
void findings_end(struct findings *findings);

/* A clash_visitor whose context is the findings. */
enum clash_answer findings_add_race(void *context, struct use *earlier, struct use *later,
				    bool excusable);
enum clash_answer findings_add_mapped(struct findings *findings, struct use *map,
				      struct use *launch);
/* For the kinds that have one party. */
int findings_add_single(struct findings *findings, enum order_kind kind, const struct use *use);
