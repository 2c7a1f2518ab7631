/* Local memory cannot have an initialiser, so the work-group fills it in a loop. */
#include "analysis/instrument/uninit_vars.h"

#include <inttypes.h>

#include "analysis/instrument/patcher.h"
#include "analysis/instrument/varying.h"
#include "lib/util/util.h"

/* A pointer to local memory has the flags of what it points to, but is itself private. */
static bool is_in_local_memory(const struct syntax_node *declaration)
{
	return declaration->type_flags & TYPE_FLAG_LOCAL &&
	       (declaration->array_length || !declaration->is_pointer);
}

static struct uninit_var describe_variable(const struct code *code, const struct syntax_node *node,
					   struct arena *arena)
{
	size_t offset = node->kind == CXCursor_VarDecl ? node->declaration : node->value;
	struct token name = peek_nonblank(syntax_scan(&code->syntax, offset, node->end));

	return (struct uninit_var){
		must(arena_copy(arena, name.text, name.length)),
		code_location(code, offset, arena),
		.declaration = node,
		.name_offset = offset,
	};
}

enum use {
	USE_READ,
	USE_WRITE,
	USE_ADDRESS
};

/* What is done with the element, member or lane that a name leads to. */
static enum use use_of(const struct syntax *syntax, const struct syntax_node *node)
{
	while (node->parent->children[0] == node &&
	       (node->parent->kind == CXCursor_ArraySubscriptExpr ||
		node->parent->kind == CXCursor_MemberRefExpr ||
		node->parent->kind == CXCursor_ParenExpr ||
		node->parent->kind == CXCursor_UnexposedExpr))
		node = node->parent;

	const struct syntax_node *user = node->parent;
	struct token sign = node_token(syntax, user);
	if (user->kind == CXCursor_BinaryOperator && token_is(sign, "=") &&
	    user->children[0] == node)
		return USE_WRITE;
	if (node->is_pointer || (user->kind == CXCursor_UnaryOperator && token_is(sign, "&")))
		return USE_ADDRESS;
	return USE_READ;
}

/* A name is in scope in its own initialiser, so `int n = n;` does not read an outer n. */
static const struct syntax_node *find_own_read(const struct syntax *syntax,
					       const struct syntax_node *declaration,
					       const struct syntax_node *node)
{
	const struct syntax_node *read = NULL;

	/* The operand of sizeof is not evaluated. */
	if (node->kind == CXCursor_UnaryExpr)
		return NULL;
	if (node->kind == CXCursor_DeclRefExpr && node->declaration == declaration->declaration) {
		enum use use = use_of(syntax, node);
		bool is_plain_pointer = node->is_pointer && !declaration->array_length;

		return use == USE_READ || (use == USE_ADDRESS && is_plain_pointer) ? node : NULL;
	}
	for (size_t i = 0; i < node->child_count && !read; i++)
		read = find_own_read(syntax, declaration, node->children[i]);
	return read;
}

struct uninit_vars code_uninit_vars(const struct code *code, bool is_local, struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	const struct command *command = &code->launch->command;
	struct uninit_vars variables = {0};

	for (size_t i = 0;
	     is_local && i < MIN(command->argument_count, syntax->kernel->parameter_count); i++) {
		if (command->arguments[i].kind != ARG_EMPTY ||
		    !(syntax->kernel->parameters[i].type_flags & TYPE_FLAG_LOCAL))
			continue;

		struct uninit_var variable =
			describe_variable(code, &syntax->kernel->parameters[i], arena);
		variable.argument_size = command->arguments[i].size;
		*APPEND(arena, variables.items, variables.count) = variable;
	}
	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		if (node->kind != CXCursor_VarDecl || is_in_local_memory(node) != is_local)
			continue;

		const struct syntax_node *initialiser = node_initialiser(node);
		const struct syntax_node *own_read =
			initialiser ? find_own_read(syntax, node, initialiser) : NULL;
		if (initialiser && !own_read)
			continue;

		struct uninit_var variable = describe_variable(code, node, arena);
		variable.own_read = own_read;
		*APPEND(arena, variables.items, variables.count) = variable;
	}
	return variables;
}

