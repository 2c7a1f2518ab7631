/* The result of comparing a launch: its verdict, and a difference for each argument. */
#pragma once

#include "lib/compare/typed_arg.h"
#include "lib/compare/unmeasured.h"

enum verdict {
	VERDICT_IDENTICAL,
	VERDICT_CLOSE,
	VERDICT_DIVERGED,
	VERDICT_FAILED,
	VERDICT_SKIPPED,
	VERDICTS,
};

extern const char *const verdict_names[VERDICTS];

#define TEXT_DIFFERENCE_FIELDS \
	/* The number of all lines, and of the lines that the other side lacks. */ \
	ARRAY_FIELD(uint64_t, lines, 2, NO_KEY) \
	ARRAY_FIELD(uint64_t, lone_lines, 2, NO_KEY) \
	/* The first line that the other side lacks, or NULL. */ \
	ARRAY_FIELD(const char *, first, 2, NO_KEY)

/* How the printed texts of a launch differ. The reference comes first. */
struct text_difference {
	TEXT_DIFFERENCE_FIELDS
};

#define DIFFERENCE_FIELDS \
	FIELD(struct typed_arg, typed_arg, NO_KEY) \
	/* Identical if only padding differs; skipped if the bytes cannot decide. */ \
	FIELD(enum verdict, verdict, "verdict", .names = verdict_names, .limit = VERDICTS) \
	/* Skipped because only addresses of buffers differ, or gaps that may be mere padding. */ \
	FIELD(bool, is_inconclusive, NO_KEY) \
	FIELD(struct comparison, comparison, NO_KEY) \
	/* Set if a light capture lacks the bytes. Only `type` and `elements` are then known. */ \
	OPTIONAL_FIELD(const struct unmeasured, unmeasured, NO_KEY) \
	/* Set for ARGUMENT_PRINTED_TEXT. The elements of the comparison are then lines. */ \
	OPTIONAL_FIELD(const struct text_difference, text, NO_KEY) \
	/* Further arguments that are the same bytes. */ \
	LIST_FIELD(uint64_t, aliases, alias_count, "aliases") \
	/* The file of --expect, if that was the reference. */ \
	FIELD(const char *, expected, "expected")

/* How one argument, or the printed text, differs between the two sides. */
struct difference {
	DIFFERENCE_FIELDS
};

/* Why no tolerance applies, or NULL: a doubt about the type, or values that look like integers. */
const char *difference_doubt(const struct difference *difference);

#define JUDGEMENT_FIELDS \
	/* Identical, close or diverged; or skipped, with a reason, if the bytes cannot decide. */ \
	FIELD(enum verdict, verdict, NO_KEY, .limit = VERDICTS) \
	FIELD(const char *, reason, NO_KEY) \
	/* Worst first. An identical launch can have differences in padding. */ \
	LIST_FIELD(struct difference, differences, count, NO_KEY)

/* The result of comparing one launch. */
struct judgement {
	JUDGEMENT_FIELDS
};

/* Orders verdicts, the worst last. A known divergence outweighs a launch that was not compared. */
static inline int verdict_rank(enum verdict verdict)
{
	return verdict == VERDICT_DIVERGED ? VERDICTS : (int)verdict;
}

/* Negative if `a` is worse than `b`, as for qsort(). */
int difference_order(const struct difference *a, const struct difference *b);
/*
 * Appends a copy of the difference. If its verdict is worse, the judgement takes that and `reason`.
 */
void judgement_add(struct judgement *judgement, const struct difference *difference,
		   const char *reason, struct arena *arena);
/* Puts the worst difference first. */
void judgement_sort(struct judgement *judgement);
