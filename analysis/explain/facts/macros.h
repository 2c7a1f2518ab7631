/* Facts about the macros that a compiler predefines. */
#pragma once

#include "analysis/explain/facts/remedy.h"

#define DIFFERING_MACRO_FIELDS \
	FIELD(const char *, name) \
	/* NULL where it is not defined. */ \
	ARRAY_FIELD(const char *, values, SIDE_COUNT) \
	/* The reference's value was not told by its compiler or its device, but tried. */ \
	FIELD(bool, is_inferred) \
	FIELD(struct source_location, location)

struct differing_macro {
	DIFFERING_MACRO_FIELDS
};

/* Do the sides agree once they have the same values for the predefined macros? */
#define SAME_MACROS_FIELDS \
	/* If so, the fewest macros that it takes. If not, those that are known to differ. */ \
	LIST_FIELD(struct differing_macro, macros, macro_count) \
	FIELD(struct remedy, remedy) \
	/* With an absent side's values, the other side fails or gives yet another result. */ \
	FIELD(bool, changes_other_side) \
	/* A macro that the source tests, and whose value on an absent side is not known. */ \
	FIELD(const char *, unknown)

struct same_macros_fact {
	struct fact fact;
	SAME_MACROS_FIELDS
};

#define MACROS_QUESTIONS(X) X(SAME_MACROS, same_macros, ABOUT_PAIR, COST_BUILDS)
#define MACROS_STRUCTS(X) X(DIFFERING_MACRO, differing_macro)
