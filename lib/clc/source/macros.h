/* The names that matter to a program's preprocessing, and what a device defines them as. */
#pragma once

#include "lib/clc/tokens.h"
#include "replay/runner/lab/lab.h"

struct macro;

struct macros {
	struct macro *table;
};

/* Looks into every branch of every text. The texts and flags must outlive the result. */
struct macros macros_collect(struct texts texts, const struct flags *flags, struct arena *arena);
void macros_free(struct macros *macros);

/* Whether the program or its flags may define it. */
bool macros_has(const struct macros *macros, struct token name);
/* Whether an #if or an #include may expand it. */
bool macros_is_used_by_directive(const struct macros *macros, struct token name);
/* Lines that remove what the flags define. */
void macros_put_undefinitions(const struct macros *macros, FILE *out);

/*
 * Asks the setup's compiler about each name that the program's directives depend on. Returns lines
 * that give another preprocessor the same view, or NULL if the compiler does not answer.
 */
const char *macros_predefined(const struct macros *macros, struct lab *lab,
			      const struct specimen *specimen, const struct setup *setup,
			      struct arena *arena);
