/*
 * Tries the changes that fit the shape of a stray access, the most specific first: a count that is
 * too large, spare work-items, an object that is too small, and last a guard or a clamp on the
 * index. A change counts if the checked build then stays inside that object.
 */
#include <inttypes.h>

#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/operations/checked_launch.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/instrument/checked/flow.h"
#include "lib/clc/types/value.h"

/* An index that is further out than this many times the object's size is wrong in itself. */
#define MAX_GROWTH 16
#define NO_ARGUMENT SIZE_MAX

struct bounds_mender {
	const struct launch_analysis *analysis;
	const struct checked_launch *checked;
	const struct code *code;
	const struct stray_access_fact *stray;
	struct bounds_remedy_fact *fact;
	/* The object's bytes. `fact->needed` has those that would hold all accesses, or 0. */
	uint64_t size;
	struct arena *arena;
};

static bool concerns_object(const struct bounds_mender *mender, const struct violation *violation)
{
	const char *name = violation->object.name;

	return check_kind_is_bounds(violation->check->kind) &&
	       strcmp(name ? name : "", mender->stray->name) == 0;
}

static bool stays_inside(const struct bounds_mender *mender, const struct checked_build *build,
			 struct checked_settings settings)
{
	SCOPED_ARENA(arena);

	settings.limit_ns = time_limit_after(mender->checked->run.execution.duration_ns);

	struct checked_run run = checked_build_run(build, &settings, &arena);
	for (size_t i = 0; i < run.violation_count; i++)
		if (concerns_object(mender, &run.violations[i]))
			return false;
	return !run.execution.reason;
}

static bool accept_mend(struct bounds_mender *mender, enum bounds_mend mend, uint64_t before,
			uint64_t after)
{
	mender->fact->fact.answer = ANSWER_YES;
	mender->fact->mend = mend;
	mender->fact->before = before;
	mender->fact->after = after;
	mender->fact->remedy.is_verified = true;
	return true;
}

static bool try_patch(struct bounds_mender *mender, struct splices *splices)
{
	const struct launch_analysis *analysis = mender->analysis;
	const struct code *patched =
		splices->count ? code_spliced(mender->code, splices, mender->arena) : NULL;
	const char *reason;
	const struct checked_build *build =
		patched ? checked_build_make(patched, &reason, mender->arena) : NULL;

	if (!build || !stays_inside(mender, build, (struct checked_settings){0}))
		return false;
	mender->fact->remedy.patch = source_patch(
		analysis, NULL, code_apply_splices(mender->code, splices, analysis->result_arena));
	return true;
}

/* 0 unless the argument is an integer that has a name. */
static uint64_t integer_argument(const struct bounds_mender *mender, size_t index)
{
	const struct argument *argument = &mender->analysis->launch->command.arguments[index];
	const struct parameter_type *parameter = &mender->analysis->signature->parameters[index];
	const struct type *type = parameter->type;

	if (argument->kind != ARG_VALUE || parameter->is_pointer || !*parameter->name || !type ||
	    (type->kind != TYPE_SIGNED && type->kind != TYPE_UNSIGNED) ||
	    argument->value.size != type->size)
		return 0;
	return value_load(type, argument->value.data);
}

/* The first integer argument from `start` on whose value lies from `low` to `high`. */
static size_t find_argument(const struct bounds_mender *mender, size_t start, uint64_t low,
			    uint64_t high)
{
	for (size_t i = start; i < mender->analysis->launch->command.argument_count; i++)
		if (integer_argument(mender, i) >= MAX(low, 1) &&
		    integer_argument(mender, i) <= high)
			return i;
	return NO_ARGUMENT;
}

static struct argument *copy_arguments(const struct bounds_mender *mender)
{
	const struct command *command = &mender->analysis->launch->command;

	return must(arena_copy(mender->arena, command->arguments,
			       command->argument_count * sizeof(struct argument)));
}

/* An argument is a count if the bytes that the launch needs are in proportion to it. */
static bool try_count(struct bounds_mender *mender)
{
	const struct launch_analysis *analysis = mender->analysis;
	uint64_t needed = mender->fact->needed;

	for (size_t i = 0; needed && i < analysis->launch->command.argument_count; i++) {
		uint64_t count = integer_argument(mender, i);

		if (count < 2 || needed % count || mender->size % (needed / count))
			continue;

		uint64_t fitting = mender->size / (needed / count);
		struct argument *arguments = copy_arguments(mender);
		arguments[i].value.data = &fitting;
		if (!stays_inside(mender, mender->checked->build,
				  (struct checked_settings){.arguments = arguments}))
			continue;
		mender->fact->name =
			analysis_printf(analysis, "%s", analysis->signature->parameters[i].name);
		return accept_mend(mender, BOUNDS_MEND_COUNT, count, fitting);
	}
	return false;
}

