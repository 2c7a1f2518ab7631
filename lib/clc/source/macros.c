#include "lib/clc/source/macros.h"

#include "lib/util/text_buffer.h"
#include "lib/util/util.h"

/* The room for one name and its value in the probe's output. */
#define ANSWER_SIZE 256

struct macro {
	struct token name;
	bool is_defined, is_from_flag, is_used_by_directive;
	/* What follows the name in each of its definitions. */
	struct scanner *bodies;
	size_t body_count;
};

struct macro_scan {
	struct macro_table macros;
	/* The macros that directives use. The names in their bodies count as used too. */
	struct macro **pending;
	size_t pending_count;
	struct arena *arena;
};

static struct macro *find(const struct macro_table *macros, struct token name)
{
	return map_find(&macros->by_name, name.text, name.length);
}

static struct macro *find_or_add(struct macro_scan *scan, struct token name)
{
	struct macro *macro = map_get(&scan->macros.by_name, name.text, name.length, sizeof *macro);

	macro->name = name;
	return macro;
}

static void add_definition(struct macro_scan *scan, struct scanner scanner, bool is_from_flag)
{
	struct token name = scan_nonblank(&scanner);

	if (name.kind != TOKEN_NAME)
		return;

	struct macro *macro = find_or_add(scan, name);
	macro->is_defined = true;
	macro->is_from_flag |= is_from_flag;
	*APPEND(scan->arena, macro->bodies, macro->body_count) = scanner;
}

static void add_uses(struct macro_scan *scan, struct scanner scanner)
{
	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		struct macro *macro = token.kind == TOKEN_NAME ? find_or_add(scan, token) : NULL;

		if (!macro || macro->is_used_by_directive)
			continue;
		macro->is_used_by_directive = true;
		*APPEND(scan->arena, scan->pending, scan->pending_count) = macro;
	}
}

static void add_text(struct macro_scan *scan, struct bytes text)
{
	struct scanner file = scanner_of_file(text);

	for (struct token token; (token = scan_nonblank(&file)).kind;) {
		if (token.kind != TOKEN_DIRECTIVE)
			continue;

		struct scanner line = scanner_of_directive(token);
		struct token keyword = scan_nonblank(&line);
		if (token_is(keyword, "define"))
			add_definition(scan, line, false);
		else if (token_is_among(keyword, "if elif ifdef ifndef elifdef elifndef") ||
			 (token_is(keyword, "include") && peek_nonblank(line).kind == TOKEN_NAME))
			add_uses(scan, line);
	}
}

struct macro_table macros_collect(struct program_texts texts, const struct flags *flags,
				  struct arena *arena)
{
	struct macro_scan scan = {.arena = arena};

	for (size_t i = 0; i < flags->count; i++) {
		const char *value = flags->items[i].value;

		if (value && strcmp(flags->items[i].name, "-D") == 0)
			add_definition(&scan, (struct scanner){value, strchr(value, 0), false},
				       true);
	}
	for (size_t i = 0; i < texts.count; i++)
		add_text(&scan, texts.items[i].bytes);
	for (size_t i = 0; i < scan.pending_count; i++)
		for (size_t j = 0; j < scan.pending[i]->body_count; j++)
			add_uses(&scan, scan.pending[i]->bodies[j]);
	return scan.macros;
}

void macros_free(struct macro_table *macros)
{
	map_free(&macros->by_name);
}

bool macros_has(const struct macro_table *macros, struct token name)
{
	const struct macro *macro = find(macros, name);

	return macro && macro->is_defined;
}

bool macros_is_used_by_directive(const struct macro_table *macros, struct token name)
{
	const struct macro *macro = find(macros, name);

	return macro && macro->is_used_by_directive;
}

static void put_undefinition(const struct macro *macro, FILE *out)
{
	fprintf(out, "#undef %.*s\n", (int)macro->name.length, macro->name.text);
}

void macros_put_undefinitions(const struct macro_table *macros, FILE *out)
{
	for (const struct macro *macro = map_first(&macros->by_name); macro;
	     macro = map_next(macro))
		if (macro->is_from_flag)
			put_undefinition(macro, out);
}

static bool is_asked(const struct macro *macro)
{
	static const char builtin[] = "defined _Pragma __VA_ARGS__ __VA_OPT__ __LINE__ __FILE__ "
				      "__COUNTER__ __has_include __has_builtin __has_attribute "
				      "__has_feature __has_extension __has_warning";

	return macro->is_used_by_directive && !macro->is_from_flag &&
	       !token_is_among(macro->name, builtin);
}

/* The probe writes "NAME (VALUE);" for each name that is defined. */
const char *macros_probe_source(const struct macro_table *macros, const char *kernel, size_t *size,
				struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	*size = 0;
	fputs("#define CLD_QUOTE(x) #x\n#define CLD_VALUE(x) CLD_QUOTE(x)\n"
	      "__constant char cld_answer[] = \"\"\n",
	      out);
	for (const struct macro *macro = map_first(&macros->by_name); macro;
	     macro = map_next(macro)) {
		if (!is_asked(macro))
			continue;
		fprintf(out, "#ifdef %2$.*1$s\n\"%2$.*1$s \" CLD_VALUE((%2$.*1$s)) \";\"\n#endif\n",
			(int)macro->name.length, macro->name.text);
		*size += ANSWER_SIZE;
	}
	fprintf(out,
		";\n__kernel void %s(__global char *cld_out)\n"
		"{ for (uint cld_i = 0; cld_i < sizeof cld_answer && cld_i < %zu; cld_i++)\n"
		"  cld_out[cld_i] = cld_answer[cld_i]; }\n",
		kernel, *size);
	return text_buffer_close(&buffer, arena).data;
}

/*
 * A value with names in it depends on that compiler's headers, so such a macro is defined as its
 * own name.
 */
static void put_definitions(struct scanner answer, FILE *out)
{
	for (struct token name; (name = scan_nonblank(&answer)).kind == TOKEN_NAME;) {
		struct token open = scan_nonblank(&answer), token;
		bool has_names = false;

		while ((token = scan_nonblank(&answer)).kind && !token_is(token, ";"))
			has_names |= token.kind == TOKEN_NAME;
		if (!token.kind || token.text - open.text < 2)
			return;

		struct token value = {TOKEN_LITERAL, open.text + 1,
				      (size_t)(token.text - open.text) - 2};
		if (has_names)
			value = name;
		fprintf(out, "#define %.*s %.*s\n", (int)name.length, name.text, (int)value.length,
			value.text);
	}
}

const char *macros_from_probe(const struct macro_table *macros, struct bytes output,
			      struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (const struct macro *macro = map_first(&macros->by_name); macro;
	     macro = map_next(macro))
		if (is_asked(macro))
			put_undefinition(macro, out);
	put_definitions(scanner_of_file(output), out);
	return text_buffer_close(&buffer, arena).data;
}
