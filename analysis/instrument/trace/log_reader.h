/* Steps through one side's log, and recovers the operands from which each value was computed. */
#pragma once

#include "analysis/instrument/numeric/exact.h"
#include "analysis/instrument/trace/value_log.h"

struct log_reader {
	const struct code *code;
	const struct log_control *control;
	const struct log_entry *entries;
	size_t count;
	/* The current entry: its index, node, lane and value. */
	size_t at;
	const struct syntax_node *node;
	unsigned lane;
	uint64_t bits;
	/*
	 * For each node: 1 + the index of its latest entry for lane 0, or 0; and how often it has
	 * occurred.
	 */
	size_t *latest, *visits;
};

/* The reader starts before the first entry. */
struct log_reader log_reader_open(const struct code *code, const struct value_log_buffer *buffer,
				  struct arena *arena);
/* Returns false at the end of the log, and at a corrupt entry. */
bool log_reader_next(struct log_reader *reader);
struct computation log_reader_computation(const struct log_reader *reader);
