/* Goes through one side's log, and knows at each value what it was computed from. */
#pragma once

#include "analysis/instrument/numeric/exact.h"
#include "analysis/instrument/trace/value_log.h"

struct log_reader {
	const struct code *code;
	const struct log_entry *entries;
	size_t count;
	/* The entry that is being looked at, its node and its value. */
	size_t at;
	const struct syntax_node *node;
	unsigned lane;
	uint64_t bits;
	/* For each node: 1 + the entry of its latest first lane, and how often it has come. */
	size_t *latest, *visits;
};

/* Before the first entry. */
struct log_reader log_reader_open(const struct code *code, const struct value_log_buffer *buffer,
				  struct arena *arena);
/* False at the end, and at an entry that the kernel cannot have written. */
bool log_reader_next(struct log_reader *reader);
struct computation log_reader_computation(const struct log_reader *reader);
