/* The part of a reproducer that builds the program. */
#include <inttypes.h>

#include "replay/export/reproducer/generator.h"

/* One build, compile or link. */
struct build_emitter {
	struct generator *gen;
	const struct recipe *recipe;
	/* The variable that holds the program, and the start of the names of its files. */
	const char *variable, *stem;
	/*
	 * Included files lie at their recorded paths below the folder STEM-includes. The compiler
	 * runs in the copy of the recorded working directory there, so that relative paths hold.
	 * Absolute paths are rewritten in two ways. In a flag they climb up with "..". In an
	 * #include, which may stand in a file at any depth, they start with the folder's name, and
	 * the folder's parent is added to the include path.
	 */
	struct include_tree for_texts, for_flags;
	bool has_absolute_includes;
};

static struct bytes redirect_includes(struct build_emitter *step, struct bytes text)
{
	struct bytes changed = include_tree_redirect_text(&step->for_texts, text, step->gen->arena);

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

/*
 * The recorded directory in which the compiler must run, or "/" if all files are found by absolute
 * paths. NULL if the build includes no files.
 */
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
static void keep_folder(struct generator *gen, const char *root, const char *name)
{
	gen_file(gen, gen_text(gen, "%s%s/.keep", root, name), (struct bytes){0});
}

static void put_includes(struct build_emitter *step)
{
	struct generator *gen = step->gen;
	const struct build *build = step->recipe->used;
	const char *root = gen_text(gen, "%s-includes", step->stem), *up = ".";
	const char *directory =
		step->recipe->include_tree.root ? directory_for(step->recipe) : NULL;

	if (!directory)
		return;
	for (const char *at = directory; at[1]; at++)
		if (*at == '/')
			up = up[1] ? gen_text(gen, "%s/..", up) : "..";
	step->for_texts =
		(struct include_tree){build, root, gen_text(gen, "%s%s", root, directory)};
	step->for_flags = (struct include_tree){build, .root = up};
	if (directory[1])
		keep_folder(gen, root, directory);
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (input->role == INPUT_FILE)
			gen_file(gen, gen_text(gen, "%s%s", root, input->name),
				 redirect_includes(step, input->data));
		if (input->role == INPUT_DIRECTORY)
			keep_folder(gen, root, input->name);
	}
}

/* Call this after all texts are written: absolute includes in them need one more flag. */
static const char *options_of(struct build_emitter *step)
{
	const struct recipe *recipe = step->recipe;
	struct arena *arena = step->gen->arena;
	struct flags flags = {0};

	for (size_t i = 0; i < recipe->flags.count; i++) {
		struct flag *flag = &recipe->flags.items[i];
		bool is_macro = strcmp(flag->name, "-D") == 0;
		struct flags changed =
			include_tree_redirect_flags(is_macro ? &step->for_texts : &step->for_flags,
						    (struct flags){flag, 1}, arena);
		const char *text = must(flags_join(&changed, arena));

		step->has_absolute_includes |= is_macro && strcmp(text, flag->text) != 0;
		must_succeed(flags_parse(&flags, text, arena));
	}
	if (step->has_absolute_includes)
		must_succeed(flags_parse(
			&flags, gen_text(step->gen, "-I %s/..", step->for_flags.root), arena));

	const char *literal = escape_string(must(flags_join(&flags, arena)), arena);
	if (recipe->step == STEP_LINK)
		return literal;
	return gen_text(step->gen, "with_flags(%s)", literal);
}

static const char *put_code(struct build_emitter *step, const char *extension, struct bytes code)
{
	const char *file = gen_text(step->gen, "%s.%s", step->stem, extension);

	gen_file(step->gen, file, code);
	return file;
}

static void emit_create_from_il(struct build_emitter *step)
{
	struct generator *gen = step->gen;
	const struct build *build = step->recipe->used;
	struct bytes code = step->recipe->code;

	gen_line(gen, "require_version(210, \"SPIR-V\");");
	gen_line(gen,
		 "cl_program %s = CREATE(clCreateProgramWithIL, context, load(\"%s\", %zu), %zu);",
		 step->variable, put_code(step, "spv", code), code.size, code.size);
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (input->role != INPUT_CONSTANT)
			continue;
		gen_line(gen, "require_version(220, \"a specialisation constant\");");
		gen_line(gen,
			 "CHECK(clSetProgramSpecializationConstant(%s, %" PRIu64 "u, %zu,\n\t\t"
			 "load(\"%s\", %zu)));",
			 step->variable, input->reference, input->data.size,
			 put_code(step, gen_text(gen, "constant%zu", i), input->data),
			 input->data.size);
	}
}

