/* A scanner for directives that knows line continuations and comments, but nothing else of C. */
#include "lib/base/directive.h"

#include <string.h>

#include "lib/base/base.h"

static bool starts_with(const char *at, const char *end, const char *prefix)
{
	size_t length = strlen(prefix);

	return (size_t)(end - at) >= length && memcmp(at, prefix, length) == 0;
}

static size_t continuation_length(const char *at, const char *end)
{
	if (starts_with(at, end, "\\\n"))
		return 2;
	return starts_with(at, end, "\\\r\n") ? 3 : 0;
}

static const char *skip_blanks(const char *at, const char *end)
{
	while (at < end) {
		const char *close = starts_with(at, end, "/*")
					    ? memmem(at + 2, (size_t)(end - at) - 2, "*/", 2)
					    : NULL;

		if (close)
			at = close + 2;
		else if (*at == ' ' || *at == '\t')
			at++;
		else if (continuation_length(at, end))
			at += continuation_length(at, end);
		else
			break;
	}
	return at;
}

static const char *line_end(const char *at, const char *end)
{
	while (at < end && *at != '\n' && *at != '\r') {
		size_t continuation = *at == '\\' ? continuation_length(at, end) : 0;

		at += MAX(continuation, 1);
	}
	return at;
}

/* Every '#' counts, wherever it stands. A false match in a comment or a string does no harm. */
bool directive_next(const char **cursor, const char *end, struct directive *directive)
{
	const char *at = *cursor;

	while (at < end && (at = memchr(at, '#', (size_t)(end - at)))) {
		const char *name = skip_blanks(++at, end);

		if (starts_with(name, end, "include")) {
			directive->kind = DIRECTIVE_INCLUDE;
			at = name + strlen("include");
			if (starts_with(at, end, "_next"))
				at += strlen("_next");
		} else if (starts_with(name, end, "define")) {
			directive->kind = DIRECTIVE_DEFINE;
			at = name + strlen("define");
		} else {
			continue;
		}
		directive->operand = skip_blanks(at, end);
		*cursor = line_end(directive->operand, end);
		directive->length = (size_t)(*cursor - directive->operand);
		return true;
	}
	*cursor = end;
	return false;
}
