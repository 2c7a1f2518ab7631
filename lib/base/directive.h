/*
 * Finds the #include and #define lines of a source text, in every branch of every #if: another
 * device may take other branches than the one that was recorded.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct directive {
	enum {
		DIRECTIVE_INCLUDE,
		DIRECTIVE_DEFINE,
	} kind;
	/*
	 * The text after the directive's name, up to the end of the line and of its continuations.
	 */
	const char *operand;
	size_t length;
};

/* Finds the next directive between *cursor and `end`, and moves *cursor past it. */
bool directive_next(const char **cursor, const char *end, struct directive *directive);
