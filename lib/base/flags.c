/* Splits options at white space, outside quotes, and joins a flag with its operand. */
#include "lib/base/flags.h"

#include <string.h>

#define SPACE " \t\r\n\v\f"

static const struct {
	const char *name;
	/* The operand may follow without a space, as in -DX. */
	bool may_be_joined;
} flags_with_operand[] = {
	{"-D", true},	     {"-U", true},  {"-I", true},  {"-isystem", true}, {"-iquote", true},
	{"-include", false}, {"-x", false}, {"-s", false}, {"-Xclang", false}, {"-mllvm", false},
};

/* A backslash and the character that it escapes count as one. */
static const char *next_character(const char *at)
{
	return at[0] == '\\' && at[1] ? at + 2 : at + 1;
}

/* NULL unless a quoted string starts at `at`. An unclosed quote is an ordinary character. */
static const char *closing_quote(const char *at)
{
	if (*at != '"' && *at != '\'')
		return NULL;
	for (const char *end = at + 1; *end; end = next_character(end))
		if (*end == *at)
			return end;
	return NULL;
}

static const char *word_end(const char *at)
{
	while (*at && !strchr(SPACE, *at)) {
		const char *close = closing_quote(at);

		at = close ? close + 1 : next_character(at);
	}
	return at;
}

/* Quotes inside a word, as in -DNAME="text", belong to its value and stay. */
static char *unquoted(const char *start, const char *end, struct arena *arena)
{
	if (closing_quote(start) == end - 1)
		return arena_copy(arena, start + 1, (size_t)(end - start) - 2);
	return arena_copy(arena, start, (size_t)(end - start));
}

/* Returns the end of the flag that begins at `start`. */
static const char *scan_flag(const char *start, struct flag *flag, struct arena *arena)
{
	const char *end = word_end(start);

	*flag = (struct flag){0};
	for (size_t i = 0; i < COUNT_OF(flags_with_operand) && !flag->name; i++) {
		size_t length = strlen(flags_with_operand[i].name);

		if (strncmp(start, flags_with_operand[i].name, length) != 0)
			continue;
		const char *operand = start + length;
		if (operand != end && !flags_with_operand[i].may_be_joined)
			continue;
		operand += strspn(operand, SPACE);
		if (!*operand)
			break;
		end = word_end(operand);
		flag->name = flags_with_operand[i].name;
		flag->value = unquoted(operand, end, arena);
	}
	flag->text = arena_copy(arena, start, (size_t)(end - start));
	if (!flag->name)
		flag->name = flag->text;
	return end;
}

bool flags_parse(struct flags *flags, const char *options, struct arena *arena)
{
	if (!options)
		return true;
	for (const char *at = options + strspn(options, SPACE); *at; at += strspn(at, SPACE)) {
		struct flag flag;

		at = scan_flag(at, &flag, arena);
		if (arena->failed || !flags_append(flags, flag, arena))
			return false;
	}
	return true;
}

bool flags_append(struct flags *flags, struct flag flag, struct arena *arena)
{
	struct flag *items = arena_grow(arena, flags->items, flags->count, sizeof flag);

	if (!items)
		return false;
	items[flags->count++] = flag;
	flags->items = items;
	return true;
}

bool flag_equal(const struct flag *a, const struct flag *b)
{
	if (strcmp(a->name, b->name) != 0)
		return false;
	return a->value && b->value ? strcmp(a->value, b->value) == 0 : a->value == b->value;
}

bool flags_contain(const struct flags *flags, const struct flag *flag)
{
	for (size_t i = 0; i < flags->count; i++)
		if (flag_equal(&flags->items[i], flag))
			return true;
	return false;
}

bool flag_takes_path(const struct flag *flag)
{
	static const char *const names[] = {"-I", "-isystem", "-iquote", "-include"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcmp(flag->name, names[i]) == 0)
			return true;
	return false;
}

char *flags_join(const struct flags *flags, struct arena *arena)
{
	size_t size = 1;

	for (size_t i = 0; i < flags->count; i++)
		size += strlen(flags->items[i].text) + 1;

	char *joined = arena_alloc(arena, size, 1), *end = joined;
	for (size_t i = 0; joined && i < flags->count; i++)
		end = stpcpy(stpcpy(end, i ? " " : ""), flags->items[i].text);
	return joined;
}
