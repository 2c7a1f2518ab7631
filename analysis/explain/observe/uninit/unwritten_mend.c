/*
 * Finds out why a launch leaves elements out, by changing one thing at a time until it stores them:
 * the step or the limit of a loop, then the range, then a condition. A change counts only if all
 * other results stay as they are, and nothing is written outside a buffer.
 */
#include <math.h>

#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/uninit/unwritten.h"
#include "analysis/instrument/code.h"
#include "lib/clc/source/formula.h"
#include "lib/clc/source/splice.h"

/* Each edit of the source costs a build. */
#define MAX_EDITS 10
#define PATTERN 0x4b
#define OTHER_PATTERN 0xa6

struct mender {
	const struct unwritten_bytes *bytes;
	struct unwritten_part *part;
	/* The unchanged launch, with PATTERN in the marked bytes. */
	struct execution plain;
	const struct code *code;
	/* The argument's name, or "". */
	const char *name;
	unsigned edits;
	struct arena *arena;
};

static bool strays(const struct mender *mender, const struct execution *result)
{
	for (size_t i = 0; i < mender->bytes->analysis->launch->command.access_count; i++)
		if (result->stray_writes[i].bytes)
			return true;
	return false;
}

/*
 * A byte that is stored has the same value whatever was there before. But with a condition
 * overridden, many work-items may race to store it, so it need only lose the patterns.
 */
static bool is_stored(enum store_mend mend, uint8_t first, uint8_t second)
{
	if (mend == STORE_MEND_CONDITION)
		return first != PATTERN || second != OTHER_PATTERN;
	return first == second;
}

static bool fills_marked(const struct mender *mender, enum store_mend mend,
			 const struct variation *variation)
{
	SCOPED_ARENA(arena);
	const struct unwritten_bytes *bytes = mender->bytes;
	struct execution first = unwritten_execute(bytes, variation, PATTERN, &arena);

	if (!first.outputs || strays(mender, &first))
		return false;

	struct execution second = unwritten_execute(bytes, variation, OTHER_PATTERN, &arena);
	if (!second.outputs)
		return false;

	const uint8_t *plain = mender->plain.outputs[bytes->access].data,
		      *a = first.outputs[bytes->access].data,
		      *b = second.outputs[bytes->access].data;
	for (uint64_t at = 0; at < first.outputs[bytes->access].content.size; at++)
		if (bytes->marks[at] ? !is_stored(mend, a[at], b[at]) : a[at] != plain[at])
			return false;
	return true;
}

/* The launch may leave out parts of other arguments too, for which nothing is wanted. */
static enum agreement agreement_with_wanted(const struct mender *mender,
					    const struct variation *variation)
{
	SCOPED_ARENA(arena);
	const struct unwritten_bytes *bytes = mender->bytes;
	const struct launch_analysis *analysis = bytes->analysis;
	struct execution result = analysis_execute(analysis, bytes->setup, variation, &arena);

	if (!result.outputs || strays(mender, &result))
		return AGREEMENT_NONE;

	struct byte_source *outputs = must(arena_copy(
		&arena, bytes->wanted, analysis->launch->command.access_count * sizeof *outputs));
	outputs[bytes->access] = result.outputs[bytes->access];
	return analysis_agreement(analysis, bytes->wanted, outputs);
}

static bool try_mend(struct mender *mender, enum store_mend mend, struct variation variation)
{
	const struct unwritten_bytes *bytes = mender->bytes;
	const struct launch_analysis *analysis = bytes->analysis;
	struct unwritten_part *part = mender->part;
	enum agreement agreement = AGREEMENT_NONE;

	variation.guard = GUARD_ZONE;
	variation.guard_patterns = must(arena_alloc(
		mender->arena, analysis->launch->command.access_count, sizeof(uint32_t)));
	variation.limit_ns = time_limit_after(mender->plain.duration_ns);
	if (bytes->wanted && mend != STORE_MEND_CONDITION)
		agreement = agreement_with_wanted(mender, &variation);
	else if (fills_marked(mender, mend, &variation))
		agreement = AGREEMENT_EXACT;
	if (agreement == AGREEMENT_NONE)
		return false;
	part->mend = mend;
	if (mend == STORE_MEND_CONDITION)
		return true;
	part->remedy = (struct remedy){.is_verified = true,
				       .agreement = bytes->wanted ? agreement : AGREEMENT_NONE};
	if (variation.texts.count)
		part->remedy.patch = source_patch(analysis, NULL, variation.texts);
	return true;
}

