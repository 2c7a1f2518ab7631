/* The names that matter to a program's preprocessing, and what a device defines them as. */
#pragma once

#include <stdio.h>

#include "lib/base/flags.h"
#include "lib/clc/lexer.h"
#include "lib/clc/source/program_text.h"
#include "lib/util/map.h"

struct macro_table {
	/* A `struct macro` by its name. */
	struct map by_name;
};

/* Looks into every branch of every text. The texts and flags must outlive the result. */
struct macro_table macros_collect(struct program_texts texts, const struct flags *flags,
				  struct arena *arena);
void macros_free(struct macro_table *macros);

/* Whether the program or its flags may define the name. */
bool macros_has(const struct macro_table *macros, struct token name);
/* Whether an #if or an #include may expand the name. */
bool macros_is_used_by_directive(const struct macro_table *macros, struct token name);
/* Writes an #undef for each macro that the flags define. */
void macros_put_undefinitions(const struct macro_table *macros, FILE *out);

/*
 * Returns the source of a probe: a kernel of the given name that writes, into its one buffer, the
 * value of each name that the program's directives depend on. The buffer needs *size zeroed bytes.
 * If *size is 0 there is nothing to ask.
 */
const char *macros_probe_source(const struct macro_table *macros, const char *kernel, size_t *size,
				struct arena *arena);
/* Turns the probe's output into lines that give another preprocessor the same definitions. */
const char *macros_from_probe(const struct macro_table *macros, struct bytes output,
			      struct arena *arena);
