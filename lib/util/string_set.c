/* The sets hold a few strings each, so a linear search is enough. */
#include "lib/util/string_set.h"

#include <string.h>

#include "lib/util/util.h"

void string_set_add(struct string_set *set, const char *string, struct arena *arena)
{
	for (size_t i = 0; i < set->count; i++)
		if (strcmp(set->items[i], string) == 0)
			return;
	*APPEND(arena, set->items, set->count) = must(arena_strdup(arena, string));
}

const char *string_set_join(const struct string_set *set, struct arena *arena)
{
	const char *text = "";

	for (size_t i = 0; i < set->count; i++) {
		const char *separator = i + 1 < set->count ? ", " : " and ";

		text = must(arena_printf(arena, "%s%s%s", text, i ? separator : "", set->items[i]));
	}
	return text;
}
