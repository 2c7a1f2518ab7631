/* Follows the pieces and markers of the preprocessed text back to the application's files. */
#include "analysis/instrument/patcher.h"

#include <stdarg.h>

#include "lib/clc/source/splice.h"
#include "lib/util/util.h"

static bool is_blank(const struct code *code, size_t begin, size_t end)
{
	return !peek_nonblank(syntax_scan(&code->syntax, begin, end)).kind;
}

/* `text` is NULL if either end lies inside the expansion of a macro. */
static struct span span_of(const struct code *code, size_t begin, size_t end)
{
	const struct piece *first = preprocessed_piece_at(&code->preprocessed, begin);
	const struct piece *last =
		end > begin ? preprocessed_piece_at(&code->preprocessed, end - 1) : first;
	struct span span = {first->source.text, first->source.begin, last->source.end};

	if (!first->is_expanded)
		span.begin += begin - first->begin;
	else if (!is_blank(code, first->begin, begin))
		span.text = NULL;
	if (end == begin)
		span.end = span.begin;
	else if (!last->is_expanded)
		span.end = last->source.begin + end - last->begin;
	else if (!is_blank(code, end, last->end))
		span.text = NULL;
	if (!span.text || last->source.text != span.text || span.end < span.begin ||
	    span.end > span.text->bytes.size)
		span.text = NULL;
	return span;
}

static const char *line_start(struct span span)
{
	const char *start = span.text->bytes.data;
	const char *line_break = memrchr(start, '\n', span.begin);

	return line_break ? line_break + 1 : start;
}

static const char *indented(struct span span, char *lines, struct arena *arena)
{
	const char *start = line_start(span), *text = strsep(&lines, "\n");
	const char *at = (const char *)span.text->bytes.data + span.begin;
	int width = 0;

	while (start + width < at && (start[width] == ' ' || start[width] == '\t'))
		width++;
	for (const char *line; (line = strsep(&lines, "\n"));)
		text = must(arena_printf(arena, "%s\n%.*s%s", text, width, start, line));
	return text;
}

void patcher_replace(struct patcher *patcher, size_t begin, size_t end, const char *format, ...)
{
	struct span span = span_of(patcher->code, begin, end);
	char *text;
	va_list args;

	if (!span.text) {
		patcher->has_failed = true;
		return;
	}
	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);

	const char *lines =
		must(arena_strdup(patcher->arena, indented(span, must(text), patcher->arena)));
	*APPEND(patcher->arena, patcher->items, patcher->count) = (struct text_edit){span, lines};
	free(text);
}

/* In a macro's definition, the statement begins after the last ';' or brace before its marker. */
static struct span start_in_definition(const struct code *code, const struct syntax_node *statement)
{
	const struct token_marker *marker =
		preprocessed_marker_from(&code->preprocessed, statement->begin);

	if (!marker || !marker->macro.length || marker->offset >= statement->end)
		return (struct span){0};

	const char *text = marker->source.text->bytes.data;
	for (size_t at = marker->source.begin; at > 1; at--) {
		if (strchr(";{}", text[at - 1]))
			return (struct span){marker->source.text, at, at};
		if (text[at - 1] == '\n' && text[at - 2] != '\\')
			break;
	}
	return (struct span){0};
}

void patcher_insert_statement(struct patcher *patcher, const struct syntax_node *before,
			      const char *statement)
{
	if (span_of(patcher->code, before->begin, before->begin).text) {
		patcher_replace(patcher, before->begin, before->begin, "%s\n", statement);
		return;
	}

	struct span span = start_in_definition(patcher->code, before);
	patcher->has_failed |= !span.text;
	/* Each use of the macro leads to the same place. */
	for (size_t i = 0; i < patcher->count; i++)
		if (patcher->items[i].span.text == span.text &&
		    patcher->items[i].span.begin == span.begin)
			return;
	*APPEND(patcher->arena, patcher->items, patcher->count) =
		(struct text_edit){span, must(arena_printf(patcher->arena, " %s", statement))};
}

const char *patcher_quote(struct patcher *patcher, const struct syntax_node *node)
{
	struct span span = span_of(patcher->code, node->begin, node->end);

	if (span.text)
		return must(arena_copy(patcher->arena,
				       (const char *)span.text->bytes.data + span.begin,
				       span.end - span.begin));
	patcher->expands_macro = true;
	return node_text(&patcher->code->syntax, node, patcher->arena);
}

struct program_texts text_edits_apply(const struct text_edit *edits, size_t count,
				      struct arena *arena)
{
	struct program_texts texts = {0};

	for (size_t i = 0; i < count; i++) {
		const struct program_text *text = edits[i].span.text;
		struct splices splices = {.arena = arena};

		if (program_texts_find(&texts, text->build, text->name))
			continue;
		for (size_t j = i; j < count; j++)
			if (edits[j].span.text == text)
				splice_replace(&splices, edits[j].span.begin, edits[j].span.end,
					       edits[j].text);
		*APPEND(arena, texts.items, texts.count) = (struct program_text){
			text->build, text->name,
			.bytes = splices_apply(&splices, text->bytes, 0, text->bytes.size)};
	}
	return texts;
}

struct program_texts patcher_apply(const struct patcher *patcher)
{
	struct program_texts texts = text_edits_apply(
		patcher->items, patcher->has_failed ? 0 : patcher->count, patcher->arena);

	for (size_t i = 0; i < texts.count; i++)
		texts.items[i].expands_macro = patcher->expands_macro;
	return texts;
}

size_t statement_end(const struct syntax *syntax, const struct syntax_node *statement)
{
	struct token next = peek_nonblank(syntax_scan(syntax, statement->end, syntax->text.size));

	return token_is(next, ";") ? syntax_offset(syntax, next.text) + 1 : statement->end;
}

bool node_is_on_line(const struct code *code, const struct syntax_node *node,
		     const struct source_location *location)
{
	SCOPED_ARENA(arena);
	struct source_location own = code_location(code, node->begin, &arena);

	if (own.line != location->line)
		return false;
	return own.file && location->file ? strcmp(own.file, location->file) == 0
					  : own.file == location->file;
}
