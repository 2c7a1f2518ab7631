/* The part of a reproducer that builds the program. */
#include <inttypes.h>

#include "replay/export/reproducer/draft.h"

/* One build, compile or link. */
struct step {
	struct draft *draft;
	const struct recipe *recipe;
	/* Of its variable, and what its files' names start with. */
	const char *variable, *stem;
	/*
	 * Included files lie at their recorded paths below a folder, and the compiler runs in the
	 * recorded directory there if that matters. Flags reach that folder by climbing up. An
	 * #include may be in any file, so it names the folder instead, whose parent is then
	 * searched.
	 */
	struct mirror for_texts, for_flags;
	bool has_absolute_includes;
};

static struct bytes redirected(struct step *step, struct bytes text)
{
	struct bytes changed = mirror_text(&step->for_texts, text, step->draft->arena);

	step->has_absolute_includes |= changed.size != text.size;
	return changed;
}

static bool lies_in(const char *file, const char *folder)
{
	size_t length = strlen(folder);

	return strncmp(file, folder, length) == 0 && (length == 1 || file[length] == '/');
}

static bool is_found_by_absolute_path(const struct recipe *recipe, const char *file)
{
	bool is_found = false;

	for (size_t i = 0; i < recipe->flags.count; i++) {
		const struct flag *flag = &recipe->flags.items[i];

		if (!flag->value || strcmp(flag->name, "-D") == 0)
			continue;
		if (flag->value[0] != '/')
			return false;
		is_found |= lies_in(file, flag->value);
	}
	return is_found && !lies_in(file, recipe->used->directory);
}

/* Where the compiler must run: "/" will often do. NULL if it needs no files. */
static const char *directory_for(const struct recipe *recipe)
{
	const struct build *build = recipe->used;
	const char *directory = NULL;

	for (size_t i = 0; i < build->input_count; i++) {
		if (build->inputs[i].role != INPUT_FILE)
			continue;
		if (!is_found_by_absolute_path(recipe, build->inputs[i].name))
			return build->directory;
		directory = "/";
	}
	return directory;
}

/* Git and some archivers drop a folder that is empty. */
static void keep_folder(struct draft *draft, const char *root, const char *name)
{
	draft_file(draft, draft_text(draft, "%s%s/.keep", root, name), (struct bytes){0});
}

static void put_includes(struct step *step)
{
	struct draft *draft = step->draft;
	const struct build *build = step->recipe->used;
	const char *root = draft_text(draft, "%s-includes", step->stem), *up = ".";
	const char *directory = step->recipe->mirror.root ? directory_for(step->recipe) : NULL;

	if (!directory)
		return;
	for (const char *at = directory; at[1]; at++)
		if (*at == '/')
			up = up[1] ? draft_text(draft, "%s/..", up) : "..";
	step->for_texts = (struct mirror){build, root, draft_text(draft, "%s%s", root, directory)};
	step->for_flags = (struct mirror){build, .root = up};
	if (directory[1])
		keep_folder(draft, root, directory);
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (input->role == INPUT_FILE)
			draft_file(draft, draft_text(draft, "%s%s", root, input->name),
				   redirected(step, input->data));
		if (input->role == INPUT_DIRECTORY)
			keep_folder(draft, root, input->name);
	}
}

/* Comes after all texts, since it depends on what they include. */
static const char *options_of(struct step *step)
{
	const struct recipe *recipe = step->recipe;
	struct arena *arena = step->draft->arena;
	struct flags flags = {0};

	for (size_t i = 0; i < recipe->flags.count; i++) {
		struct flag *flag = &recipe->flags.items[i];
		bool is_macro = strcmp(flag->name, "-D") == 0;
		struct flags changed = mirror_flags(is_macro ? &step->for_texts : &step->for_flags,
						    (struct flags){flag, 1}, arena);
		const char *text = must(flags_join(&changed, arena));

		step->has_absolute_includes |= is_macro && strcmp(text, flag->text) != 0;
		must_succeed(flags_parse(&flags, text, arena));
	}
	if (step->has_absolute_includes)
		must_succeed(flags_parse(
			&flags, draft_text(step->draft, "-I %s/..", step->for_flags.root), arena));

	const char *literal = code_string(must(flags_join(&flags, arena)), arena);
	if (recipe->step == STEP_LINK)
		return literal;
	return draft_text(step->draft, "with_flags(%s)", literal);
}

static const char *put_code(struct step *step, const char *extension, struct bytes code)
{
	const char *file = draft_text(step->draft, "%s.%s", step->stem, extension);

	draft_file(step->draft, file, code);
	return file;
}

