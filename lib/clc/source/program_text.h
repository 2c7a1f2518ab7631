/* The sources and headers of a program. */
#pragma once

#include "lib/store/records.h"

struct program_text {
	/* The build that reads the text; a linked program has several builds. */
	uint64_t build;
	/* The name of the build's input; NULL for the source itself. */
	const char *name;
	struct bytes bytes;
	/* Of a rewritten text: whether the use of a macro had to be spelled out. */
	bool expands_macro;
};

struct program_texts {
	struct program_text *items;
	size_t count;
};

/* Returns NULL if there is no such text. */
const struct program_text *program_texts_find(const struct program_texts *texts, uint64_t build,
					      const char *name);
