#include "replay/runner/compile/recipe.h"

#include <inttypes.h>

#include "lib/program/build_source.h"
#include "lib/program/quirks.h"
#include "replay/runner/compile/build_notes.h"
#include "replay/runner/compile/headers.h"
#include "replay/runner/compile/untested.h"

/* The deepest nesting of links and of binaries' origins. Real programs have two or three levels. */
#define MAX_HEIGHT 32

#define FOR_SOURCE \
	"record with the application's binary cache emptied or switched off, or give --source"

static struct recipe *get_recipe(struct recipes *recipes, uint64_t id, const struct target *target,
				 unsigned depth, struct error *err);

static void add_object(struct recipes *recipes, struct recipe *recipe, struct recipe *object)
{
	*APPEND(&recipes->arena, recipe->objects, recipe->object_count) = object;
	recipe->height = MAX(recipe->height, object->height + 1);
	if (!recipe->reason)
		recipe->reason = object->reason;
	if (!recipe->untested)
		recipe->untested = object->untested;
}

static int add_objects(struct recipes *recipes, struct recipe *recipe, unsigned depth,
		       struct error *err)
{
	for (size_t i = 0; i < recipe->used->input_count; i++) {
		const struct build_input *input = &recipe->used->inputs[i];

		if (input->role != INPUT_OBJECT)
			continue;

		struct recipe *object =
			get_recipe(recipes, input->reference, recipe->name.target, depth + 1, err);
		if (!object)
			return -1;
		add_object(recipes, recipe, object);
	}
	return 0;
}

static bool is_executable(const struct recipe *recipe)
{
	return recipe->step != STEP_COMPILE && !strstr(recipe->options, "-create-library");
}

/* Replaces a recorded binary by the build that it came from, linking that if it is an object. */
static int use_origin(struct recipes *recipes, struct recipe *recipe, unsigned depth,
		      struct error *err)
{
	struct recipe *origin =
		get_recipe(recipes, recipe->recorded->origin, recipe->name.target, depth + 1, err);

	if (!origin)
		return -1;
	if (!origin->reason)
		notes_add(recipes->notes, "where the application loaded a binary, the source that "
					  "it came from was built instead");
	if (recipe->step == STEP_BUILD && !is_executable(origin)) {
		recipe->step = STEP_LINK;
		recipe->form = FORM_LINKED;
		recipe->code = (struct bytes){0};
		recipe->flags = (struct flags){0};
		add_object(recipes, recipe, origin);
		return 0;
	}

	struct recipe own = *recipe;
	*recipe = *origin;
	recipe->name = own.name;
	recipe->recorded = own.recorded;
	recipe->height++;
	return 0;
}

/* Why the recorded binary or built-in kernel cannot serve on this target and side, or NULL. */
static const char *why_not_usable(const struct recipe *recipe, const struct side *side,
				  const struct device *recorded)
{
	if (recipe->form == FORM_BUILTIN && side_changes_flags(side))
		return "flags cannot change a built-in kernel";
	if (recipe->form != FORM_BINARY)
		return NULL;
	if (!device_is_same(recorded, &recipe->name.target->device))
		return "the program is a binary for another device or driver; " FOR_SOURCE;
	return side_changes_flags(side) ? "flags cannot change a binary; " FOR_SOURCE : NULL;
}

/*
 * The flags that the side starts from. A flag that the target takes only from a variable is left
 * out where the application passed it, since it had no effect there.
 */
static struct flags starting_flags(const struct side *side, const struct flag_history *history,
				   const struct device *target, struct arena *arena)
{
	struct flags stripped = {0};

	for (size_t i = 0; i < history->requested.count; i++)
		if (flag_handling(target, &history->requested.items[i]) ==
		    HANDLING_ONLY_BY_VARIABLE)
			must_succeed(flags_append(&stripped, history->requested.items[i], arena));
	return flags_subtract(side->without_injected ? history->requested : history->effective,
			      stripped, arena);
}

static bool has_new_include_path(struct flags flags, struct flags recorded)
{
	for (size_t i = 0; i < flags.count; i++)
		if (flag_takes_path(&flags.items[i]) && !flags_contain(&recorded, &flags.items[i]))
			return true;
	return false;
}

static int fill_recipe(struct recipes *recipes, struct recipe *recipe, unsigned depth,
		       struct error *err)
{
	const struct build *build = recipe->recorded;
	const struct run *run = reader_run(recipes->reader);
	const struct side *side = recipes->edits->side;
	const struct source_edit *edit = edits_find(recipes->edits, build);
	const struct device *device = reader_device(recipes->reader, build->device, err);

	if (!device)
		return -1;
	recipe->used = build;
	recipe->step = build->step;
	recipe->form = build->form;
	recipe->code = side->without_injected ? build->code : build_source(build);
	if (edit) {
		recipe->form = FORM_SOURCE;
		recipe->code = edit->text;
		if (build->step == STEP_LOAD)
			recipe->step = STEP_BUILD;
	}

	struct flag_history history = flag_history_of(run, device, build, &recipes->arena);
	recipe->flags = history.effective;
	recipe->recorded_options = must(flags_join(&recipe->flags, &recipes->arena));
	recipe->reason = why_not_usable(recipe, side, device);
	if (build->origin && !edit &&
	    (recipe->reason || side->edit_count || side->prefers_source)) {
		recipe->reason = NULL;
		return use_origin(recipes, recipe, depth, err);
	}
	if (recipe->reason)
		return 0;

	const struct device *target = &recipe->name.target->device;
	struct arena *arena = &recipes->arena;
	struct flags start = starting_flags(side, &history, target, arena);

