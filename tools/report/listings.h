/* The source texts that the page shows: those that its findings and its launches point into. */
#pragma once

#include "lib/clc/types/types.h"
#include "tools/json.h"

struct listing {
	uint64_t program;
	/* NULL for the program's own text. */
	const char *file;
	/* It belongs to a reader. */
	struct bytes text;
	/* What must be seen if the text is cut. */
	uint64_t line;
	bool has_finding;
};

/* Zeroed, it is empty. */
struct listings {
	struct listing *items;
	size_t count;
	struct arena arena;
};

/*
 * These give `object` a member `source` with `listing`, `line` and `last_line`, unless the capture
 * lacks the text. The first is for the kernel of a launch; the second for a line of its program, or
 * of the included `file` if that is not NULL.
 */
int listings_cite_kernel(struct listings *listings, struct types *types, uint64_t launch,
			 json_t *object, struct error *err);
int listings_cite_line(struct listings *listings, struct types *types, uint64_t launch,
		       const char *file, uint64_t line, json_t *object, struct error *err);
/* An array of them all. What does not fit `room` is cut to the lines around its own, or to none. */
json_t *listings_json(const struct listings *listings, size_t room);
