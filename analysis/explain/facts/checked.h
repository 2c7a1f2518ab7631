/*
 * Facts from the checked build (analysis/instrument/checked) about operations that are undefined or
 * lose bits. Accesses outside an object are in bounds.h.
 */
#pragma once

#include "analysis/explain/facts/remedy.h"
#include "analysis/instrument/checked/repair.h"

/* A set of failed checks is a 64-bit mask of their indices in the fact. */
#define MAX_FAILED_CHECKS 64

/* The members are as in struct violation and struct check. */
#define FAILED_CHECK_FIELDS \
	FIELD(enum check_kind, kind, .limit = CHECK_LIMITS + 1) \
	FIELD(struct source_location, location) \
	FIELD(const char *, name) \
	FIELD(const char *, expression) \
	FIELD(uint64_t, count) \
	ARRAY_FIELD(uint64_t, work_item, 3) \
	FIELD(uint64_t, dimensions) \
	ARRAY_FIELD(struct typed_number, operands, 3) \
	OPTIONAL_FIELD(const struct type, result_type) \
	FIELD(uint64_t, uses) \
	FIELD(bool, is_explicit) \
	FIELD(bool, writes) \
	/* The name of the buffer, array or image, or NULL. */ \
	FIELD(const char *, object) \
	/* An access outside an object came after this check had first failed. */ \
	FIELD(bool, precedes_stray) \
	LOCAL_FIELD(const struct check *, check)

struct failed_check {
	FAILED_CHECK_FIELDS
};

/* Does any check fail? They are listed in the order in which they first did. */
#define CHECKED_OPERATIONS_FIELDS LIST_FIELD(const struct failed_check, failed, failed_count)

struct checked_operations_fact {
	struct fact fact;
	CHECKED_OPERATIONS_FIELDS
};

/*
 * Does the result change when some failing operations give other values? The variant is their set.
 * Not measured if the checked build's result varies by itself, or if a run fails.
 */
#define OPERATION_EFFECT_FIELDS \
	/* The result changes in MODE_MEND, and in MODE_POISON. */ \
	FIELD(bool, mending_matters) \
	FIELD(bool, poison_matters) \
	/* In MODE_MEND, fewer checks of bounds fail. */ \
	FIELD(bool, ends_strays) \
	/* \
	 * If the sides differ: whether MODE_MEND or MODE_POISON gives a side's result, which the \
	 * checked build does not give otherwise. \
	 */ \
	ARRAY_FIELD(bool, mending_gives, SIDE_COUNT) \
	ARRAY_FIELD(bool, poison_gives, SIDE_COUNT) \
	/* The elements of the differing argument: all, those that differ, that respond, and both. \
	 */ \
	FIELD(uint64_t, elements) \
	FIELD(uint64_t, differing) \
	FIELD(uint64_t, responding) \
	FIELD(uint64_t, differing_and_responding)

struct operation_effect_fact {
	struct fact fact;
	OPERATION_EFFECT_FIELDS
};

/*
 * Does a patch of some failing operations remove the difference or the crash? The variant is their
 * set. If not, `remedy` may still have a patch under which the checks pass.
 */
#define OPERATION_REPAIR_FIELDS \
	FIELD(enum repair, repair, .limit = REPAIRS) \
	FIELD(struct remedy, remedy) \
	/* The patch changes the result on the side on which faults are sought. */ \
	FIELD(bool, changes_result)

struct operation_repair_fact {
	struct fact fact;
	OPERATION_REPAIR_FIELDS
};

/*
 * Does the launch read and overwrite memory that two arguments share in a way that OpenCL leaves
 * undefined? `location` is the first write to an image, if one of the two is an image.
 */
#define ALIASED_OBJECTS_FIELDS \
	ARRAY_FIELD(uint64_t, arguments, 2) \
	/* How many of the two are images. */ \
	FIELD(uint64_t, images) \
	FIELD(bool, is_one_object)

struct aliased_objects_fact {
	struct fact fact;
	ALIASED_OBJECTS_FIELDS
};

/* The forms of an undefined-operation finding. */
enum undefined_form {
	/* `item` is the index of a failed check. */
	FORM_FAILED_CHECK,
	/* `item` is the index of a report of Oclgrind. */
	FORM_OCLGRIND_REPORT,
	FORM_ALIASED_OBJECTS,
};

/* Whether the language defines the result, which is then the same on every device. */
static inline bool check_kind_is_defined(enum check_kind kind)
{
	return kind == CHECK_NARROWING || kind == CHECK_WRAP || kind == CHECK_SHIFT;
}

/* Whether the source shows that bits are lost on purpose. */
static inline bool failed_check_is_idiom(const struct failed_check *failed)
{
	return (check_kind_is_defined(failed->kind) || failed->kind == CHECK_OVERFLOW) &&
	       (failed->uses & USE_BITS || failed->is_explicit);
}

#define CHECKED_QUESTIONS(X) \
	X(CHECKED_OPERATIONS, checked_operations, ABOUT_LAUNCH, COST_BUILDS) \
	X(ALIASED_OBJECTS, aliased_objects, ABOUT_LAUNCH, COST_EXECUTIONS) \
	X(OPERATION_EFFECT, operation_effect, ABOUT_PAIR, COST_EXECUTIONS) \
	X(OPERATION_REPAIR, operation_repair, ABOUT_PAIR, COST_BUILDS)
#define CHECKED_STRUCTS(X) X(FAILED_CHECK, failed_check)
