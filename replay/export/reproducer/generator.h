/* A reproducer while it is being written. */
#pragma once

#include "replay/export/folder.h"
#include "replay/export/reproducer/escape.h"
#include "replay/export/reproducer/spec.h"

struct generator {
	const struct repro_spec *spec;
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

const char *gen_text(const struct generator *gen, const char *format, ...) PRINTF(2, 3);
/* Adds a line to main(). */
void gen_line(struct generator *gen, const char *format, ...) PRINTF(2, 3);
void gen_file(struct generator *gen, const char *name, struct bytes bytes);

/* These write main(), in this order, and the files that it reads. */
void gen_program(struct generator *gen);
void gen_memory(struct generator *gen);
void gen_launch(struct generator *gen);
void gen_comparison(struct generator *gen);

bool gen_uses_svm(const struct generator *gen);
/* An expression that makes an image: over `parent` if that is not NULL, and else from `pixels`. */
const char *gen_image(struct generator *gen, const char *name, const struct image *image,
		      uint64_t flags, const char *parent, const char *pixels);

/* What it takes for the right result, in words. */
const char *gen_expectation(const struct generator *gen);
/* The texts of layout.h and README. */
struct bytes gen_layout(struct generator *gen);
struct bytes gen_readme(struct generator *gen, const struct notes *notes);