static void create_from_il(struct step *step)
{
	struct draft *draft = step->draft;
	const struct build *build = step->recipe->used;
	struct bytes code = step->recipe->code;

	draft_line(draft, "require_version(210, \"SPIR-V\");");
	draft_line(
		draft,
		"cl_program %s = CREATE(clCreateProgramWithIL, context, load(\"%s\", %zu), %zu);",
		step->variable, put_code(step, "spv", code), code.size, code.size);
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (input->role != INPUT_CONSTANT)
			continue;
		draft_line(draft, "require_version(220, \"a specialisation constant\");");
		draft_line(draft,
			   "CHECK(clSetProgramSpecializationConstant(%s, %" PRIu64 "u, %zu,\n\t\t"
			   "load(\"%s\", %zu)));",
			   step->variable, input->reference, input->data.size,
			   put_code(step, draft_text(draft, "constant%zu", i), input->data),
			   input->data.size);
	}
}

static void create(struct step *step)
{
	struct draft *draft = step->draft;
	const struct recipe *recipe = step->recipe;

	if (recipe->form == FORM_SOURCE)
		draft_line(draft, "cl_program %s = load_source(\"%s\");", step->variable,
			   put_code(step, "cl", redirected(step, recipe->code)));
	else if (recipe->form == FORM_BINARY)
		draft_line(draft, "cl_program %s = load_binary(\"%s\");", step->variable,
			   put_code(step, "bin", recipe->code));
	else if (recipe->form == FORM_IL)
		create_from_il(step);
	else
		draft_line(draft,
			   "cl_program %s = CREATE(clCreateProgramWithBuiltInKernels, context, 1, "
			   "&device,\n\t\t%s);",
			   step->variable, code_string(recipe->code.data, draft->arena));
}

/* Returns the three arguments of clCompileProgram() that pass them. */
static const char *put_headers(struct step *step)
{
	struct draft *draft = step->draft;
	const struct build *build = step->recipe->used;
	const char *programs = "", *names = "", *own = step->variable;
	size_t count = 0;

	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];
		const char *comma = count ? ", " : "";

		if (input->role != INPUT_HEADER)
			continue;
		programs = draft_text(draft, "%s%sload_source(\"%s\")", programs, comma,
				      put_code(step, draft_text(draft, "header%zu.h", count++),
					       redirected(step, input->data)));
		names = draft_text(draft, "%s%s%s", names, comma,
				   code_string(input->name, draft->arena));
	}
	if (!count)
		return "0, NULL, NULL";
	draft_line(draft, "cl_program %s_headers[] = {%s};", own, programs);
	draft_line(draft, "const char *%s_names[] = {%s};", own, names);
	return draft_text(draft, "%zu, %s_headers, %s_names", count, own, own);
}

static void build(struct step *step)
{
	struct draft *draft = step->draft;
	bool is_compile = step->recipe->step == STEP_COMPILE;
	const char *headers = is_compile ? draft_text(draft, "%s, ", put_headers(step)) : "";

	if (step->for_texts.root)
		draft_line(draft, "enter_folder(%s);",
			   code_string(step->for_texts.directory, draft->arena));
	draft_line(draft, "check_build(%s, %s(%s, 1, &device,\n\t\t%s, %sNULL, NULL));",
		   step->variable, is_compile ? "clCompileProgram" : "clBuildProgram",
		   step->variable, options_of(step), headers);
	if (step->for_texts.root)
		draft_line(draft, "enter_folder(NULL);");
}

static void make(struct step step);

static void link_objects(struct step *step)
{
	struct draft *draft = step->draft;
	const struct recipe *recipe = step->recipe;
	const char *objects = "", *own = step->variable;

	for (size_t i = 0; i < recipe->object_count; i++) {
		const char *name = draft_text(draft, "object%u", ++draft->object_count);

		make((struct step){draft, recipe->objects[i], name, .stem = name});
		objects = draft_text(draft, "%s%s%s", objects, i ? ", " : "", name);
	}
	fputc('\n', draft->out);
	draft_line(draft, "cl_program %s_parts[] = {%s};", own, *objects ? objects : "NULL");
	draft_line(draft,
		   "cl_program %s = clLinkProgram(context, 1, &device, %s, %zu, %s_parts,\n\t\t"
		   "NULL, NULL, &status);",
		   own, options_of(step), recipe->object_count, own);
	draft_line(draft, "check_build(%s, status);", own);
}

static void make(struct step step)
{
	if (step.recipe->step == STEP_LINK) {
		link_objects(&step);
		return;
	}
	fputc('\n', step.draft->out);
	put_includes(&step);
	create(&step);
	if (step.recipe->step != STEP_LOAD)
		build(&step);
}

void draft_program(struct draft *draft)
{
	make((struct step){draft, draft->scene->recipe, "program", .stem = "kernel"});
	draft_line(draft, "cl_kernel kernel = CREATE(clCreateKernel, program, %s);",
		   code_string(draft->scene->job.kernel, draft->arena));
}
