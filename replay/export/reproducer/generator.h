/*
 * Writes a reproducer: a folder with a C program that makes one recorded launch again with plain
 * OpenCL calls, and checks the result.
 *
 * spec.c first gathers what the program needs. The generator then writes main() from top to bottom,
 * along with the files that main() loads:
 *
 *   program.c  the builds, with their sources and included files
 *   memory.c   the buffers, images and SVM; later, their comparison with the expected bytes
 *   launch.c   the arguments and the launch
 *   layout.c   layout.h, which describes the types for the comparison
 *   readme.c   the README
 *
 * What is the same in every reproducer is in ../kit, and is copied into the folder support/. The
 * kit shares no code with cldiverge. All text from the capture must pass through escape.h.
 */
#pragma once

#include "replay/export/folder.h"
#include "replay/export/reproducer/escape.h"
#include "replay/export/reproducer/spec.h"

struct generator {
	const struct repro_spec *spec;
	const struct tolerance *tolerance;
	struct folder *folder;
	/* Goes before the name of each file: "", or a subfolder and a slash. */
	const char *prefix;
	/* The body of main(). */
	FILE *out;
	/* For each block of the job: the name of its variable, and of its data files. */
	const char **names;
	/* The compiled objects of a linked program that have been given a name so far. */
	unsigned object_count;
	/* The machine of the recording, or NULL. */
	const char *host;
	struct arena *arena;
	/* Set once a file could not be written. `err` says why, and no later file is written. */
	bool has_failed;
	struct error *err;
};

/* Writes all files of the reproducer. `notes` go into its README. Check `has_failed` afterwards. */
void gen_reproducer(struct generator *gen, const struct notes *notes);
/* The result that the reproducer expects, in words. */
const char *gen_expectation(const struct generator *gen);

/* Several reproducers lie in subfolders, below a Makefile that runs them all. */
void gen_top_makefile_begin(FILE *out);
/* Call this before gen_reproducer(). Returns the name of the subfolder. */
const char *gen_use_subfolder(struct generator *gen, FILE *top_makefile);

/* The rest is for the files of this folder. */

/* For tables of OpenCL's constants. */
#define NAMED(constant) constant, #constant

/* Like printf(), into the arena. */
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

/* The texts of layout.h and README. */
struct bytes gen_layout(struct generator *gen);
struct bytes gen_readme(struct generator *gen, const struct notes *notes);
