#include "analysis/diff/changes.h"

#include "lib/program/build_source.h"
#include "lib/program/driver_settings.h"
#include "lib/program/flag_order.h"
#include "lib/program/program.h"
#include "lib/program/spec_constants.h"

const char *const change_names[CHANGE_KINDS] = {
	"kernel",    "device",	    "driver",	     "setting",	   "flags",    "defines", "source",
	"constants", "global-size", "global-offset", "local-size", "argument", "memory",
};

/* Everything that went into one side's kernel. */
struct build_info {
	const struct run *run;
	const struct device *device;
	/* The flags of each build of the program, and all of them concatenated. */
	struct flags flags[MAX_PROGRAM_BUILDS], all_flags;
	size_t build_count;
	/* The builds that have code of their own. */
	struct program parts;
};

struct change *changes_add(struct changes *changes, enum change_kind kind, const char *first,
			   const char *second, struct arena *arena)
{
	struct change *change = APPEND(arena, changes->items, changes->count);

	*change = (struct change){kind, {first, second}, -1, .name = ""};
	return change;
}

static int gather_build_info(struct build_info *info, struct reader *reader,
			     const struct kernel *kernel, struct arena *arena, struct error *err)
{
	struct program all;

	*info = (struct build_info){.run = reader_run(reader)};
	if (program_of_kernel(&all, reader, kernel, err) < 0)
		return -1;
	info->device = reader_device(reader, all.builds[0]->device, err);
	if (!info->device)
		return -1;
	for (size_t i = 0; i < all.count; i++) {
		struct flags flags = build_flags(info->run, info->device, all.builds[i], arena);

		info->flags[info->build_count++] = flags;
		for (size_t j = 0; j < flags.count; j++)
			must_succeed(flags_append(&info->all_flags, flags.items[j], arena));
		if (build_has_own_code(all.builds[i]))
			info->parts.builds[info->parts.count++] = all.builds[i];
	}
	return 0;
}

static void compare_texts(struct changes *changes, enum change_kind kind, const char *first,
			  const char *second, struct arena *arena)
{
	if (strcmp(first, second) != 0)
		changes_add(changes, kind, first, second, arena);
}

static const char *driver_text(const struct device *device, struct arena *arena)
{
	return must(arena_printf(arena, "%s %s", device->platform, device->driver_version));
}

/* The variable's value; NULL unless it is set and can affect that side's results. */
static const char *setting_of(const struct build_info *info, const char *name)
{
	return driver_setting_meaning(info->run, info->device, name) ? run_variable(info->run, name)
								     : NULL;
}

static void compare_settings(struct changes *changes, const struct build_info infos[2],
			     struct arena *arena)
{
	for (int side = 0; side < 2; side++)
		for (size_t i = 0; i < infos[side].run->variable_count; i++) {
			const char *name = infos[side].run->variables[i].name;
			const char *first = setting_of(&infos[0], name);
			const char *second = setting_of(&infos[1], name);
			/* A setting that both sides have is reported in the pass over side 0. */
			bool differs = side ? second && !first
					    : first && (!second || strcmp(first, second) != 0);

			if (differs)
				changes_add(changes, CHANGE_SETTING, first ? first : "not set",
					    second ? second : "not set", arena)
					->name = name;
		}
}

/* The defines, or the other flags, that `own` has and `other` lacks. */
static const char *differing_text(struct flags own, struct flags other, enum change_kind kind,
				  struct arena *arena)
{
	struct flags all = flags_differing(own, other, arena), of_kind = {0};

	for (size_t i = 0; i < all.count; i++) {
		const struct flag *flag = &all.items[i];
		bool is_define = strcmp(flag->name, "-D") == 0 || strcmp(flag->name, "-U") == 0;

		if (is_define == (kind == CHANGE_DEFINES))
			must_succeed(flags_append(&of_kind, *flag, arena));
	}
	return must(flags_join(&of_kind, arena));
}

/* Returns whether a change was added. */
static bool compare_flag_lists(struct changes *changes, struct flags first, struct flags second,
			       enum change_kind kind, struct arena *arena)
{
	size_t count = changes->count;

	compare_texts(changes, kind, differing_text(first, second, kind, arena),
		      differing_text(second, first, kind, arena), arena);
	return changes->count > count;
}

static void compare_flags(struct changes *changes, const struct build_info infos[2],
			  enum change_kind kind, struct arena *arena)
{
	const struct build_info *first = &infos[0], *second = &infos[1];

	if (compare_flag_lists(changes, first->all_flags, second->all_flags, kind, arena) ||
	    first->build_count != second->build_count)
		return;
	/* The same flags may have gone to different parts of a linked program. */
	for (size_t i = 0; i < first->build_count; i++)
		if (compare_flag_lists(changes, first->flags[i], second->flags[i], kind, arena))
			return;
}

static void compare_file(struct changes *changes, const struct build_input *input,
			 const struct build *other, struct arena *arena)
{
	const struct build_input *counterpart = find_changed_include(input, other);

	if (!counterpart)
		return;

	struct change *change = changes_add(changes, CHANGE_SOURCE, "source", "source", arena);
	change->name = basename(input->name);
	change->source = text_diff(input->data, counterpart->data, arena);
}

static void compare_code(struct changes *changes, const struct build *first,
			 const struct build *second, struct arena *arena)
{
	if (first->form != second->form ||
	    !bytes_equal(build_source(first), build_source(second))) {
		struct change *change =
			changes_add(changes, CHANGE_SOURCE, build_form_names[first->form],
				    build_form_names[second->form], arena);

		if (first->form == FORM_SOURCE && second->form == FORM_SOURCE)
			change->source =
				text_diff(build_source(first), build_source(second), arena);
	}
	for (size_t i = 0; i < first->input_count; i++)
		compare_file(changes, &first->inputs[i], second, arena);
	compare_texts(changes, CHANGE_CONSTANTS, spec_constants_text(first, arena),
		      spec_constants_text(second, arena), arena);
}

int changes_of_kernels(struct changes *changes, struct timeline *const timelines[2],
		       const struct kernel *const kernels[2], struct arena *arena,
		       struct error *err)
{
	struct build_info infos[2];
	const struct program *first = &infos[0].parts, *second = &infos[1].parts;

	for (int side = 0; side < 2; side++)
		if (gather_build_info(&infos[side], timelines[side]->reader, kernels[side], arena,
				      err) < 0)
			return -1;
	compare_texts(changes, CHANGE_KERNEL, kernels[0]->name, kernels[1]->name, arena);
	compare_texts(changes, CHANGE_DEVICE, infos[0].device->name, infos[1].device->name, arena);
	compare_texts(changes, CHANGE_DRIVER, driver_text(infos[0].device, arena),
		      driver_text(infos[1].device, arena), arena);
	compare_settings(changes, infos, arena);
	compare_flags(changes, infos, CHANGE_FLAGS, arena);
	compare_flags(changes, infos, CHANGE_DEFINES, arena);
	compare_texts(changes, CHANGE_SOURCE, must(arena_printf(arena, "%zu parts", first->count)),
		      must(arena_printf(arena, "%zu parts", second->count)), arena);
	for (size_t i = 0; first->count == second->count && i < first->count; i++)
		compare_code(changes, first->builds[i], second->builds[i], arena);
	return 0;
}
