/* Searches the check side's sources and headers, and makes patches against them. */
#pragma once

#include "analysis/explain/observe/kernel_use.h"

/* Line `number`, from 1, without its line break; `data` is NULL if there is none. */
struct bytes text_line(struct bytes text, uint64_t number);
/* A copy with `length` bytes at `at` replaced. */
struct bytes text_splice(struct bytes text, const char *at, size_t length, const char *insertion,
			 struct arena *arena);

/* The kernel as the check side compiles it; NULL if it cannot be parsed. */
const struct code *source_check_code(const struct launch_analysis *analysis);
/* The text that holds the kernel; NULL if the program has no source. */
const struct program_text *source_of_kernel(const struct launch_analysis *analysis);
/* The location of a line, which lives as long as the explanation. `text` may be NULL. */
struct source_location source_line_location(const struct launch_analysis *analysis,
					    const struct program_text *text, uint64_t line);
/*
 * The first line that has the identifier outside a comment: in the kernel if possible, or else
 * anywhere. With `in_condition`, only #if, #elif, #ifdef and #ifndef count. Line 0 if there is
 * none.
 */
struct source_location source_find(const struct launch_analysis *analysis, const char *identifier,
				   bool in_condition);

/*
 * The kernel's first call of a function whose name begins with `prefix`, and whose first argument
 * is `argument` unless that is NULL. Line 0 if there is none.
 */
struct source_location source_find_call(const struct launch_analysis *analysis, const char *prefix,
					const char *argument);

/* The patch from the analysis's texts to the changed texts, with `preamble` before each source. */
struct patch source_patch(const struct launch_analysis *analysis, const char *preamble,
			  struct program_texts changed);
