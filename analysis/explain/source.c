#include "analysis/explain/source.h"

#include <ctype.h>

#include "lib/clc/tokens.h"
#include "lib/util/text_diff.h"

#define QUOTED_LENGTH 200

struct bytes text_line(struct bytes text, uint64_t number)
{
	const char *at = text.data, *end = at + text.size;

	for (; at && number > 1; number--)
		if ((at = memchr(at, '\n', (size_t)(end - at))))
			at++;
	if (!at || !number)
		return (struct bytes){0};

	const char *stop = memchr(at, '\n', (size_t)(end - at));
	return (struct bytes){at, (size_t)((stop ? stop : end) - at)};
}

static uint64_t text_line_number(struct bytes text, const char *at)
{
	uint64_t number = 1;

	for (const char *cursor = text.data; cursor < at; cursor++)
		number += *cursor == '\n';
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

bool source_mentions(const struct inquiry *inquiry, const char *characters)
{
	for (size_t i = 0; i < inquiry->texts.count; i++) {
		struct bytes text = inquiry->texts.items[i].bytes;

		if (memmem(text.data, text.size, characters, strlen(characters)))
			return true;
	}
	return false;
}

const struct code *source_at_home(struct inquiry *inquiry)
{
	const char *ignored;

	if (!inquiry->has_sought_home_code)
		inquiry->home_code =
			code_open(inquiry->lab, &inquiry->specimen, &inquiry->home.setup,
				  inquiry->has_state, &ignored, &inquiry->scratch);
	inquiry->has_sought_home_code = true;
	return inquiry->home_code;
}

bool kernel_may_call(struct inquiry *inquiry, const char *characters)
{
	return source_mentions(inquiry, characters) &&
	       (!source_at_home(inquiry) || code_may_call(inquiry->home_code, characters));
}

const struct text *source_of_kernel(const struct inquiry *inquiry)
{
	const struct texts *texts = &inquiry->texts;

	for (size_t i = 0; i < texts->count; i++)
		if (!texts->items[i].name && texts->items[i].build == inquiry->signature->build)
			return &texts->items[i];
	return texts->count ? texts->items : NULL;
}

struct place source_place(struct inquiry *inquiry, const struct text *text, uint64_t number)
{
	struct bytes line = text ? text_line(text->bytes, number) : (struct bytes){0};
	const char *start = line.data, *end = start + line.size;

	if (!start)
		return (struct place){0};
	while (start < end && isspace((unsigned char)*start))
		start++;
	while (end > start && isspace((unsigned char)end[-1]))
		end--;
	return (struct place){text->name, number,
			      .text = must(arena_copy(inquiry->keep, start,
						      MIN((size_t)(end - start), QUOTED_LENGTH)))};
}

/* Where the identifier first occurs outside comments, or NULL. */
static const char *find_name(struct scanner scanner, const char *identifier, bool in_condition)
{
	for (struct token token; (token = scan_word(&scanner)).kind;) {
		if (!in_condition && token_is(token, identifier))
			return token.text;
		if (token.kind != TOKEN_DIRECTIVE)
			continue;

		struct scanner line = scanner_of_directive(token);
		bool is_condition = token_is_among(scan_word(&line), "if elif ifdef ifndef");
		const char *found =
			is_condition || !in_condition ? find_name(line, identifier, false) : NULL;
		if (found)
			return found;
	}
	return NULL;
}

static struct bytes kernel_lines(const struct inquiry *inquiry, const struct text *text)
{
	struct bytes first = text_line(text->bytes, inquiry->signature->first_line),
		     last = text_line(text->bytes, inquiry->signature->last_line);

	if (!first.data || !last.data || last.data < first.data)
		return (struct bytes){"", 0};
	return (struct bytes){first.data,
			      (size_t)((const char *)last.data - (const char *)first.data) +
				      last.size};
}

struct place source_find(struct inquiry *inquiry, const char *identifier, bool in_condition)
{
	const struct text *text = source_of_kernel(inquiry);
	const char *found = text ? find_name(scanner_of_file(kernel_lines(inquiry, text)),
					     identifier, in_condition)
				 : NULL;

	for (size_t i = 0; i < inquiry->texts.count && !found; i++) {
		text = &inquiry->texts.items[i];
		found = find_name(scanner_of_file(text->bytes), identifier, in_condition);
	}
	return found ? source_place(inquiry, text, text_line_number(text->bytes, found))
		     : (struct place){0};
}

struct place source_find_call(struct inquiry *inquiry, const char *prefix, const char *argument)
{
	const struct text *text = source_of_kernel(inquiry);
	struct scanner scanner =
		scanner_of_file(text ? kernel_lines(inquiry, text) : (struct bytes){0});

	for (struct token token; text && (token = scan_word(&scanner)).kind;) {
		struct scanner call = scanner;

		if (token_begins_with(token, prefix) && token_is(scan_word(&call), "(") &&
		    (!argument || token_is(scan_word(&call), argument)))
			return source_place(inquiry, text,
					    text_line_number(text->bytes, token.text));
	}
	return (struct place){0};
}

struct patch source_patch(struct inquiry *inquiry, const char *preamble, struct texts changed)
{
	SCOPED_ARENA(arena);
	struct patch patch = {0};
	const char *all = "";

	for (size_t i = 0; i < inquiry->texts.count; i++) {
		const struct text *text = &inquiry->texts.items[i];
		const struct text *replacement = texts_find(&changed, text->build, text->name);
		struct bytes after = replacement ? replacement->bytes : text->bytes;

		if (preamble && !text->name)
			after = text_splice(after, after.data, 0, preamble, &arena);

		struct text_diff diff = text_diff(text->bytes, after, &arena);
		const char *name = text->name ? text->name : "program.cl";
		if (!diff.first_line)
			continue;
		all = must(arena_printf(&arena, "%s--- %s\n+++ %s\n%s", all, name, name,
					(const char *)diff.hunks.data));
		after.data = must(arena_copy(inquiry->keep, after.data, after.size));
		*APPEND(inquiry->keep, patch.texts, patch.text_count) =
			(struct patched_text){text->bytes, after};
		patch.expands_macro |= replacement && replacement->expands_macro;
	}
	patch.diff = *all ? must(arena_strdup(inquiry->keep, all)) : NULL;
	return patch;
}
