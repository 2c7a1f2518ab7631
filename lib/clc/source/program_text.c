#include "lib/clc/source/program_text.h"

#include <string.h>

const struct program_text *program_texts_find(const struct program_texts *texts, uint64_t build,
					      const char *name)
{
	for (size_t i = 0; i < texts->count; i++) {
		const struct program_text *text = &texts->items[i];

		if (text->build == build &&
		    (name && text->name ? strcmp(name, text->name) == 0 : name == text->name))
			return text;
	}
	return NULL;
}
