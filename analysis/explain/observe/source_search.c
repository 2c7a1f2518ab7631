/* These searches work on characters or tokens of the unexpanded source, and need no libclang. */
#include "analysis/explain/observe/source_search.h"

#include <ctype.h>

#include "lib/clc/lexer.h"
#include "lib/util/text_diff.h"

#define QUOTED_LENGTH 200

struct bytes text_line(struct bytes text, uint64_t number)
{
	const char *at = text.data, *end = at + text.size;

	for (; at && number > 1; number--) {
		const char *line_break = memchr(at, '\n', (size_t)(end - at));

		at = line_break ? line_break + 1 : NULL;
	}
	if (!at || !number)
		return (struct bytes){0};

	const char *stop = memchr(at, '\n', (size_t)(end - at));
	return (struct bytes){at, (size_t)((stop ? stop : end) - at)};
}

static uint64_t text_line_number(struct bytes text, const char *at)
{
	uint64_t number = 1;

	for (const char *cursor = text.data; cursor < at; cursor++)
		if (*cursor == '\n')
			number++;
	return number;
}

struct bytes text_splice(struct bytes text, const char *at, size_t length, const char *insertion,
			 struct arena *arena)
{
	size_t head = (size_t)(at - (const char *)text.data), tail = text.size - head - length;
	size_t size = head + strlen(insertion) + tail;
	char *copy = must(arena_alloc(arena, size + 1, 1));

	memcpy(stpcpy(mempcpy(copy, text.data, head), insertion), at + length, tail);
	return (struct bytes){copy, size};
}

const struct code *source_check_code(const struct launch_analysis *analysis)
{
	return analysis_code(analysis, &analysis->check_side.setup, NULL);
}

const struct program_text *source_of_kernel(const struct launch_analysis *analysis)
{
	const struct program_texts *texts = &analysis->texts;

	for (size_t i = 0; i < texts->count; i++)
		if (!texts->items[i].name && texts->items[i].build == analysis->signature->build)
			return &texts->items[i];
	return texts->count ? texts->items : NULL;
}

struct source_location source_line_location(const struct launch_analysis *analysis,
					    const struct program_text *text, uint64_t number)
{
	struct bytes line = text ? text_line(text->bytes, number) : (struct bytes){0};
	const char *start = line.data, *end = start + line.size;

	if (!start)
		return (struct source_location){0};
	while (start < end && isspace((unsigned char)*start))
		start++;
	while (end > start && isspace((unsigned char)end[-1]))
		end--;
	return (struct source_location){
		text->name, number,
		.text = must(arena_copy(analysis->result_arena, start,
					MIN((size_t)(end - start), QUOTED_LENGTH))),
		.presumed = line_directives_apply(text->bytes, number, analysis->result_arena)};
}

/* Where the identifier first occurs outside comments, or NULL. */
static const char *find_name(struct scanner scanner, const char *identifier, bool in_condition)
{
	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (!in_condition && token_is(token, identifier))
			return token.text;
		if (token.kind != TOKEN_DIRECTIVE)
			continue;

		struct scanner line = scanner_of_directive(token);
		bool is_condition = token_is_among(scan_nonblank(&line), "if elif ifdef ifndef");
		const char *found =
			is_condition || !in_condition ? find_name(line, identifier, false) : NULL;
		if (found)
			return found;
	}
	return NULL;
}

static struct bytes kernel_lines(const struct launch_analysis *analysis,
				 const struct program_text *text)
{
	struct bytes first = text_line(text->bytes, analysis->signature->first_line),
		     last = text_line(text->bytes, analysis->signature->last_line);

	if (!first.data || !last.data || last.data < first.data)
		return (struct bytes){"", 0};
	return (struct bytes){first.data,
			      (size_t)((const char *)last.data - (const char *)first.data) +
				      last.size};
}

struct source_location source_find(const struct launch_analysis *analysis, const char *identifier,
				   bool in_condition)
{
	const struct program_text *text = source_of_kernel(analysis);
	const char *found = text ? find_name(scanner_of_file(kernel_lines(analysis, text)),
					     identifier, in_condition)
				 : NULL;

	for (size_t i = 0; i < analysis->texts.count && !found; i++) {
		text = &analysis->texts.items[i];
		found = find_name(scanner_of_file(text->bytes), identifier, in_condition);
	}
	return found ? source_line_location(analysis, text, text_line_number(text->bytes, found))
		     : (struct source_location){0};
}

struct source_location source_find_call(const struct launch_analysis *analysis, const char *prefix,
					const char *argument)
{
	const struct program_text *text = source_of_kernel(analysis);
	struct scanner scanner =
		scanner_of_file(text ? kernel_lines(analysis, text) : (struct bytes){0});

	for (struct token token; text && (token = scan_nonblank(&scanner)).kind;) {
		struct scanner call = scanner;

		if (token_begins_with(token, prefix) && token_is(scan_nonblank(&call), "(") &&
		    (!argument || token_is(scan_nonblank(&call), argument)))
			return source_line_location(analysis, text,
						    text_line_number(text->bytes, token.text));
	}
	return (struct source_location){0};
}

struct patch source_patch(const struct launch_analysis *analysis, const char *preamble,
			  struct program_texts changed)
{
	SCOPED_ARENA(arena);
	struct patch patch = {0};
	const char *all = "";

	for (size_t i = 0; i < analysis->texts.count; i++) {
		const struct program_text *text = &analysis->texts.items[i];
		const struct program_text *replacement =
			program_texts_find(&changed, text->build, text->name);
		struct bytes after = replacement ? replacement->bytes : text->bytes;

		if (preamble && !text->name)
			after = text_splice(after, after.data, 0, preamble, &arena);

		struct text_diff diff = text_diff(text->bytes, after, &arena);
		const char *name = text->name ? text->name : "program.cl";
		if (!diff.first_line)
			continue;
		all = must(arena_printf(&arena, "%s--- %s\n+++ %s\n%s", all, name, name,
					(const char *)diff.hunks.data));
		after.data = must(arena_copy(analysis->result_arena, after.data, after.size));
		*APPEND(analysis->result_arena, patch.texts, patch.text_count) =
			(struct patched_text){text->bytes, after};
		patch.expands_macro |= replacement && replacement->expands_macro;
	}
	patch.diff = *all ? must(arena_strdup(analysis->result_arena, all)) : NULL;
	return patch;
}
