/*
 * Nothing is evaluated or expanded here. A group of lines depends on the macros that its conditions
 * name. A macro depends on the groups that define it and on the macros in its body, and a line of
 * code on its group and on the macros in it. The texts are scanned until no dependence grows.
 */
#include "lib/clc/conditions.h"

#include "lib/clc/lexer.h"
#include "lib/util/text_buffer.h"
#include "lib/util/util.h"

struct uncertain_lines {
	const char *file;
	unsigned first, last;
	struct macro_dependence dependence;
};

struct name {
	const char *text;
	/* The program or its flags have defined or undefined the name, under no condition. */
	bool is_set_by_program;
	/* A condition may expand the name. */
	bool is_tested;
	/* The name is in `conditions->unknown`. */
	bool is_listed;
	/*
	 * What the name's expansion depends on in code; and in a condition, where every name in its
	 * body is taken for a macro.
	 */
	struct macro_dependence in_code, in_condition;
};

/* The lines between an #if and its #endif. */
struct group {
	struct macro_dependence dependence;
	/* This group, or one around it, is more than an include guard. */
	bool is_conditional;
};

struct scan {
	struct conditions *conditions;
	const struct map *answers;
	struct map names;
	/* The open groups. The first stands for the whole file, and the last is the innermost. */
	struct group *groups;
	size_t group_count;
	bool has_grown;
	struct arena *arena;
};

/* Returns whether `dependence` has changed. */
static bool raise_to(struct macro_dependence *dependence, struct macro_dependence other)
{
	if (other.uncertainty <= dependence->uncertainty)
		return false;
	*dependence = other;
	return true;
}

static struct name *name_of(struct scan *scan, struct token token)
{
	struct name *name = map_get(&scan->names, token.text, token.length, sizeof *name);

	if (!name->text)
		name->text = must(arena_copy(scan->arena, token.text, token.length));
	return name;
}

/*
 * The specification derives these macros from the flags, or from what a capture has of the device.
 */
static bool is_specified(struct token name)
{
	return token_begins_with(name, "CL_VERSION_") ||
	       token_is_among(name, "defined __OPENCL_VERSION__ __OPENCL_C_VERSION__ __cplusplus "
				    "__OPENCL_CPP_VERSION__ __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ "
				    "__FAST_RELAXED_MATH__ cl_khr_fp64 cl_khr_fp16 __VA_ARGS__");
}

/*
 * An extension's macro is 1 if it is defined, and the prelude defines those that the device lists.
 */
static bool is_extension(struct token name)
{
	return token_begins_with(name, "cl_") || token_begins_with(name, "__opencl_c_");
}

/*
 * The language reserves the first two prefixes for compilers. Drivers are known to use the others.
 */
static bool may_be_predefined(struct token name)
{
	static const char *const prefixes[] = {"_",	"FP_FAST_FMA", "CL_DEVICE_", "CLK_",
					       "POCL_", "LLVM_",       "CLANG_"};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (token_begins_with(name, prefixes[i]))
			return !is_extension(name);
	return false;
}

static enum uncertainty uncertainty_of(const struct scan *scan, struct token name, bool needs_value)
{
	const bool *is_defined =
		scan->answers ? map_find(scan->answers, name.text, name.length) : NULL;

	if (is_defined && *is_defined && needs_value && !is_extension(name))
		return UNCERTAINTY_FULL;
	if (is_defined)
		return UNCERTAINTY_NONE;
	return may_be_predefined(name) ? UNCERTAINTY_FULL : UNCERTAINTY_SLIGHT;
}

/*
 * For a name in a condition. `needs_value` is false if the condition only asks whether it is
 * defined.
 */
static struct macro_dependence dependence_of_name(struct scan *scan, struct token token,
						  bool needs_value)
{
	struct conditions *conditions = scan->conditions;
	struct name *name = name_of(scan, token);
	struct macro_dependence dependence = name->in_code;

	if (needs_value) {
		scan->has_grown |= !name->is_tested;
		name->is_tested = true;
		raise_to(&dependence, name->in_condition);
	}
	if (name->is_set_by_program || is_specified(token))
		return dependence;
	if (!name->is_listed)
		*APPEND(scan->arena, conditions->unknown, conditions->unknown_count) = name->text;
	name->is_listed = true;
	raise_to(&dependence,
		 (struct macro_dependence){uncertainty_of(scan, token, needs_value), name->text});
	return dependence;
}

