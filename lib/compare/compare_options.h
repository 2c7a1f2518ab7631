/* The --type and --expect options. */
#pragma once

#include "lib/compare/launch_compare.h"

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