/* An expression for the size that the range was rounded up from along a dimension, or NULL. */
static const char *unrounded_size(const struct bounds_mender *mender, size_t dimension,
				  size_t *next_argument)
{
	static const char *const extents[] = {"width", "height", "depth"};
	const struct launch *range = &mender->analysis->launch->command.launch;
	const struct stray_access_fact *stray = mender->stray;
	uint64_t end = range->offset[dimension] + range->global[dimension];
	uint64_t step = range->local[dimension] ? range->local[dimension] : end / 2;
	size_t argument = find_argument(mender, *next_argument, end - step + 1, end - 1);

	if (stray->target == STRAY_IMAGE)
		return stray->image_size[dimension] < end
			       ? must(arena_printf(mender->arena, "get_image_%s(%s)",
						   extents[dimension], stray->name))
			       : NULL;
	if (argument != NO_ARGUMENT) {
		*next_argument = argument + 1;
		return mender->analysis->signature->parameters[argument].name;
	}
	if (range->dimensions == 1 && stray->length > end - step && stray->length < end)
		return must(arena_printf(mender->arena, "%" PRIu64, stray->length));
	return NULL;
}

/* The white space before the kernel's first statement. */
static const char *indentation_of_body(const struct bounds_mender *mender, size_t start)
{
	const char *text = (const char *)mender->code->syntax.text.data + start;
	size_t length = strspn(text, " \t\r\n");
	const char *line = memrchr(text, '\n', length);

	return line ? must(arena_copy(mender->arena, line, (size_t)(text + length - line))) : " ";
}

static bool try_range_guard(struct bounds_mender *mender)
{
	const struct launch *range = &mender->analysis->launch->command.launch;
	size_t start = mender->code->syntax.kernel->body_begin + 1, next_argument = 0;
	struct splices splices = {.arena = mender->arena};
	const char *test = "";

	/* A work-item that returns would miss what its group does together. */
	if (mender->stray->argument < 0 ||
	    kernel_may_use(mender->analysis, USES_BARRIERS | USES_GROUP_REDUCTIONS |
						     USES_GROUP_SCANS | USES_SUB_GROUPS |
						     USES_ASYNC_COPIES))
		return false;
	for (size_t d = 0; d < range->dimensions; d++) {
		const char *size = unrounded_size(mender, d, &next_argument);

		if (size)
			test = must(arena_printf(mender->arena, "%s%sget_global_id(%zu) >= %s",
						 test, *test ? " || " : "", d, size));
	}
	if (!*test)
		return false;
	splice_insert(&splices, start,
		      must(arena_printf(mender->arena, "%sif (%s) return;",
					indentation_of_body(mender, start), test)));
	return try_patch(mender, &splices) && accept_mend(mender, BOUNDS_MEND_RANGE, 0, 0);
}

static bool try_size(struct bounds_mender *mender)
{
	const struct command *command = &mender->analysis->launch->command;
	struct argument *arguments = copy_arguments(mender),
			*own = &arguments[mender->stray->argument];
	struct bytes *inputs =
		must(arena_alloc(mender->arena, command->access_count, sizeof *inputs));
	uint64_t needed = mender->fact->needed;

	own->size = needed;
	if (own->memory) {
		struct bytes recorded = mender->analysis->launch->inputs[own->access];
		uint64_t size = MAX(recorded.size, own->offset + needed);

		inputs[own->access] =
			(struct bytes){memcpy(must(arena_alloc(mender->arena, size, 1)),
					      recorded.data, recorded.size),
				       size};
	}
	return stays_inside(mender, mender->checked->build,
			    (struct checked_settings){.inputs = inputs, .arguments = arguments}) &&
	       accept_mend(mender, BOUNDS_MEND_SIZE, mender->size, needed);
}

/* The subscript that an access goes through, as `a[i]` in `a[i].x`; or NULL. */
static const struct syntax_node *subscript_of(const struct syntax_node *node)
{
	while (node->child_count &&
	       (node->kind == CXCursor_MemberRefExpr || node_picks_lanes(node)))
		node = node_bare(node->children[0]);
	return node->kind == CXCursor_ArraySubscriptExpr && node->child_count == 2 ? node : NULL;
}

static bool try_length(struct bounds_mender *mender)
{
	const struct stray_access_fact *stray = mender->stray;
	const struct syntax *syntax = &mender->code->syntax;
	const struct syntax_node *subscript =
		subscript_of(mender->checked->build->checks[stray->check].node);
	size_t declaration = subscript ? node_bare(subscript->children[0])->declaration : 0;
	struct scanner scanner = syntax_scan(syntax, declaration, syntax->text.size);
	uint64_t length = (mender->fact->needed + stray->element_size - 1) / stray->element_size;
	struct splices splices = {.arena = mender->arena};
	struct token token;

	scan_nonblank(&scanner);
	if (!declaration || !token_is(scan_nonblank(&scanner), "["))
		return false;
	do
		token = scan_nonblank(&scanner);
	while (token.kind && !token_is(token, "]"));
	if (!token.kind)
		return false;
	splice_insert(&splices, syntax_offset(syntax, token.text),
		      must(arena_printf(mender->arena, " + %" PRIu64, length - stray->length)));
	return try_patch(mender, &splices) &&
	       accept_mend(mender, BOUNDS_MEND_LENGTH, stray->length, length);
}

