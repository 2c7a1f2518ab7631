#include "lib/clc/source/location.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "lib/util/util.h"

struct source_location source_location_at(const struct program_text *text, size_t offset,
					  struct arena *arena)
{
	const char *start = text->bytes.data, *end = start + text->bytes.size, *line = start;
	struct source_location location = {.file = text->name, .line = 1};

	for (const char *at = start; at < start + offset; at++)
		if (*at == '\n') {
			location.line++;
			line = at + 1;
		}

	const char *stop = memchr(line, '\n', (size_t)(end - line));
	if (!stop)
		stop = end;
	while (stop > line && isspace((unsigned char)stop[-1]))
		stop--;
	while (line < stop && isspace((unsigned char)*line))
		line++;
	location.text = must(arena_copy(arena, line, (size_t)(stop - line)));
	location.presumed = line_directives_apply(text->bytes, location.line, arena);
	return location;
}

struct presumed_line source_location_shown(const struct source_location *location)
{
	struct presumed_line shown = {location->file, location->line};

	if (!location->presumed.line)
		return shown;
	shown.line = location->presumed.line;
	if (location->presumed.file)
		shown.file = location->presumed.file;
	return shown;
}

const char *source_location_text(const struct source_location *location, struct arena *arena)
{
	struct presumed_line shown = source_location_shown(location);

	if (!shown.file)
		return must(arena_printf(arena, "line %" PRIu64, shown.line));
	return must(arena_printf(arena, "line %" PRIu64 " of %s", shown.line, shown.file));
}
