#include "lib/clc/source/syntax.h"

#include "lib/clc/parse.h"
#include "lib/clc/prelude.h"
#include "lib/clc/source/syntax_export.h"
#include "lib/clc/types/layout.h"
#include "lib/util/util.h"

struct syntax_reader {
	struct syntax *syntax;
	/* For each offset in the text: how many parentheses are open before it. */
	int *depths;
	struct arena *arena;
};

static int *count_depths(const struct syntax *syntax, struct arena *arena)
{
	int *depths = must(arena_alloc(arena, syntax->text.size + 1, sizeof *depths)), depth = 0;
	struct scanner scanner = syntax_scan(syntax, 0, syntax->text.size);

	for (struct token token; (token = scan_token(&scanner)).kind;) {
		if (token_is(token, "("))
			depth++;
		else if (token_is(token, ")"))
			depth--;
		for (size_t i = 1; i <= token.length; i++)
			depths[syntax_offset(syntax, token.text) + i] = depth;
	}
	return depths;
}

static size_t offset_at(const struct syntax_reader *reader, const json_t *array, size_t index)
{
	return MIN((size_t)json_integer_value(json_array_get(array, index)),
		   reader->syntax->text.size);
}

static bool has_effect(const struct syntax_node *node)
{
	return node->kind == CXCursor_CallExpr || node->kind == CXCursor_VarDecl ||
	       node->kind == CXCursor_StmtExpr || node->kind >= CXCursor_FirstStmt;
}

static struct syntax_node read_node(const struct syntax_reader *reader, const json_t *tree)
{
	const struct type *type = layout_read(json_array_get(tree, 3), reader->arena);
	const struct type *record = type && type->kind == TYPE_STRUCT ? type : NULL;
	const struct type *number = record ? NULL : type;
	json_int_t traits = json_integer_value(json_array_get(tree, 4));
	struct syntax_node node = {
		.kind = (enum CXCursorKind)json_integer_value(json_array_get(tree, 0)),
		.begin = offset_at(reader, tree, 1),
		.end = offset_at(reader, tree, 2),
		.leaf = number && number->element ? number->element : number,
		.lanes = number && number->element ? (unsigned)number->count : 1,
		.is_bool = traits & TRAIT_BOOL,
		.is_static = traits & TRAIT_STATIC,
		.is_pointer = traits & TRAIT_POINTER,
		.type_flags = (enum type_flags)json_integer_value(json_array_get(tree, 6)),
		.record = record,
		.value = (size_t)json_integer_value(json_array_get(tree, 7)),
		.size = (uint64_t)json_integer_value(json_array_get(tree, 8)),
		.array_length = (uint64_t)json_integer_value(json_array_get(tree, 9)),
		.declaration = offset_at(reader, tree, 10),
		.has_integer = json_is_integer(json_array_get(tree, 11)),
		.integer = json_integer_value(json_array_get(tree, 11)),
	};

	/* To Clang, (float4)(x) ends before its last parenthesis. */
	while (node.end < reader->syntax->text.size &&
	       reader->depths[node.end] > reader->depths[node.begin])
		node.end++;
	node.is_constant = !(traits & TRAIT_VARIES) && !has_effect(&node);
	return node;
}

static struct syntax_node *read_tree(const struct syntax_reader *reader, const json_t *tree,
				     struct syntax_node *parent)
{
	struct syntax_node *node = must(arena_alloc(reader->arena, 1, sizeof *node));
	const json_t *children = json_array_get(tree, 5);
	struct syntax *syntax = reader->syntax;

	*node = read_node(reader, tree);
	node->number = syntax->node_count;
	*APPEND(reader->arena, syntax->nodes, syntax->node_count) = node;
	node->parent = parent;
	node->child_count = json_array_size(children);
	node->children = must(arena_alloc(reader->arena, node->child_count, sizeof node));
	for (size_t i = 0; i < node->child_count; i++) {
		node->children[i] = read_tree(reader, json_array_get(children, i), node);
		node->is_constant &= node->children[i]->is_constant;
	}
	node->is_constant |= node->kind == CXCursor_UnaryExpr;
	return node;
}

static struct syntax_node *read_parameters(const struct syntax_reader *reader, const json_t *trees)
{
	struct syntax_node *nodes =
		must(arena_alloc(reader->arena, json_array_size(trees), sizeof *nodes));

	for (size_t i = 0; i < json_array_size(trees); i++)
		nodes[i] = read_node(reader, json_array_get(trees, i));
	return nodes;
}

static void read_functions(struct syntax *syntax, const json_t *functions, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct syntax_reader reader = {syntax, count_depths(syntax, &scratch), arena};

	syntax->function_count = json_array_size(functions);
	syntax->functions =
		must(arena_alloc(arena, syntax->function_count, sizeof *syntax->functions));
	for (size_t i = 0; i < syntax->function_count; i++) {
		const json_t *function = json_array_get(functions, i);
		const json_t *tree = json_array_get(function, 6);

		syntax->functions[i] = (struct syntax_function){
			.name = must(arena_strdup(arena,
						  json_string_value(json_array_get(function, 0)))),
			.begin = offset_at(&reader, function, 1),
			.end = offset_at(&reader, function, 2),
			.name_offset = offset_at(&reader, function, 3),
			.body_begin = offset_at(&reader, function, 4),
			.parameters = read_parameters(&reader, json_array_get(function, 7)),
			.parameter_count = json_array_size(json_array_get(function, 7)),
			.is_reached = json_is_true(json_array_get(function, 5)),
			.body = json_is_array(tree) ? read_tree(&reader, tree, NULL) : NULL,
		};
	}
}

/*
 * Drops the flags that have a value, such as -D and -I: a preprocessed text needs no macros or
 * files.
 */
static struct flags language_flags(struct flags flags, const struct device *device,
				   struct arena *arena)
{
	struct flags kept = {0};

	for (size_t i = 0; i < flags.count; i++)
		if (!flags.items[i].value)
			must_succeed(flags_append(&kept, flags.items[i], arena));
	if (!device->double_fp_config)
		must_succeed(flags_parse(&kept, "-cl-single-precision-constant", arena));
	return kept;
}

const char *syntax_parse(struct syntax *syntax, struct bytes text, const char *kernel,
			 const struct device *device, struct flags flags, struct arena *arena)
{
	struct compile_unit unit = {
		.build = &(struct build){0},
		.code = text,
		.flags = language_flags(flags, device, arena),
		.device = device,
	};
	json_auto_t *answer = parse_source(&(struct parse_request){
		.unit = &unit,
		.prelude = must(arena_printf(arena, "%s%s", prelude_for(device, arena),
					     prelude_for_expressions(arena))),
		.export = syntax_export,
		.context = &(struct syntax_export_request){text, kernel},
	});
	const char *reason = json_string_value(json_object_get(answer, "reason"));

	*syntax = (struct syntax){.text = text};
	if (reason)
		return must(arena_strdup(arena, reason));
	syntax->error = arena_strdup(arena, json_string_value(json_object_get(answer, "error")));
	read_functions(syntax, json_object_get(answer, "functions"), arena);
	syntax->kernel = syntax_function_named(syntax, token_of(kernel));
	return syntax->kernel ? NULL : "libclang does not find the kernel in its source";
}

const struct syntax_function *syntax_function_named(const struct syntax *syntax, struct token name)
{
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].body && token_is(name, syntax->functions[i].name))
			return &syntax->functions[i];
	return NULL;
}
