/* The names that matter to a program's preprocessing, and what a device defines them as. */
#pragma once

#include "lib/clc/lexer.h"
#include "replay/runner/runner.h"

struct macro;

struct macro_table {
	struct macro *table;
};

/* Looks into every branch of every text. The texts and flags must outlive the result. */
struct macro_table macros_collect(struct program_texts texts, const struct flags *flags,
				  struct arena *arena);
void macros_free(struct macro_table *macros);

/* Whether the program or its flags may define it. */
bool macros_has(const struct macro_table *macros, struct token name);
/* Whether an #if or an #include may expand it. */
bool macros_is_used_by_directive(const struct macro_table *macros, struct token name);
/* Lines that remove what the flags define. */
void macros_put_undefinitions(const struct macro_table *macros, FILE *out);

/*
 * Asks the setup's compiler about each name that the program's directives depend on. Returns lines
 * that give another preprocessor the same view, or NULL if the compiler does not answer.
 */
const char *macros_predefined(const struct macro_table *macros, struct runner *runner,
			      const struct prepared_launch *launch, const struct setup *setup,
			      struct arena *arena);
