/* How a recorded build is to be made on a target, with the side's changes applied. */
#pragma once

#include "lib/clc/compile_unit.h"
#include "lib/program/include_tree.h"
#include "lib/util/notes.h"
#include "replay/runner/build/edits.h"
#include "replay/runner/device/catalog.h"

struct recipe {
	struct recipe_name {
		uint64_t build;
		const struct target *target;
	} name;
	/* The recorded build that this stands for, and the one whose code and files it uses. */
	const struct build *recorded, *used;
	/* Why it cannot be made as asked, or NULL. */
	const char *reason;
	/* A change that it was to have and may lack, as untested_change() gives it; or NULL. */
	const char *untested;

	enum build_step step;
	enum build_form form;
	/* As the user would see them, before the mirror redirects any path. */
	struct bytes code;
	struct flags flags;
	/* The flags as one text, and those that took effect in the recording. */
	const char *options, *recorded_options;
	struct include_tree include_tree;
	struct recipe **objects;
	size_t object_count;
	/* The same build in the form that lib/clc reads. A changed copy keeps that of its original.
	 */
	struct compile_unit unit;

	/* Equal for recipes that give the same program. */
	struct digest key;
	bool is_complete;
	/* The length of the longest chain of links and origins that starts here. */
	unsigned height;
	UT_hash_handle hh;
};

/* Set the first three and zero the rest. */
struct recipes {
	struct reader *reader;
	const struct edits *edits;
	struct notes *notes;

	/* Follow hh.next for all of them. */
	struct recipe *all;
	struct arena arena;
};

/* Lasts until recipes_free(). NULL if the capture is damaged. */
struct recipe *recipes_get(struct recipes *recipes, uint64_t build, const struct target *target,
			   struct error *err);
/* A program of our own, which stands for no recorded build. */
struct recipe *recipe_from_source(const struct target *target, struct bytes source,
				  struct flags flags, struct arena *arena);
/* Brings the options and the key up to date, in a copy that has been changed. */
void recipe_seal(struct recipe *recipe, struct arena *arena);
/* The same program, built so that the driver can describe its kernels' parameters. */
struct recipe recipe_with_argument_info(const struct recipe *recipe, struct arena *arena);
void recipes_free(struct recipes *recipes);
