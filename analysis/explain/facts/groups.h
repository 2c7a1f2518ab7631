/* Facts about the sizes of work-groups and sub-groups. Sizes that are text are as in "16x16". */
#pragma once

#include "analysis/explain/facts/remedy.h"

/* Do sides whose work-group sizes differ agree once they have the same? */
#define SAME_GROUP_SIZE_FIELDS \
	/* NULL where it is not known. */ \
	ARRAY_FIELD(const char *, sizes, SIDE_COUNT) \
	/* The side's runtime chose the size. */ \
	ARRAY_FIELD(bool, is_chosen, SIDE_COUNT) \
	FIELD(struct remedy, remedy)

struct same_group_size_fact {
	struct fact fact;
	SAME_GROUP_SIZE_FIELDS
};

/*
 * Does the kernel assume another work-group size than the launch has? With a file of --expect: that
 * size gives what the file holds. Without: the application leaves the size open, the kernel never
 * asks for it, and that size changes the result, which is `effect`.
 */
#define ASSUMED_GROUP_SIZE_FIELDS \
	FIELD(const char *, size) \
	FIELD(bool, is_chosen) \
	/* No constant suggested the remedy's size, which is merely a power of two. */ \
	FIELD(bool, is_power_of_two) \
	/* The range that keeps the number of work-groups, if the remedy needs that; or NULL. */ \
	FIELD(const char *, global_size) \
	FIELD(struct remedy, remedy)

struct assumed_group_size_fact {
	struct fact fact;
	ASSUMED_GROUP_SIZE_FIELDS
};

/*
 * Does a tree reduction leave out a part of the work-group, so that a patch which covers it changes
 * the result? `effect` is that change.
 */
#define SHORT_REDUCTION_FIELDS \
	FIELD(uint64_t, stride) \
	FIELD(uint64_t, size) \
	/* Its agreement is with a file of --expect. */ \
	FIELD(struct remedy, remedy)

struct short_reduction_fact {
	struct fact fact;
	SHORT_REDUCTION_FIELDS
};

/*
 * Does the width of a sub-group matter? If the sides differ beyond rounding: another width makes
 * them agree. Otherwise: the kernel neither asks for the width nor sets it, and the width that its
 * constants suggest changes the result, which is `effect`.
 */
#define SUB_GROUP_WIDTH_FIELDS \
	/* The side on which widths were forced. */ \
	FIELD(const char *, device) \
	FIELD(uint64_t, right_width) \
	/* The only width that gives the side's own result, or 0. */ \
	FIELD(uint64_t, own_width) \
	FIELD(bool, has_other_lines) \
	FIELD(struct remedy, remedy)

struct sub_group_width_fact {
	struct fact fact;
	SUB_GROUP_WIDTH_FIELDS
};

/* The values of finding.form for work-group-size. */
enum group_form {
	GROUP_SIZES_DIFFER,
	GROUP_SIZE_ASSUMED,
	GROUP_REDUCTION_SHORT,
};

#define GROUPS_QUESTIONS(X) \
	X(SAME_GROUP_SIZE, same_group_size, ABOUT_PAIR, COST_BUILDS) \
	X(ASSUMED_GROUP_SIZE, assumed_group_size, ABOUT_PAIR, COST_BUILDS) \
	X(SHORT_REDUCTION, short_reduction, ABOUT_PAIR, COST_BUILDS) \
	X(SUB_GROUP_WIDTH, sub_group_width, ABOUT_PAIR, COST_BUILDS)
#define GROUPS_STRUCTS(X)
