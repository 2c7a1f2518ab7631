/*
 * Two passes over the syntax tree: one marks the nodes to log, and one wraps each of them in a call
 * that logs the value and returns it.
 */
#include "analysis/instrument/trace/value_log.h"

#include "analysis/instrument/instrumenter.h"

#define QUOTE(text) #text
#define VALUE_OF(macro) QUOTE(macro)
#define AS_DEVICE_MEMBER(name) "uint " #name ";"

/* clang-format off */
static const char runtime[] =
	"typedef struct {\n" CONTROL_FIELDS(AS_DEVICE_MEMBER) "\n"
	"  uint checkpoints[" VALUE_OF(MAX_CHECKPOINTS) "], log[" VALUE_OF(LOG_SIZE) "][4], hashes[1];\n"
	"} cld_shared;\n"
	"typedef struct {\n"
	"  __global cld_shared *shared;\n"
	"  uint item, logs, count, barriers, limit, hash, early, stores, low, high, found;\n"
	"} cld_state;\n"
	"uint cld_item(uint d) { return get_global_id(d) - get_global_offset(d); }\n"
	"void cld_begin(cld_state *s, __global uint *buffer) {\n"
	"  s->shared = (__global cld_shared *)buffer;\n"
	"  s->item = cld_item(0) +\n"
	"    get_global_size(0) * (cld_item(1) + get_global_size(1) * cld_item(2));\n"
	"  s->logs = s->item == s->shared->item;\n"
	"  s->limit = s->shared->barrier_limit;\n"
	"  s->low = s->shared->wanted_low;\n"
	"  s->high = s->shared->wanted_high;\n"
	"  s->count = s->barriers = s->hash = s->early = s->stores = s->found = 0;\n"
	"}\n"
	"void cld_end(cld_state *s) {\n"
	"  uint line = s->item - s->shared->hashes_first;\n"
	"  if (line < s->shared->hashes_count)\n"
	"    vstore4((uint4)(s->barriers < s->limit ? s->hash : s->early, s->stores, s->found,\n"
	"      get_group_id(0) + get_num_groups(0) *\n"
	"      (get_group_id(1) + get_num_groups(1) * get_group_id(2))), line, s->shared->hashes);\n"
	"  if (s->found) s->shared->writer = s->item + 1;\n"
	"  if (!s->logs) return;\n"
	"  s->shared->total = s->count;\n"
	"#ifdef __EMBEDDED_PROFILE__\n"
	"  s->shared->is_embedded = 1;\n"
	"#endif\n"
	"#ifdef __FAST_RELAXED_MATH__\n"
	"  s->shared->is_relaxed = 1;\n"
	"#endif\n"
	"}\n"
	"void cld_barrier(cld_state *s) {\n"
	"  s->early = ++s->barriers == s->limit ? s->hash : s->early;\n"
	"}\n"
	"uint cld_hash(uint hash, uint low, uint high) {\n"
	"  hash = (hash + low + high * 0x85ebca6bu + 1) * 0x9e3779b1u;\n"
	"  return hash ^ hash >> 15;\n"
	"}\n"
	NOINLINE "void cld_put(cld_state *s, uint tag, bool stored, uint low, uint high) {\n"
	"  s->hash = cld_hash(s->hash, low, high);\n"
	"  if (stored) {\n"
	"    s->stores = cld_hash(s->stores, low, high);\n"
	"    s->found |= (low == s->low) & (high == s->high);\n"
	"  }\n"
	"  if (!s->logs) return;\n"
	"  uint count = s->count++, slot = count - s->shared->skipped;\n"
	"  uint stride = " VALUE_OF(CHECKPOINT_STRIDE) ";\n"
	"  if (slot < " VALUE_OF(LOG_SIZE) ")\n"
	"    vstore4((uint4)(tag, low, high, s->barriers), 0, s->shared->log[slot]);\n"
	"  if (count % stride == 0 && count / stride < " VALUE_OF(MAX_CHECKPOINTS) ")\n"
	"    s->shared->checkpoints[count / stride] = s->hash;\n"
	"}\n";
/* clang-format on */

/*
 * Two expressions for the low and high bits of `v`. All NaNs map to one, since devices may choose
 * among them.
 */