static struct macro_dependence dependence_of_condition(struct scan *scan, struct scanner line,
						       bool needs_value)
{
	struct macro_dependence dependence = {0};

	for (struct token token; (token = scan_nonblank(&line)).kind;) {
		if (token.kind != TOKEN_NAME)
			continue;
		raise_to(&dependence, dependence_of_name(scan, token, needs_value));
		needs_value = !token_is(token, "defined");
	}
	return dependence;
}

static struct macro_dependence dependence_in_code(const struct scan *scan, struct token token)
{
	const struct name *name =
		token.kind == TOKEN_NAME ? map_find(&scan->names, token.text, token.length) : NULL;

	return name ? name->in_code : (struct macro_dependence){0};
}

static struct macro_dependence dependence_of_rest(const struct scan *scan, struct scanner line)
{
	struct macro_dependence dependence = scan->groups[scan->group_count - 1].dependence;

	for (struct token token; (token = scan_nonblank(&line)).kind;)
		raise_to(&dependence, dependence_in_code(scan, token));
	return dependence;
}

static void scan_definition(struct scan *scan, struct scanner line)
{
	struct token token = scan_nonblank(&line);

	if (token.kind != TOKEN_NAME)
		return;

	struct name *name = name_of(scan, token);
	name->is_set_by_program |= !scan->groups[scan->group_count - 1].is_conditional;
	scan->has_grown |= raise_to(&name->in_code, dependence_of_rest(scan, line));
	if (name->is_tested)
		scan->has_grown |=
			raise_to(&name->in_condition, dependence_of_condition(scan, line, true));
}

/*
 * Returns the keyword of the file's next directive, and sets `line` to its rest. The token is empty
 * if code comes first.
 */
static struct token next_directive(struct scanner *file, struct scanner *line)
{
	struct token token = scan_nonblank(file);

	if (token.kind != TOKEN_DIRECTIVE)
		return token_of("");
	*line = scanner_of_directive(token);
	return scan_nonblank(line);
}

/*
 * An include guard is `#ifndef X` or `#if !defined(X)`, then `#define X`, and then something other
 * than the end of the group.
 */
static bool is_include_guard(struct token keyword, struct scanner line, struct scanner file)
{
	struct token name = scan_nonblank(&line);

	if (token_is(keyword, "if") && token_is(name, "!") &&
	    token_is(scan_nonblank(&line), "defined")) {
		name = scan_nonblank(&line);
		if (token_is(name, "(")) {
			name = scan_nonblank(&line);
			scan_nonblank(&line);
		}
	} else if (!token_is(keyword, "ifndef")) {
		return false;
	}
	if (scan_nonblank(&line).kind || !token_is(next_directive(&file, &line), "define") ||
	    !tokens_are_equal(scan_nonblank(&line), name))
		return false;

	struct token value = scan_nonblank(&line);
	return (!value.kind || token_is(value, "1")) &&
	       !token_is_among(next_directive(&file, &line), "else elif endif");
}

static void scan_directive(struct scan *scan, struct token directive, struct scanner file)
{
	struct scanner line = scanner_of_directive(directive);
	struct token keyword = scan_nonblank(&line);

	if (token_is_among(keyword, "if ifdef ifndef")) {
		struct group outer = scan->groups[scan->group_count - 1];

		*APPEND(scan->arena, scan->groups, scan->group_count) = outer;
		if (is_include_guard(keyword, line, file))
			return;
	}

	struct group *group = &scan->groups[scan->group_count - 1];
	if (token_is_among(keyword, "if ifdef ifndef elif elifdef elifndef")) {
		group->is_conditional = true;
		raise_to(&group->dependence,
			 dependence_of_condition(scan, line, token_is_among(keyword, "if elif")));
	} else if (token_is(keyword, "endif")) {
		if (scan->group_count > 1)
			scan->group_count--;
	} else if (token_is_among(keyword, "define undef")) {
		scan_definition(scan, line);
	} else if (token_is(keyword, "include") ||
		   (token_is(keyword, "pragma") && token_is(peek_nonblank(line), "pack"))) {
		raise_to(&scan->conditions->overall, dependence_of_rest(scan, line));
	}
}

