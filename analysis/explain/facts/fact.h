/*
 * A fact is the answer to one question about a launch or a run: yes, no or not measured, with a
 * size and a line. Each kind of question has a struct that begins with a struct fact and adds the
 * details. Facts are plain data. They hold numbers, names and source text, but no sentence, apart
 * from the reason why a measurement failed.
 *
 * The details are declared by field lists (lib/util/report_fields.h) without keys, from which
 * fact_tables.h has a table for saving them. A LOCAL_FIELD is not saved, so no rule may depend on
 * it.
 */
#pragma once

#include "analysis/instrument/operation.h"
#include "lib/compare/severity.h"
#include "lib/util/string_set.h"

enum answer {
	ANSWER_NOT_MEASURED,
	/* The sign that was looked for is absent, so the fact speaks against a cause. */
	ANSWER_NO,
	ANSWER_YES,
	ANSWERS,
};

/* The two sides that a question compares. */
enum side_pair {
	/* The reference, and the other side as the user gave it. */
	PAIR_GIVEN,
	/* The reference, and the other side's device with the recorded flags. */
	PAIR_RECORDED_FLAGS,
	/* The recording, and its own device without the optimiser. */
	PAIR_UNOPTIMISED,
	SIDE_PAIRS,
};

struct question {
	/* An enum question_kind; 0 for no question. */
	unsigned kind;
	/* PAIR_GIVEN, unless the kind is ABOUT_PAIR. */
	enum side_pair pair;
	/* Tells questions of one kind apart. The kind's header says what it means. */
	uint64_t variant;
};

#define FACT_FIELDS \
	LOCAL_FIELD(struct question, question) \
	LOCAL_FIELD(const struct facts *, owner) \
	LOCAL_FIELD(enum answer, answer) \
	/* Why the measurement failed. NULL if it did not, or if the question does not apply. */ \
	FIELD(const char *, reason) \
	/* How far the result moved in the experiment, or NULL. */ \
	OPTIONAL_FIELD(const struct difference, effect) \
	/* Line 0 if the fact points to no line. */ \
	FIELD(struct source_location, location)

struct fact {
	FACT_FIELDS
};

struct fact_list {
	const struct fact **items;
	size_t count;
};

/* These take a pointer to any kind of fact. Both are false for one that was not measured. */
#define IS_YES(typed) ((typed)->fact.answer == ANSWER_YES)
#define IS_NO(typed) ((typed)->fact.answer == ANSWER_NO)

static inline enum answer yes_or_no(bool is_yes)
{
	return is_yes ? ANSWER_YES : ANSWER_NO;
}

/* Field lists for structs of other modules that facts hold. */

#define SOURCE_LOCATION_FIELDS \
	FIELD(const char *, file) \
	FIELD(uint64_t, line) \
	FIELD(const char *, text) \
	FIELD(const char *, function) \
	FIELD(const char *, macro) \
	OPTIONAL_FIELD(const struct source_location, definition) \
	FIELD(struct presumed_line, presumed)

#define PRESUMED_LINE_FIELDS \
	FIELD(const char *, file) \
	FIELD(uint64_t, line)

#define STRING_SET_FIELDS LIST_FIELD(const char *, items, count)

#define TYPED_NUMBER_FIELDS \
	OPTIONAL_FIELD(const struct type, leaf) \
	FIELD(uint64_t, bits)

#define OPERATION_RESULT_FIELDS \
	FIELD(struct typed_number, value) \
	FIELD(double, error_ulp) \
	FIELD(const char *, bound) \
	FIELD(enum conformance, conformance) \
	FIELD(const char *, manner) \
	FIELD(bool, is_inferred)

#define TRACED_OPERATION_FIELDS \
	FIELD(enum operation_class, class) \
	FIELD(struct source_location, location) \
	FIELD(const char *, name) \
	FIELD(const char *, expression) \
	ARRAY_FIELD(uint64_t, work_item, 3) \
	FIELD(uint64_t, repetition) \
	FIELD(int, lane) \
	ARRAY_FIELD(struct typed_number, operands, MAX_OPERANDS) \
	FIELD(size_t, operand_count) \
	FIELD(const char *, exact) \
	ARRAY_FIELD(struct operation_result, sides, SIDE_COUNT)

#define FACT_STRUCTS(X) \
	X(PRESUMED_LINE, presumed_line) \
	X(TYPED_NUMBER, typed_number) \
	X(OPERATION_RESULT, operation_result) \
	X(TRACED_OPERATION, traced_operation) \
	X(FACT, fact) \
	X(SOURCE_LOCATION, source_location) \
	X(STRING_SET, string_set)