static bool try_range(struct mender *mender, struct launch range)
{
	const struct launch_analysis *analysis = mender->bytes->analysis;
	const struct launch *recorded = &analysis->launch->command.launch;
	struct unwritten_part *part = mender->part;
	bool is_ragged = false;

	for (size_t d = 0; d < range.dimensions; d++)
		is_ragged |= range.local[d] && range.global[d] % range.local[d];
	if (is_ragged)
		memset(range.local, 0, sizeof range.local);
	if ((is_ragged && kernel_may_use(analysis, USES_GROUPS)) ||
	    !try_mend(mender, STORE_MEND_RANGE, (struct variation){.range = &range}))
		return false;
	part->before = ndrange_text(recorded->global, range.dimensions, analysis->result_arena);
	part->after = ndrange_text(range.global, range.dimensions, analysis->result_arena);
	part->is_ragged = is_ragged;
	return true;
}

static bool try_size(struct mender *mender, size_t dimension, uint64_t size)
{
	struct launch range = mender->bytes->analysis->launch->command.launch;
	bool is_larger = size > range.global[dimension];

	range.global[dimension] = size;
	return is_larger && try_range(mender, range);
}

/* For a range that was rounded down along every dimension. */
static bool try_one_more_group(struct mender *mender)
{
	struct launch range = mender->bytes->analysis->launch->command.launch;

	for (size_t d = 0; d < range.dimensions; d++)
		range.global[d] += range.local[d];
	return range.local[0] && try_range(mender, range);
}

/* The sizes to try are in proportion to the elements that are stored and those that are not. */
static bool try_ranges(struct mender *mender)
{
	const struct launch *range = &mender->bytes->analysis->launch->command.launch;
	const struct unwritten_part *part = mender->part;
	uint64_t reach = part->last + 1;

	for (size_t d = 0; d < range->dimensions && reach > part->count; d++) {
		uint64_t size = range->global[d], group = MAX(range->local[d], 1);
		uint64_t exact = (uint64_t)ceil((double)size * (double)reach /
						(double)(reach - part->count));
		uint64_t rounded = (exact + group - 1) / group * group;

		if (try_size(mender, d, rounded) ||
		    (exact != rounded && try_size(mender, d, exact)) ||
		    try_size(mender, d, 2 * size))
			return true;
	}
	return try_one_more_group(mender);
}

static bool mentions(const struct mender *mender, const struct syntax_node *node, const char *words)
{
	struct scanner scanner = syntax_scan(code_syntax(mender->code), node->begin, node->end);

	for (struct token token; (token = scan_nonblank(&scanner)).kind;)
		if (token_is_among(token, words))
			return true;
	return false;
}

/* Whether a statement may hold the store, or jump over it. */
static bool may_skip_store(const struct mender *mender, const struct syntax_node *node)
{
	SCOPED_ARENA(arena);
	uint64_t line = mender->part->location.line;

	return mentions(mender, node, mender->name) ||
	       mentions(mender, node, "return continue break") ||
	       (code_location(mender->code, node->begin, &arena).line <= line &&
		line <= code_location(mender->code, node->end - 1, &arena).line);
}

/* Puts `opening` and `closing` around a node; or with a NULL `closing`, `opening` in its place. */
static bool try_edit(struct mender *mender, enum store_mend mend, const struct syntax_node *node,
		     const char *opening, const char *closing)
{
	const struct launch_analysis *analysis = mender->bytes->analysis;
	const char *before = node_text(code_syntax(mender->code), node, mender->arena);
	struct splices splices = {.arena = mender->arena};
	struct unwritten_part *part = mender->part;

	if (closing) {
		splice_insert(&splices, node->begin, opening);
		splice_insert(&splices, node->end, closing);
	} else {
		splice_replace(&splices, node->begin, node->end, opening);
	}
	if (mender->edits++ >= MAX_EDITS ||
	    !try_mend(mender, mend,
		      (struct variation){.dropped_flags = "-Werror",
					 .texts = code_apply_splices(mender->code, &splices,
								     analysis->result_arena)}))
		return false;
	part->location = code_location(mender->code, node->begin, analysis->result_arena);
	part->before = analysis_printf(analysis, "%s", before);
	part->after = closing ? analysis_printf(analysis, "%s%s%s", opening, before, closing)
			      : analysis_printf(analysis, "%s", opening);
	return true;
}