	recipe->flags = side_flags(side, target, recipe->step, start, arena);
	recipe->untested = untested_change(run, device, side, recipe, &history, arena);
	if (recipe->untested)
		notes_add(recipes->notes, "%s", recipe->untested);
	note_ineffective_flags(recipes->notes, recipe, history.effective);
	note_injections(recipes->notes, run, device, recipe, &history);
	if (recipe->form == FORM_SOURCE &&
	    (edit || shares_header_with_edit(build, recipes->edits) ||
	     has_new_include_path(recipe->flags, start)))
		recipe->used = with_current_headers(build, recipes->edits, recipe->flags,
						    reader_path(recipes->reader), &recipe->untested,
						    recipes->notes, arena);
	if (include_tree_unpack(&recipe->include_tree, recipe->used, arena, err) < 0)
		return -1;
	return add_objects(recipes, recipe, depth, err);
}

static struct digest key_of(const struct recipe *recipe)
{
	uint64_t kind[] = {recipe->step, recipe->form, recipe->name.target->index};
	struct digest key = digest_of(kind, sizeof kind);

	digest_fold(&key, recipe->code.data, recipe->code.size);
	digest_fold_text(&key, recipe->options);
	digest_fold_text(&key, recipe->include_tree.directory);
	for (size_t i = 0; i < recipe->object_count; i++)
		digest_fold(&key, &recipe->objects[i]->key, sizeof key);
	for (size_t i = 0; i < recipe->used->input_count; i++) {
		const struct build_input *input = &recipe->used->inputs[i];

		if (input->role != INPUT_HEADER && input->role != INPUT_CONSTANT)
			continue;
		digest_fold_text(&key, input->name);
		digest_fold(&key, &input->reference, sizeof input->reference);
		digest_fold(&key, input->data.data, input->data.size);
	}
	return key;
}

void recipe_seal(struct recipe *recipe, struct arena *arena)
{
	recipe->options = must(flags_join(&recipe->flags, arena));
	recipe->key = key_of(recipe);
}

struct recipe *recipe_from_source(const struct target *target, struct bytes source,
				  struct flags flags, struct arena *arena)
{
	static const struct build no_inputs;
	struct recipe *recipe = must(arena_alloc(arena, 1, sizeof *recipe));

	*recipe = (struct recipe){
		.name.target = target,
		.used = &no_inputs,
		.step = STEP_BUILD,
		.form = FORM_SOURCE,
		.code = source,
		.flags = flags,
		.include_tree.build = &no_inputs,
	};
	recipe_seal(recipe, arena);
	return recipe;
}

static bool differs_from_recording(struct reader *reader, const struct recipe *recipe)
{
	struct error ignored;
	const struct device *recorded = reader_device(reader, recipe->used->device, &ignored);

	return !recorded || !device_is_same(recorded, &recipe->name.target->device) ||
	       strcmp(recipe->options, recipe->recorded_options) != 0 ||
	       !bytes_equal(recipe->code, build_source(recipe->used));
}

static struct compile_unit compile_unit_of(struct recipes *recipes, const struct recipe *recipe)
{
	struct compile_unit unit = {
		.build = recipe->used,
		.form = recipe->form,
		.code = recipe->code,
		.flags = recipe->flags,
		.device = &recipe->name.target->device,
		.library = recipe->name.target->library,
		.is_changed = differs_from_recording(recipes->reader, recipe),
	};

	for (size_t i = 0; i < recipe->object_count; i++)
		*APPEND(&recipes->arena, unit.objects, unit.object_count) =
			&recipe->objects[i]->unit;
	return unit;
}

static struct recipe *refuse_cycle(struct recipes *recipes, uint64_t id, struct error *err)
{
	error_set(err, "%s is damaged: build %" PRIu64 " is made from itself, or nested too deeply",
		  reader_path(recipes->reader), id);
	return NULL;
}

static struct recipe *get_recipe(struct recipes *recipes, uint64_t id, const struct target *target,
				 unsigned depth, struct error *err)
{
	struct recipe_name name;

	/* The name is the key, so any padding must be zero. */
	memset(&name, 0, sizeof name);
	name.build = id;
	name.target = target;

	struct recipe *recipe = MAP_FIND(&recipes->all, name);
	if (recipe && recipe->is_complete)
		return recipe;
	if (recipe || depth > MAX_HEIGHT)
		return refuse_cycle(recipes, id, err);

	recipe = MAP_GET(&recipes->all, name, struct recipe);
	recipe->name = name;
	recipe->recorded = reader_build(recipes->reader, id, err);
	if (!recipe->recorded || fill_recipe(recipes, recipe, depth, err) < 0)
		return NULL;
	if (recipe->height > MAX_HEIGHT)
		return refuse_cycle(recipes, id, err);
	recipe_seal(recipe, &recipes->arena);
	recipe->unit = compile_unit_of(recipes, recipe);
	recipe->is_complete = true;
	return recipe;
}

struct recipe *recipes_get(struct recipes *recipes, uint64_t build, const struct target *target,
			   struct error *err)
{
	return get_recipe(recipes, build, target, 0, err);
}

struct recipe recipe_with_argument_info(const struct recipe *recipe, struct arena *arena)
{
	struct recipe informative = *recipe;

	/* Some drivers reject the flag in a link. */
	if (recipe->step != STEP_BUILD)
		return informative;
	informative.options = must(arena_printf(arena, "%s -cl-kernel-arg-info", recipe->options));
	informative.flags = (struct flags){0};
	must_succeed(flags_parse(&informative.flags, informative.options, arena));
	informative.key = key_of(&informative);
	return informative;
}

void recipes_free(struct recipes *recipes)
{
	map_free(&recipes->all);
	arena_free(&recipes->arena);
}