static const char *bits_of(const struct syntax_node *node)
{
	static const char *const reals[] = {
		[2] = "(as_ushort(v) & 0x7fff) > 0x7c00 ? 0x7e00 : as_ushort(v), 0",
		[4] = "as_uint(v) << 1 > 0xff000000u ? 0x7fc00000u : as_uint(v), 0",
		[8] = ("as_ulong(v) << 1 > 0xffeUL << 52 ? 0 : (uint)as_ulong(v), "
		       "as_ulong(v) << 1 > 0xffeUL << 52 ? 0x7ff80000 : as_ulong(v) >> 32"),
	};
	static const char *const integers[] = {
		[1] = "(uchar)v, 0",
		[2] = "(ushort)v, 0",
		[4] = "(uint)v, 0",
		[8] = "(uint)v, (ulong)v >> 32",
	};

	return node_is_real(node) ? reals[node->leaf->size] : integers[node->leaf->size];
}

enum mark {
	MARK_LOGGED = 1,
	/* The value is stored to memory that outlives the work-item. */
	MARK_STORED = 2,
	/* For x += y: x is logged first. */
	MARK_READS_FIRST = 4,
	/*
	 * A product or its negation. It is not logged, since that would prevent fusing it with its
	 * sum.
	 */
	MARK_FUSABLE = 8,
};

struct log_emitter {
	const struct syntax *syntax;
	struct instrumenter instrumenter;
	/* For each node. */
	unsigned *marks;
};

static void mark_logged(struct log_emitter *emitter, const struct syntax_node *node, unsigned more)
{
	node = node_unwrapped(node);
	if (node->leaf && node->kind != CXCursor_InitListExpr &&
	    !(emitter->marks[node->number] & MARK_FUSABLE))
		emitter->marks[node->number] |= MARK_LOGGED | more;
}

static void mark_store(struct log_emitter *emitter, const struct syntax_node *node)
{
	struct token word = node_token(emitter->syntax, node);

	if (node->kind == CXCursor_CompoundAssignOperator)
		mark_logged(emitter, node,
			    node_is_shared_lvalue(node->children[0]) ? MARK_STORED : 0);
	else if ((token_is(word, "=") && node_is_shared_lvalue(node->children[0])) ||
		 (token_begins_with(word, "vstore") && node->child_count > 1))
		mark_logged(emitter, node->children[1], MARK_STORED);
	else if (token_is(word, "=") && !node->children[1]->is_constant)
		mark_logged(emitter, node->children[1], 0);
	else if (token_begins_with(word, "write_image"))
		mark_logged(emitter, node->children[node->child_count - 1], MARK_STORED);
}

static void mark_operation(struct log_emitter *emitter, const struct syntax_node *node)
{
	struct formula formula = formula_of(emitter->syntax, node);
	bool is_call = node->kind == CXCursor_CallExpr;

	/* An lvalue is read only where it has an implicit conversion. */
	if (node_is_implicit(node) && node_is_shared_lvalue(node))
		mark_logged(emitter, node, 0);
	if (!formula.kind || (formula.kind == FORMULA_READ && !is_call) ||
	    emitter->marks[node->number] & MARK_FUSABLE)
		return;
	mark_logged(emitter, node, 0);
	for (size_t i = 0; i < COUNT_OF(formula.terms); i++)
		for (const struct syntax_node *at = formula.terms[i].product; at && at != node;
		     at = at->parent)
			emitter->marks[at->number] = MARK_FUSABLE;
	if (formula.is_update && node_is_pure(emitter->syntax, node->children[0]))
		emitter->marks[node->number] |= MARK_READS_FIRST;
	/*
	 * An unknown function may require a constant argument, so constants passed to one are not
	 * wrapped.
	 */
	for (size_t i = formula.is_update ? 1 : 0; i < formula.operand_count; i++)
		if (formula.kind <= FORMULA_CONVERSION || !formula.operands[i]->is_constant)
			mark_logged(emitter, formula.operands[i], 0);
}

static void mark_tree(struct log_emitter *emitter, const struct syntax_node *node,
		      enum log_detail detail)
{
	if (node->is_constant || node->kind >= CXCursor_FirstStmt)
		return;
	mark_store(emitter, node);
	if (detail == LOG_OPERATIONS)
		mark_operation(emitter, node);
	for (size_t i = 0; i < node->child_count; i++)
		mark_tree(emitter, node->children[i], detail);
}

static void mark_statement(struct log_emitter *emitter, const struct syntax_node *node,
			   enum log_detail detail)
{
	const struct syntax_node *value =
		node->kind == CXCursor_VarDecl ? node->children[node->child_count - 1] : node;

	mark_tree(emitter, value, detail);
	if (!value->is_constant && !token_is_among(node_token(emitter->syntax, value), "= printf"))
		mark_logged(emitter, value, 0);
}