static void emit_create(struct build_emitter *step)
{
	struct generator *gen = step->gen;
	const struct recipe *recipe = step->recipe;

	if (recipe->form == FORM_SOURCE)
		gen_line(gen, "cl_program %s = load_source(\"%s\");", step->variable,
			 put_code(step, "cl", redirect_includes(step, recipe->code)));
	else if (recipe->form == FORM_BINARY)
		gen_line(gen, "cl_program %s = load_binary(\"%s\");", step->variable,
			 put_code(step, "bin", recipe->code));
	else if (recipe->form == FORM_IL)
		emit_create_from_il(step);
	else
		gen_line(gen,
			 "cl_program %s = CREATE(clCreateProgramWithBuiltInKernels, context, 1, "
			 "&device,\n\t\t%s);",
			 step->variable, escape_string(recipe->code.data, gen->arena));
}

/* Writes the headers, and returns the three arguments of clCompileProgram() that pass them. */
static const char *put_headers(struct build_emitter *step)
{
	struct generator *gen = step->gen;
	const struct build *build = step->recipe->used;
	const char *programs = "", *names = "", *own = step->variable;
	size_t count = 0;

	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];
		const char *comma = count ? ", " : "";

		if (input->role != INPUT_HEADER)
			continue;
		programs = gen_text(gen, "%s%sload_source(\"%s\")", programs, comma,
				    put_code(step, gen_text(gen, "header%zu.h", count++),
					     redirect_includes(step, input->data)));
		names = gen_text(gen, "%s%s%s", names, comma,
				 escape_string(input->name, gen->arena));
	}
	if (!count)
		return "0, NULL, NULL";
	gen_line(gen, "cl_program %s_headers[] = {%s};", own, programs);
	gen_line(gen, "const char *%s_names[] = {%s};", own, names);
	return gen_text(gen, "%zu, %s_headers, %s_names", count, own, own);
}

static void emit_build(struct build_emitter *step)
{
	struct generator *gen = step->gen;
	bool is_compile = step->recipe->step == STEP_COMPILE;
	const char *headers = is_compile ? gen_text(gen, "%s, ", put_headers(step)) : "";

	if (step->for_texts.root)
		gen_line(gen, "enter_folder(%s);",
			 escape_string(step->for_texts.directory, gen->arena));
	gen_line(gen, "check_build(%s, %s(%s, 1, &device,\n\t\t%s, %sNULL, NULL));", step->variable,
		 is_compile ? "clCompileProgram" : "clBuildProgram", step->variable,
		 options_of(step), headers);
	if (step->for_texts.root)
		gen_line(gen, "enter_folder(NULL);");
}

static void emit_program(struct build_emitter step);

static void emit_link(struct build_emitter *step)
{
	struct generator *gen = step->gen;
	const struct recipe *recipe = step->recipe;
	const char *objects = "", *own = step->variable;

	for (size_t i = 0; i < recipe->object_count; i++) {
		const char *name = gen_text(gen, "object%u", ++gen->object_count);

		emit_program((struct build_emitter){gen, recipe->objects[i], name, .stem = name});
		objects = gen_text(gen, "%s%s%s", objects, i ? ", " : "", name);
	}
	fputc('\n', gen->out);
	gen_line(gen, "cl_program %s_parts[] = {%s};", own, *objects ? objects : "NULL");
	gen_line(gen,
		 "cl_program %s = clLinkProgram(context, 1, &device, %s, %zu, %s_parts,\n\t\t"
		 "NULL, NULL, &status);",
		 own, options_of(step), recipe->object_count, own);
	gen_line(gen, "check_build(%s, status);", own);
}

static void emit_program(struct build_emitter step)
{
	if (step.recipe->step == STEP_LINK) {
		emit_link(&step);
		return;
	}
	fputc('\n', step.gen->out);
	put_includes(&step);
	emit_create(&step);
	if (step.recipe->step != STEP_LOAD)
		emit_build(&step);
}

void gen_program(struct generator *gen)
{
	emit_program((struct build_emitter){gen, gen->spec->recipe, "program", .stem = "kernel"});
	gen_line(gen, "cl_kernel kernel = CREATE(clCreateKernel, program, %s);",
		 escape_string(gen->spec->job.kernel, gen->arena));
}
