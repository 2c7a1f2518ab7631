#include "tools/view/field.h"

#include <inttypes.h>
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

const char *abridged(const char *text, size_t limit, struct arena *arena)
{
	size_t size = strlen(text), length = limit - strlen("...");

	if (size <= limit)
		return text;
	while (length && !utf8_length(text + length, size - length))
		length--;
	return must(arena_printf(arena, "%.*s...", (int)length, text));
}

const char *counted(uint64_t count, const char *one, const char *many, struct arena *arena)
{
	return must(
		arena_printf(arena, "%s %s", number_grouped(count).text, count == 1 ? one : many));
}

const char *dimensions_text(const uint64_t *sizes, uint64_t dimensions, struct arena *arena)
{
	const char *text = "";

	for (uint64_t i = 0; i < dimensions; i++)
		text = must(arena_printf(arena, "%s%s%" PRIu64, text, i ? "x" : "", sizes[i]));
	return text;
}

const char *geometry_text(const struct launch *launch, struct arena *arena)
{
	bool has_offset = launch->offset[0] || launch->offset[1] || launch->offset[2];

	return must(arena_printf(
		arena, "global %s, local %s%s%s",
		dimensions_text(launch->global, launch->dimensions, arena),
		launch->local[0] ? dimensions_text(launch->local, launch->dimensions, arena)
				 : "auto",
		has_offset ? ", offset " : "",
		has_offset ? dimensions_text(launch->offset, launch->dimensions, arena) : ""));
}

const char *device_text(const struct device *device, struct arena *arena)
{
	return must(arena_printf(arena, "%s (%s, driver %s)", device->name, device->platform,
				 device->driver_version));
}