static bool computes_value(const struct syntax_node *node)
{
	if (node->kind != CXCursor_VarDecl)
		return !node->is_constant;
	return node->child_count && !node->children[node->child_count - 1]->is_constant;
}

const struct syntax_node **value_log_statements(const struct code *code, size_t *count,
						struct arena *arena)
{
	const struct syntax_node **statements =
		must(arena_alloc(arena, code->syntax.node_count, sizeof *statements));

	*count = 0;
	for (size_t i = 0; i < code->syntax.node_count; i++) {
		const struct syntax_node *node = code->syntax.nodes[i];

		if (node->kind < CXCursor_FirstStmt && node->parent->kind >= CXCursor_FirstStmt &&
		    node->parent->kind != CXCursor_AsmStmt && computes_value(node))
			statements[(*count)++] = node;
	}
	return statements;
}

/* The start of a call that logs a node's value and returns it. */
static const char *logging_call(struct log_emitter *emitter, const struct syntax_node *node,
				bool is_stored)
{
	struct instrumenter *instrumenter = &emitter->instrumenter;
	const char *type = node_type_name(node, instrumenter->arena);
	FILE *out = instrumenter->definitions.out;

	if (instrumenter_must_define(instrumenter, type)) {
		/* Intel's compiler for AVX-512 passes a float3 wrongly unless it is inlined. */
		fputs(node->lanes == 3 ? "" : NOINLINE, out);
		fprintf(out, "%1$s cld_%1$s(cld_state *s, uint tag, bool stored, %1$s all) {\n",
			type);
		for (unsigned lane = 0; lane < node->lanes; lane++)
			fprintf(out, "  { %s v = all%s; cld_put(s, tag + %u, stored, %s); }\n",
				node->leaf->name,
				instrumenter_lane(instrumenter, lane, node->lanes), lane,
				bits_of(node));
		fputs("  return all;\n}\n", out);
	}
	return arena_printf(instrumenter->arena, " cld_%s(cld_s, %zu, %d, (", type,
			    node->number << LANE_BITS, is_stored);
}

static void emit_tree(struct log_emitter *emitter, const struct syntax_node *node)
{
	struct splices *splices = &emitter->instrumenter.splices;
	unsigned marks = emitter->marks[node->number];
	bool is_barrier = node->kind == CXCursor_CallExpr &&
			  name_is_collective(node_token(emitter->syntax, node));

	if (marks & MARK_LOGGED)
		splice_insert(splices, node->begin,
			      logging_call(emitter, node, marks & MARK_STORED));
	if (marks & MARK_READS_FIRST) {
		const struct syntax_node *lvalue = node_unwrapped(node->children[0]);

		splice_insert(splices, node->begin,
			      arena_printf(splices->arena, "%s%s)), ",
					   logging_call(emitter, lvalue, false),
					   node_text(emitter->syntax, lvalue, splices->arena)));
	}
	if (is_barrier)
		splice_insert(splices, node->begin, "(cld_barrier(cld_s), ");
	for (size_t i = 0; i < node->child_count; i++)
		emit_tree(emitter, node->children[i]);
	if (is_barrier)
		splice_insert(splices, node->end, ")");
	if (marks & MARK_LOGGED)
		splice_insert(splices, node->end, "))");
}

/* The focus may be a node of the other side, whose tree is the same but has other offsets. */
static bool has_focus(const struct syntax *syntax, const struct syntax_node *statement,
		      const struct syntax_node *focus)
{
	if (!focus || focus->number >= syntax->node_count)
		return false;
	focus = syntax->nodes[focus->number];
	return focus->begin >= statement->begin && focus->end <= statement->end;
}

struct bytes value_log_source(const struct code *code, const struct value_log_plan *plan,
			      struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct log_emitter emitter = {
		.syntax = syntax,
		.marks = must(arena_alloc(arena, syntax->node_count, sizeof *emitter.marks)),
	};
	size_t count;
	const struct syntax_node **statements = value_log_statements(code, &count, arena);

	for (size_t i = 0; i < MIN(count, plan->limit); i++)
		mark_statement(&emitter, statements[i],
			       has_focus(syntax, statements[i], plan->focus) ? LOG_OPERATIONS
									     : plan->detail);
	instrumenter_begin(&emitter.instrumenter, code, runtime, arena);
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].body)
			emit_tree(&emitter, syntax->functions[i].body);
	return instrumenter_end(&emitter.instrumenter);
}
