/* A reproducer while it is being written. */
#pragma once

#include "replay/export/folder.h"
#include "replay/export/reproducer/code.h"
#include "replay/export/scene.h"

struct draft {
	const struct scene *scene;
	const struct tolerance *tolerance;
	struct folder *folder;
	/* What the names of its files start with: "", or a folder and a slash. */
	const char *prefix;
	/* The body of main(). */
	FILE *out;
	/* For each block, what its variable and its files are called. */
	const char **names;
	unsigned object_count;
	/* The machine of the recording, or NULL. */
	const char *host;
	struct arena *arena;
	/* The first failure to write a file stays, and later files are left out. */
	bool has_failed;
	struct error *err;
};

/* For tables of OpenCL's constants. */
#define NAMED(constant) constant, #constant

const char *draft_text(const struct draft *draft, const char *format, ...) PRINTF(2, 3);
/* Adds a line to main(). */
void draft_line(struct draft *draft, const char *format, ...) PRINTF(2, 3);
void draft_file(struct draft *draft, const char *name, struct bytes bytes);

/* These write main(), in this order, and the files that it reads. */
void draft_program(struct draft *draft);
void draft_memory(struct draft *draft);
void draft_launch(struct draft *draft);
void draft_comparison(struct draft *draft);

bool draft_uses_svm(const struct draft *draft);
/* An expression that makes an image: over `parent` if that is not NULL, and else from `pixels`. */
const char *draft_image(struct draft *draft, const char *name, const struct image *image,
			uint64_t flags, const char *parent, const char *pixels);

/* What it takes for the right result, in words. */
const char *draft_expectation(const struct draft *draft);
/* The texts of layout.h and README. */
struct bytes draft_layout(struct draft *draft);
struct bytes draft_readme(struct draft *draft, const struct notes *notes);
