/* The source texts on the page: those that its findings and launches point into. */
#pragma once

#include "lib/clc/types/types.h"
#include "tools/json.h"

struct listing {
	uint64_t program;
	/* NULL for the program's own text. */
	const char *file;
	/* Owned by the reader of the capture. */
	struct bytes text;
	/* The line that must remain if the text is cut. */
	uint64_t line;
	bool has_finding;
};

/* A zeroed set is empty. */
struct listings {
	struct listing *items;
	size_t count;
	struct arena arena;
};

/*
 * Both add the text to the listings, and give `object` a member `source` with `listing`, `line` and
 * `last_line`. They do nothing if the capture lacks the text. listings_cite_line() takes a line of
 * the launch's program, or of the included `file` if that is not NULL.
 */
int listings_cite_kernel(struct listings *listings, struct types *types, uint64_t launch,
			 json_t *object, struct error *err);
int listings_cite_line(struct listings *listings, struct types *types, uint64_t launch,
		       const char *file, uint64_t line, json_t *object, struct error *err);
/*
 * Returns an array of at most `room` bytes. A long text is cut to the lines around its `line`, or
 * replaced by null.
 */
json_t *listings_json(const struct listings *listings, size_t room);
