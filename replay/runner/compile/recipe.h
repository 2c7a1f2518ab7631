/*
 * A recipe says how a recorded build is made on a target, with a side's changes applied: the code,
 * the flags, the included files and the objects to link. Making a recipe needs no device. Where the
 * application loaded a binary that the target or the side rules out, the recipe uses the build that
 * the binary came from.
 *
 * builder.h      has workers build recipes
 * edits.h        which program each --source replaces
 * headers.h      where an edited program's included files are found
 * globals.h      program-scope variables, which tie a launch to earlier ones
 * untested.h     changes that a side asks for, and that the build does not get
 * build_notes.h  notes for the user on a build
 */
#pragma once

#include "lib/clc/compile_unit.h"
#include "lib/program/include_tree.h"
#include "lib/util/notes.h"
#include "replay/runner/compile/edits.h"
#include "replay/runner/device/catalog.h"

struct recipe {
	struct recipe_name {
		uint64_t build;
		const struct target *target;
	} name;
	/*
	 * The recorded build that the recipe stands for, and the build whose code and files it
	 * uses.
	 */
	const struct build *recorded, *used;
	/* Why the program cannot be made as asked, or NULL. */
	const char *reason;
	/* A change that the program should have and may lack, from untested_change(); or NULL. */
	const char *untested;

	enum build_step step;
	enum build_form form;
	/*
	 * The code and flags as the user would see them, before paths are redirected to
	 * `include_tree`.
	 */
	struct bytes code;
	struct flags flags;
	/* `flags` as one string, and likewise the flags that took effect in the recording. */
	const char *options, *recorded_options;
	struct include_tree include_tree;
	struct recipe **objects;
	size_t object_count;
	/* The same build as lib/clc reads it. A varied copy keeps the unit of its original. */
	struct compile_unit unit;

	/* Equal for recipes that give the same program. */
	struct digest key;
	/* False while the recipe is being made, which is how a cycle of builds is found. */
	bool is_complete;
	/* The length of the longest chain of links and origins that starts here. */
	unsigned height;
};

/* The recipes of one side. Set the first three members and zero the rest. */
struct recipes {
	struct reader *reader;
	const struct edits *edits;
	struct notes *notes;

	/* Of struct recipe, by name. */
	struct map all;
	struct arena arena;
};

/* Makes the recipe on first use. It lasts until recipes_free(). NULL if the capture is damaged. */
struct recipe *recipes_get(struct recipes *recipes, uint64_t build, const struct target *target,
			   struct error *err);
/* A program of our own, which stands for no recorded build. */
struct recipe *recipe_from_source(const struct target *target, struct bytes source,
				  struct flags flags, struct arena *arena);
/* Brings `options` and `key` up to date in a copy that has been changed. */
void recipe_seal(struct recipe *recipe, struct arena *arena);
/* The same program, built so that the driver can describe its kernels' parameters. */
struct recipe recipe_with_argument_info(const struct recipe *recipe, struct arena *arena);
void recipes_free(struct recipes *recipes);
