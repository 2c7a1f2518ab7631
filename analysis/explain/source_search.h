/* Lines of a program's texts. */
#pragma once

#include "analysis/explain/launch_analysis.h"

/* Line `number`, from 1, without its line break; `data` is NULL if there is none. */
struct bytes text_line(struct bytes text, uint64_t number);
/* A copy with `length` bytes at `at` replaced. */
struct bytes text_splice(struct bytes text, const char *at, size_t length, const char *insertion,
			 struct arena *arena);

/* Whether any text has these characters. It tells which experiments apply, and proves nothing. */
bool source_mentions(const struct launch_analysis *analysis, const char *characters);
/* The same for the names of built-in functions that this kernel can reach at home. */
bool kernel_may_call(struct launch_analysis *analysis, const char *characters);
/* The kernel as it is compiled there; NULL if it cannot be read. */
const struct code *source_check_code(struct launch_analysis *analysis);
/* The text that holds the kernel; NULL if the program has no source. */
const struct program_text *source_of_kernel(const struct launch_analysis *analysis);
/* It lasts as long as the explanation. */
struct source_location source_line_location(struct launch_analysis *analysis,
					    const struct program_text *text, uint64_t line);
/*
 * The first line outside comments that has the identifier: in the kernel if it is there, else
 * anywhere. With `in_condition`, only #if and its kin count. Its number is 0 if there is none.
 */
struct source_location source_find(struct launch_analysis *analysis, const char *identifier,
				   bool in_condition);

/*
 * The kernel's first call of a function whose name begins so, and whose first argument is the
 * given name unless that is NULL. Its number is 0 if there is none.
 */
struct source_location source_find_call(struct launch_analysis *analysis, const char *prefix,
					const char *argument);

/* From the inquiry's texts to the changed ones, with `preamble` before each source. */
struct patch source_patch(struct launch_analysis *analysis, const char *preamble,
			  struct program_texts changed);
