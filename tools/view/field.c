#include "tools/view/field.h"

#include <stdarg.h>
#include <stdlib.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/terminal.h"

void print_labelled(FILE *out, const char *label, const char *text)
{
	fprintf(out, "%s%-10s%s ", colour(COLOUR_BOLD), label, colour(COLOUR_OFF));
	print_line(out, text);
	fputc('\n', out);
}

void print_field(const char *label, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	must_succeed(vasprintf(&text, format, args) >= 0);
	va_end(args);
	print_labelled(stdout, label, text);
	free(text);
}

const char *counted(uint64_t count, const char *one, const char *many, struct arena *arena)
{
	return must(
		arena_printf(arena, "%s %s", number_grouped(count).text, count == 1 ? one : many));
}
