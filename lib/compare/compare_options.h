/* The --type and --expect options. */
#pragma once

#include "lib/compare/launch_compare.h"

enum rule_kind {
	RULE_TYPE,
	RULE_EXPECT,
};

struct rule {
	struct rule *next;
	enum rule_kind kind;
	/* As typed; the kernel's pattern; the parameter's name, or NULL if `index` counts. */
	const char *text, *kernel, *parameter;
	uint64_t index;
	/* NULL confirms the type that is inferred, whatever doubt there is. */
	const struct type *type;
	const struct expectation *expectation;
	bool used;
};

/*
 * Sets *found to the last rule of a kind that names an argument, or to NULL. All that name it count
 * as used. Types are learned only for a rule that gives the parameter by its name.
 */
int rule_find(const struct compare_options *options, enum rule_kind kind, struct types *types,
	      const struct command *launch, size_t argument, const struct rule **found,
	      struct error *err);
