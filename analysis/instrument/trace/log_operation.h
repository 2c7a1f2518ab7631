/* Turns a log reader's current entry into a struct traced_operation. */
#pragma once

#include "analysis/instrument/operation.h"
#include "analysis/instrument/trace/log_reader.h"

/* One side's result of an operation. */
struct side_value {
	size_t side;
	uint64_t bits;
	const struct fp_rules *rules;
	/* An undefined operation came earlier, so a wrong integer does not accuse the compiler. */
	bool follows_undefined;
};

/* The operation, its operands and its exact result, but neither side's result. */
struct traced_operation *log_operation_describe(const struct log_reader *reader,
						struct arena *arena);
/* Checks a side's result against the reader's operands, and updates the operation's class. */
void log_operation_add_result(struct traced_operation *operation, const struct log_reader *reader,
			      struct side_value value, struct arena *arena);