/* The statement after the declaration, or the kernel's first; NULL if there is none. */
static const struct syntax_node *first_chance(const struct syntax *syntax,
					      const struct uninit_var *variable)
{
	const struct syntax_node *body = function_of(syntax, variable->declaration)->body;

	for (size_t i = 0; body && i < body->child_count; i++)
		if (body->children[i]->begin >= variable->declaration->end)
			return body->children[i];
	return NULL;
}

static void fill_local(struct patcher *patcher, const struct uninit_var *variable, uint8_t byte)
{
	const struct syntax_node *next = first_chance(&patcher->code->syntax, variable);
	bool is_flat = code_range(patcher->code)->dimensions == 1;
	const char *size =
		variable->argument_size
			? must(arena_printf(patcher->arena, "%" PRIu64, variable->argument_size))
			: must(arena_printf(patcher->arena, "sizeof %s", variable->name));

	if (!next) {
		patcher->has_failed = true;
		return;
	}
	patcher_replace(
		patcher, next->begin, next->begin,
		"for (size_t byte = get_local_id(0)%s; byte < %s; byte += get_local_size(0)%s)\n"
		"    ((local uchar *)%s%s)[byte] = %u;\n"
		"barrier(CLK_LOCAL_MEM_FENCE);\n",
		is_flat ? ""
			: " + get_local_size(0) * (get_local_id(1) + get_local_size(1) * "
			  "get_local_id(2))",
		size, is_flat ? "" : " * get_local_size(1) * get_local_size(2)",
		variable->argument_size ? "" : "&", variable->name, byte);
}

struct program_texts code_fill_local_vars(const struct code *code, struct uninit_vars variables,
					  const bool *chosen, uint8_t byte, struct arena *arena)
{
	struct patcher patcher = {code, .arena = arena};

	for (size_t i = 0; i < variables.count; i++)
		if (chosen[i])
			fill_local(&patcher, &variables.items[i], byte);
	return patcher_apply(&patcher);
}

/* The mark is small, so that it does little harm as an index or a count. */
static void mark_private(struct patcher *patcher, const struct syntax_node *declaration)
{
	const char *text = patcher->code->syntax.text.data;
	const char *bracket = memchr(text + declaration->declaration, ']',
				     declaration->end - declaration->declaration);
	bool is_flat_array = declaration->array_length && bracket == text + declaration->end - 1;

	if (declaration->leaf)
		patcher_replace(patcher, declaration->end, declaration->end, " = 3");
	else if (is_flat_array && declaration->size <= sizeof(uint64_t) && !declaration->record)
		patcher_replace(patcher, declaration->end, declaration->end,
				" = {[0 ... %" PRIu64 "] = 3}", declaration->array_length - 1);
}

struct program_texts code_zero_private_vars(const struct code *code, struct uninit_vars variables,
					    const bool *chosen, bool marks_others,
					    struct arena *arena)
{
	struct patcher patcher = {code, .arena = arena};

	for (size_t i = 0; i < variables.count; i++) {
		const struct syntax_node *declaration = variables.items[i].declaration;
		const struct syntax_node *read = variables.items[i].own_read;

		if (read) {
			if (declaration->leaf && (chosen[i] || marks_others))
				patcher_replace(&patcher, read->begin, read->end, "%d",
						chosen[i] ? 0 : 3);
		} else if (chosen[i])
			patcher_replace(&patcher, declaration->end, declaration->end, " = %s",
					declaration->leaf ? "0" : "{0}");
		else if (marks_others)
			mark_private(&patcher, declaration);
	}
	return text_edits_apply(patcher.items, patcher.count, arena);
}

/* That is a read before any write, as in `sum = sum + x`; or else the only line that reads. */
struct source_location code_uninit_read(const struct code *code, const struct uninit_var *variable,
					struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct source_location read = {0};
	uint64_t written_line = 0;

	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		if (node->kind != CXCursor_DeclRefExpr ||
		    node->declaration != variable->name_offset)
			continue;

		struct source_location location = code_location(code, node->begin, arena);
		enum use use = use_of(syntax, node);
		if (use == USE_ADDRESS ||
		    (use == USE_READ && read.line && read.line != location.line))
			return (struct source_location){0};
		if (use == USE_WRITE && !written_line)
			written_line = location.line;
		if (use == USE_READ)
			read = location;
		if (use == USE_READ && (!written_line || written_line == location.line))
			break;
	}
	return read;
}