static bool is_in_kernel(const struct bounds_mender *mender, const struct syntax_node *node)
{
	const struct syntax_function *kernel = mender->code->syntax.kernel;

	return node->begin >= kernel->begin && node->end <= kernel->end;
}

/* The statement that consists of the access and its assignment alone, or NULL. */
static const struct syntax_node *store_statement(const struct syntax_node *access)
{
	const struct syntax_node *store = node_user(access), *parent = store->parent;

	if (!parent || parent->kind < CXCursor_FirstStmt || parent->kind == CXCursor_DeclStmt ||
	    parent->kind == CXCursor_ReturnStmt)
		return NULL;
	/* A new `if` would take over an `else`, and a loop's head has no room for one. */
	if (parent->kind == CXCursor_CompoundStmt ||
	    (store == parent->children[parent->child_count - 1] && parent->kind != CXCursor_DoStmt))
		return store;
	return NULL;
}

static void confine_index(const struct bounds_mender *mender, const struct violation *violation,
			  struct splices *splices)
{
	const struct syntax *syntax = &mender->code->syntax;
	const struct syntax_node *subscript = subscript_of(violation->check->node);
	uint64_t length = mender->stray->length;

	if (!subscript || !length)
		return;

	const struct syntax_node *index = subscript->children[1];
	const struct syntax_node *statement = store_statement(violation->check->node);
	size_t argument = is_in_kernel(mender, index) && mender->stray->argument >= 0
				  ? find_argument(mender, 0, length, length)
				  : NO_ARGUMENT;
	const char *limit = argument == NO_ARGUMENT
				    ? must(arena_printf(mender->arena, "%" PRIu64, length))
				    : mender->analysis->signature->parameters[argument].name;
	if (!violation->check->writes) {
		splice_insert(splices, index->begin, "clamp((int)(");
		splice_insert(
			splices, index->end,
			must(argument == NO_ARGUMENT
				     ? arena_printf(mender->arena, "), 0, %" PRIu64 ")", length - 1)
				     : arena_printf(mender->arena, "), 0, (int)%s - 1)", limit)));
	} else if (statement && node_is_pure(syntax, index)) {
		splice_insert(splices, statement->begin,
			      must(arena_printf(mender->arena, "if ((size_t)(%s) < %s) ",
						node_text(syntax, index, mender->arena), limit)));
	}
}

static bool try_index_guards(struct bounds_mender *mender)
{
	const struct checked_run *run = &mender->checked->run;
	struct splices splices = {.arena = mender->arena};

	for (size_t i = 0; i < run->violation_count; i++)
		if (concerns_object(mender, &run->violations[i]))
			confine_index(mender, &run->violations[i], &splices);
	return try_patch(mender, &splices) && accept_mend(mender, BOUNDS_MEND_INDEX, 0, 0);
}

/* Sets the object's size, and the size that it needs unless no size would do. */
static void measure_object(struct bounds_mender *mender)
{
	const struct checked_run *run = &mender->checked->run;
	uint64_t needed = 0, element = mender->stray->element_size;

	for (size_t i = 0; i < run->violation_count; i++) {
		const struct violation *violation = &run->violations[i];

		if (!concerns_object(mender, violation))
			continue;
		if (violation->check->kind != CHECK_BOUNDS || violation->lowest_offset < 0)
			return;
		mender->size = violation->object.size;
		needed = MAX(needed, (uint64_t)violation->highest_offset + violation->size);
	}
	if (element && needed > mender->size && needed <= MAX_GROWTH * mender->size)
		mender->fact->needed = (needed + element - 1) / element * element;
}

/*
 * More room helps where the kernel stores, or where much is missing. A read just past the end would
 * only get a value that nothing has written.
 */
static bool is_too_small(const struct bounds_mender *mender)
{
	uint64_t needed = mender->fact->needed;

	return needed && (mender->stray->writes || needed >= mender->size + mender->size / 2);
}

void observe_bounds_remedy(const struct launch_analysis *analysis, struct bounds_remedy_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct stray_access_fact *stray =
		known_stray_access(analysis->facts, analysis->pair, 0);

	if (!IS_YES(stray))
		return;

	const struct checked_launch *checked = analysis_checked_launch(analysis);
	struct bounds_mender mender = {analysis, checked, checked->build->code,
				       stray,	 fact,	  .arena = &arena};
	fact->fact.answer = ANSWER_NO;
	measure_object(&mender);
	if ((stray->target == STRAY_BUFFER && try_count(&mender)) || try_range_guard(&mender))
		return;
	if (is_too_small(&mender) && stray->argument >= 0 && try_size(&mender))
		return;
	/* A private array that overflows is more often a list that should have dropped an entry. */
	if (is_too_small(&mender) && stray->argument < 0 && strcmp(stray->space, "local") == 0 &&
	    try_length(&mender))
		return;
	try_index_guards(&mender);
}
