/* Facts about sides that build with other flags, or from another source. */
#pragma once

#include "analysis/explain/facts/remedy.h"

/* A flag that only one side has. */
#define FLAG_CULPRIT_FIELDS \
	FIELD(const char *, flag) \
	/* The flag as it was given, if `flag` is only one of those that it implies; or NULL. */ \
	FIELD(const char *, umbrella) \
	/* Whether it is the other side that has it. */ \
	FIELD(bool, is_added) \
	/* If both have it, but in another order: the reference's order. Otherwise NULL. */ \
	FIELD(const char *, order) \
	/* The tool or variable that added it to the recorded build, or removed it; or NULL. */ \
	FIELD(const char *, added_by) \
	FIELD(const char *, removed_by)

struct flag_culprit {
	FLAG_CULPRIT_FIELDS
};

/*
 * Do the flags in which the sides differ change the result on the other side's device? The culprits
 * are the fewest of them that do the same. `location` is where the source uses a culprit's macro.
 */
#define FLAG_EFFECT_FIELDS \
	FIELD(const char *, device) \
	LIST_FIELD(struct flag_culprit, culprits, count) \
	/* Parts of an umbrella that change the result, but not as the whole does. */ \
	FIELD(struct string_set, partial) \
	/* Whether a culprit changes the rules of arithmetic; or the program that is compiled. */ \
	FIELD(bool, changes_arithmetic) \
	FIELD(bool, changes_source) \
	/* Even with the recorded flags, that device does not agree with the reference. */ \
	FIELD(bool, leaves_difference) \
	/* What made all of these changes to the recorded build, or NULL. */ \
	FIELD(const char *, modifier) \
	/* The culprits of each side as they were given, or NULL. */ \
	ARRAY_FIELD(const char *, only_of, SIDE_COUNT) \
	FIELD(struct remedy, remedy) \
	FIELD(enum flag_remedy, remedy_kind, .limit = FLAG_REMEDIES)

enum flag_remedy {
	FLAG_REMEDY_UNDO_CULPRITS,
	FLAG_REMEDY_UNDO_ALL,
	/* The recording has the wrong flags, so `modifier` must leave them alone. */
	FLAG_REMEDY_STOP_MODIFIER,
	FLAG_REMEDIES,
};

struct flag_effect_fact {
	struct fact fact;
	FLAG_EFFECT_FIELDS
};

/* Is there a line at which those flags first change a value? */
#define FLAG_ORIGIN_FIELDS OPTIONAL_FIELD(const struct traced_operation, operation)

struct flag_origin_fact {
	struct fact fact;
	FLAG_ORIGIN_FIELDS
};

/*
 * Does the other side have another source, with another result than the recorded source gives on
 * its device? `location` is the first line that differs.
 */
#define EDITED_SOURCE_FIELDS \
	/* The source is that of --source; otherwise a tool replaced the application's. */ \
	FIELD(bool, is_users_source) \
	/* How well the sides agree with the recorded source. */ \
	FIELD(enum agreement, agreement, .limit = AGREEMENTS)

struct edited_source_fact {
	struct fact fact;
	EDITED_SOURCE_FIELDS
};

#define FLAGS_QUESTIONS(X) \
	X(FLAG_EFFECT, flag_effect, ABOUT_LAUNCH, COST_BUILDS) \
	X(FLAG_ORIGIN, flag_origin, ABOUT_LAUNCH, COST_BUILDS) \
	X(EDITED_SOURCE, edited_source, ABOUT_LAUNCH, COST_BUILDS)
#define FLAGS_STRUCTS(X) X(FLAG_CULPRIT, flag_culprit)