/* The work-items of a group, or of the whole range, share out the turns of a strided loop. */
static bool try_strides(struct mender *mender, const struct syntax_node *loop)
{
	static const char *const sizes[] = {"get_local_size", "get_global_size", "get_num_groups"};
	const struct launch *range = &mender->bytes->analysis->launch->command.launch;

	if (loop->kind != CXCursor_ForStmt || loop->child_count < 2)
		return false;

	const struct syntax_node *step = loop->children[loop->child_count - 2];
	if (step->kind != CXCursor_CompoundAssignOperator || step->child_count != 2)
		return false;

	const char *present =
		node_text(code_syntax(mender->code), step->children[1], mender->arena);
	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		for (size_t d = 0; d < range->dimensions; d++) {
			const char *size =
				must(arena_printf(mender->arena, "%s(%zu)", sizes[i], d));

			if (strcmp(size, present) != 0 &&
			    try_edit(mender, STORE_MEND_STRIDE, step->children[1], size, NULL))
				return true;
		}
	return false;
}

static const struct syntax_node *condition_of(const struct syntax_node *statement)
{
	/* Of a `for` with fewer parts, the tree does not say which part is missing. */
	if (statement->kind == CXCursor_ForStmt)
		return statement->child_count == 4 ? statement->children[1] : NULL;
	if (statement->kind == CXCursor_IfStmt || statement->kind == CXCursor_WhileStmt)
		return statement->child_count ? statement->children[0] : NULL;
	return NULL;
}

/* Only a limit that is spelled `n - 1` suggests that it is off by one. */
static bool try_limit(struct mender *mender, const struct syntax_node *statement)
{
	const struct syntax *syntax = code_syntax(mender->code);
	const struct syntax_node *test = condition_of(statement);

	if (!test || test->child_count != 2 || !token_is_among(node_token(syntax, test), "< >="))
		return false;

	const struct syntax_node *limit = test->children[1];
	while (node_is_implicit(limit))
		limit = limit->children[0];
	return limit->child_count == 2 && token_is(node_token(syntax, limit), "-") &&
	       strcmp(node_text(syntax, limit->children[1], mender->arena), "1") == 0 &&
	       try_edit(mender, STORE_MEND_LIMIT, limit,
			node_text(syntax, limit->children[0], mender->arena), NULL);
}

static bool try_condition(struct mender *mender, const struct syntax_node *statement)
{
	if (statement->kind != CXCursor_IfStmt || statement->child_count < 2)
		return false;

	const struct syntax_node *test = statement->children[0];
	bool jumps = mentions(mender, statement->children[1], "return continue break");
	return try_edit(mender, STORE_MEND_CONDITION, test, "(", jumps ? ") && 0" : ") || 1");
}

/* Later statements come first, since those are the inner ones. */
static bool try_statements(struct mender *mender,
			   bool (*try_statement)(struct mender *, const struct syntax_node *))
{
	if (!mender->code)
		return false;

	const struct syntax *syntax = code_syntax(mender->code);
	mender->edits = 0;
	for (size_t i = syntax->node_count; i--;) {
		const struct syntax_node *node = syntax->nodes[i];

		if (condition_of(node) && may_skip_store(mender, node) &&
		    try_statement(mender, node))
			return true;
	}
	return false;
}

/* Without Oclgrind, the kernel's last use of the argument is the best guess at its store. */
static struct source_location last_use(const struct mender *mender)
{
	const struct syntax *syntax = code_syntax(mender->code);

	for (size_t i = syntax->node_count; i--;)
		if (syntax->nodes[i]->kind == CXCursor_DeclRefExpr &&
		    mentions(mender, syntax->nodes[i], mender->name))
			return code_location(mender->code, syntax->nodes[i]->begin,
					     mender->bytes->analysis->result_arena);
	return (struct source_location){0};
}

void unwritten_mend(const struct unwritten_bytes *bytes, struct unwritten_part *part)
{
	SCOPED_ARENA(arena);
	const struct launch_analysis *analysis = bytes->analysis;
	struct typed_arg typed_arg = {.name = ""};

	first_argument_in_access(analysis, bytes->access, &typed_arg);

	struct mender mender = {bytes,
				part,
				unwritten_execute(bytes, NULL, PATTERN, &arena),
				source_check_code(analysis),
				typed_arg.name,
				.arena = &arena};
	part->location =
		oclgrind_locate_access(analysis, bytes->access, REPORT_BAD_WRITE, 0, UINT64_MAX);
	if (!part->location.line && mender.code)
		part->location = last_use(&mender);
	if (!mender.plain.outputs || try_statements(&mender, try_strides) ||
	    try_statements(&mender, try_limit) || try_ranges(&mender))
		return;
	try_statements(&mender, try_condition);
}