static void add_line(struct scan *scan, const char *file, unsigned line,
		     struct macro_dependence dependence)
{
	struct conditions *conditions = scan->conditions;
	struct uncertain_lines *last =
		conditions->line_count ? &conditions->lines[conditions->line_count - 1] : NULL;

	if (last && last->file == file && line - last->last <= 1 &&
	    last->dependence.uncertainty == dependence.uncertainty)
		last->last = line;
	else
		*APPEND(scan->arena, conditions->lines, conditions->line_count) =
			(struct uncertain_lines){file, line, line, dependence};
}

static void scan_text(struct scan *scan, const char *file, struct bytes text)
{
	struct scanner scanner = scanner_of_file(text);
	unsigned line = 1;

	scan->groups = NULL;
	scan->group_count = 0;
	*APPEND(scan->arena, scan->groups, scan->group_count) = (struct group){0};
	for (struct token token; (token = scan_token(&scanner)).kind;) {
		struct macro_dependence dependence = scan->groups[scan->group_count - 1].dependence;

		raise_to(&dependence, dependence_in_code(scan, token));
		if (token.kind == TOKEN_DIRECTIVE)
			scan_directive(scan, token, scanner);
		else if (dependence.uncertainty && token.kind >= TOKEN_NAME)
			add_line(scan, file, line, dependence);
		for (size_t i = 0; i < token.length; i++)
			if (token.text[i] == '\n')
				line++;
	}
}

/* Writes each -D or -U as a #define. The "=" that stays in a body does no harm. */
static struct bytes flags_as_text(struct flags flags, struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (const struct flag *flag = flags.items; flag && flag < flags.items + flags.count;
	     flag++)
		if (flag->value && token_is_among(token_of(flag->name), "-D -U"))
			fprintf(out, "#define %s\n", flag->value);
	return text_buffer_close(&buffer, arena);
}

struct conditions conditions_find(const struct compile_unit *unit, const struct map *answers,
				  struct arena *arena)
{
	const struct build *build = unit->build;
	struct conditions conditions = {0};
	struct scan scan = {&conditions, answers, .arena = arena};
	struct bytes definitions = flags_as_text(unit->flags, arena);

	do {
		scan.has_grown = false;
		conditions.lines = NULL;
		conditions.line_count = 0;
		for (struct name *name = map_first(&scan.names); name; name = map_next(name))
			name->is_set_by_program = false;
		scan_text(&scan, NULL, definitions);
		for (size_t i = 0; i < build->input_count; i++) {
			const struct build_input *input = &build->inputs[i];

			if (input->name &&
			    (input->role == INPUT_FILE || input->role == INPUT_HEADER))
				scan_text(&scan, basename(input->name), input->data);
		}
		scan_text(&scan, NULL, unit->code);
	} while (scan.has_grown);
	map_free(&scan.names);
	return conditions;
}

void conditions_apply(const struct conditions *conditions, const char *file, unsigned first_line,
		      unsigned last_line, struct macro_dependence *dependence)
{
	raise_to(dependence, conditions->overall);
	for (size_t i = 0; i < conditions->line_count; i++) {
		const struct uncertain_lines *lines = &conditions->lines[i];

		if (lines->first <= last_line && first_line <= lines->last &&
		    (file && lines->file ? strcmp(basename(file), lines->file) == 0
					 : file == lines->file))
			raise_to(dependence, lines->dependence);
	}
}

const char *conditions_prelude(const struct conditions *conditions, const struct map *answers,
			       struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (size_t i = 0; answers && i < conditions->unknown_count; i++) {
		const char *name = conditions->unknown[i];
		const bool *is_defined = map_find(answers, name, strlen(name));

		/* A macro defined as its own name does not hide a built-in function. */
		if (is_defined && *is_defined)
			fprintf(out, "#ifndef %1$s\n#define %1$s %2$s\n#endif\n", name,
				is_extension(token_of(name)) ? "1" : name);
		else if (is_defined)
			fprintf(out, "#undef %s\n", name);
	}
	return text_buffer_close(&buffer, arena).data;
}
