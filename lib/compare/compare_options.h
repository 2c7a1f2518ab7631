/* How to compare: the tolerance, and the --type and --expect rules for single arguments. */
#pragma once

#include "lib/clc/types/types.h"
#include "lib/compare/compare.h"

struct difference;
struct expectation;

/* Receives each measured difference while its bytes are still at hand. */
struct difference_observer {
	/*
	 * `filter` may be NULL. A filter can keep state, so calling it again may spoil the current
	 * judgement.
	 */
	int (*observe)(struct difference_observer *observer, const struct difference *difference,
		       const struct compared_side sides[2], struct difference_filter *filter,
		       struct error *err);
};

/* What the manual calls the JUDGE options. A zeroed struct asks for equal bits. */
struct compare_options {
	struct tolerance tolerance;
	/*
	 * The --type and --expect options, the last first. Each remembers whether it has matched.
	 */
	struct rule *rules;
	struct difference_observer *observer;
	bool ignores_printf;
};

/* These take the text of an option. `arena` must last as long as the options. */
int compare_options_set_ulp(struct compare_options *options, const char *text, struct error *err);
int compare_options_set_rel(struct compare_options *options, const char *text, struct error *err);
int compare_options_set_abs(struct compare_options *options, const char *text, struct error *err);
int compare_options_add_type(struct compare_options *options, const char *text, struct arena *arena,
			     struct error *err);
int compare_options_add_expect(struct compare_options *options, const char *text,
			       struct arena *arena, struct error *err);

/* Marks the rules that may apply to a launch that another process compares, as a shard does. */
int compare_options_mark_used(const struct compare_options *options, struct types *types,
			      const struct command *launch, struct error *err);
void compare_options_forget_used(const struct compare_options *options);
/* Call after the last launch. Fails if a --type or an --expect has never matched an argument. */
int compare_options_check_used(const struct compare_options *options, struct error *err);

enum rule_kind {
	RULE_TYPE,
	RULE_EXPECT,
};

/* One --type or --expect option. */
struct rule {
	struct rule *next;
	enum rule_kind kind;
	/*
	 * The option as typed; the glob for the kernel; and the parameter's name, or NULL if
	 * `index` applies.
	 */
	const char *text, *kernel, *parameter;
	uint64_t index;
	/*
	 * For --type. NULL stands for "inferred", which confirms the inferred type despite any
	 * doubt.
	 */
	const struct type *type;
	const struct expectation *expectation;
	bool used;
};

/*
 * Sets *found to the last rule of the kind that names the argument, or to NULL, and marks all such
 * rules as used. The source is parsed only for a rule that gives a parameter by name.
 */
int rule_find(const struct compare_options *options, enum rule_kind kind, struct types *types,
	      const struct command *launch, size_t argument, const struct rule **found,
	      struct error *err);
