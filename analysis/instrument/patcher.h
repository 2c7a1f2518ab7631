/*
 * Changes to whole statements of the application's own files, given by offsets in the preprocessed
 * text. Unlike code_apply_splices(), these may span several macros, and add indented lines.
 */
#pragma once

#include "analysis/instrument/code_private.h"

struct text_edit {
	struct span span;
	const char *text;
};

/* Set `code` and `arena`, and zero the rest. */
struct patcher {
	const struct code *code;
	struct arena *arena;
	struct text_edit *items;
	size_t count;
	/* A place lay inside a macro, and could not be changed. */
	bool has_failed;
	bool expands_macro;
};

/* In the new text, a line break is followed by the indentation of the line that is changed. */
void patcher_replace(struct patcher *patcher, size_t begin, size_t end, const char *format, ...)
	PRINTF(4, 5);
/* Puts a whole statement before another, which may stand in the definition of a macro. */
void patcher_insert_statement(struct patcher *patcher, const struct syntax_node *before,
			      const char *statement);
/* The node as the application wrote it, or else with its macros expanded. */
const char *patcher_quote(struct patcher *patcher, const struct syntax_node *node);
/* The changed texts; none if an edit failed. */
struct program_texts patcher_apply(const struct patcher *patcher);
/* The same for changes whose places in the application's files are known. */
struct program_texts text_edits_apply(const struct text_edit *edits, size_t count,
				      struct arena *arena);

/* The offset after a statement and its semicolon. */
size_t statement_end(const struct syntax *syntax, const struct syntax_node *statement);
/* Whether the node begins on that line, or in a macro that is used there. */
bool node_is_on_line(const struct code *code, const struct syntax_node *node,
		     const struct source_location *location);
