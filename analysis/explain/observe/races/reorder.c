/* Compares the usual order with the reversed orders of id_remap.h, all from one build. */
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/observe/builds/matching.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/relaxing_flags.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/instrument/patcher.h"

#define UNEVEN_GROUPS "its work-groups are not all of one size"

static int compare_numbers(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	if (a < b)
		return -1;
	return a > b ? 1 : 0;
}

/* Floats by their value, unless they are not finite; anything else as unsigned words. */
static double number_at(const uint8_t *bytes, size_t size, bool is_float)
{
	union {
		uint32_t word;
		float single;
		double wide;
	} number = {0};

	memcpy(&number, bytes, size);
	if (!is_float)
		return number.word;

	double value = size == sizeof number.single ? number.single : number.wide;
	return isfinite(value) ? value : 0;
}

/* Whether two results hold the same values in the differing argument, in whatever places. */
static bool have_same_values(const struct difference *difference, const struct byte_source *a,
			     const struct byte_source *b)
{
	SCOPED_ARENA(arena);
	const struct type *leaf = difference->comparison.worst.leaf;
	bool is_float = leaf->kind == TYPE_FLOAT && leaf->size >= sizeof(float);
	size_t size = is_float ? leaf->size : MIN(leaf->size, sizeof(uint32_t));
	size_t access = difference->typed_arg.access,
	       count = MIN(a[access].content.size, b[access].content.size) / size;
	const uint8_t *bytes[] = {a[access].data, b[access].data};
	double *sorted[COUNT_OF(bytes)], allowed = 0;

	for (size_t side = 0; side < COUNT_OF(bytes); side++) {
		sorted[side] = must(arena_alloc(&arena, count, sizeof(double)));
		for (size_t i = 0; i < count; i++)
			sorted[side][i] = number_at(bytes[side] + i * size, size, is_float);
		qsort(sorted[side], count, sizeof(double), compare_numbers);
	}
	if (is_float && count)
		allowed = SEVERITY_SUBSTANTIAL * fmax(-sorted[0][0], sorted[0][count - 1]);
	for (size_t i = 0; i < count; i++)
		if (fabs(sorted[0][i] - sorted[1][i]) > allowed)
			return false;
	return true;
}

/* If another order at most moves a buffer's values, it cannot explain sides with other values. */
static bool misses_difference(const struct launch_analysis *analysis,
			      const struct byte_source *usual, const struct byte_source *reordered)
{
	const struct difference *difference = analysis->difference;
	const struct byte_source *reference = analysis->sides[REFERENCE].outputs,
				 *other = analysis->sides[OTHER].outputs;

	if (!difference_is_beyond_rounding(difference) || !difference->comparison.worst.leaf ||
	    !reference || !other || !reference[difference->typed_arg.access].data ||
	    analysis_has_expected_file(analysis))
		return false;
	return have_same_values(difference, usual, reordered) &&
	       !have_same_values(difference, reference, other);
}

void observe_device_order(const struct launch_analysis *analysis, struct device_order_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct launch *range = &analysis->launch->command.launch;
	enum remap_order strongest = id_remap_strongest_order(analysis, range);
	struct variation base = {.dropped_flags =
					 relaxing_text(analysis, &analysis->check_side.setup)};
	const struct byte_source *usual = NULL;

	if (ndrange_items(range->global, range->dimensions) == 1) {
		fact->fact.answer = ANSWER_NO;
		return;
	}
	if (!strongest) {
		fact->fact.reason = UNEVEN_GROUPS;
		return;
	}
	if (fact->fact.question.variant == ORDER_UNOPTIMISED)
		base.added_flags = OPT_DISABLE;
	for (enum remap_order at = REMAP_USUAL; at <= strongest && !fact->fact.effect; at++) {
		struct variation variation = base;

		id_remap_apply(&variation, at, range, range, NULL, &arena);

		struct execution result =
			analysis_execute(analysis, &analysis->check_side.setup, &variation, &arena);
		if (result.reason) {
			fact->fact.reason = analysis_printf(analysis, "%s", result.reason);
			return;
		}
		if (!usual)
			usual = result.outputs;
		else
			fact->fact.effect = analysis_difference(analysis, usual, result.outputs);
		if (fact->fact.effect)
			fact->misses_difference =
				misses_difference(analysis, usual, result.outputs);
		/* Work-groups that wait for earlier ones would hang when those run last. */
		base.limit_ns = time_limit_after(result.duration_ns);
	}
	fact->fact.answer = yes_or_no(fact->fact.effect);
}

static bool have_same_bytes(const struct launch_analysis *analysis, const struct byte_source *a,
			    const struct byte_source *b)
{
	for (size_t i = 0; i < analysis->launch->command.access_count; i++) {
		const uint8_t *left = a[i].data, *right = b[i].data;
		uint64_t in_left[UINT8_MAX + 1] = {0}, in_right[UINT8_MAX + 1] = {0};

		for (uint64_t at = 0; at < MIN(a[i].content.size, b[i].content.size); at++) {
			in_left[left[at]]++;
			in_right[right[at]]++;
		}
		if (memcmp(in_left, in_right, sizeof in_left) != 0)
			return false;
	}
	return true;
}

/* Whether the read is on the line of an `if` whose only statement is on the line of the store. */
static bool read_only_guards_store(const struct code *code, const struct oclgrind_report *race)
{
	for (size_t i = 0; i < code->syntax.node_count; i++) {
		const struct syntax_node *node = code->syntax.nodes[i];

		if (node->kind != CXCursor_IfStmt || node->child_count != 2 ||
		    !node_is_on_line(code, node, &race->entities[0].location))
			continue;

		const struct syntax_node *body = node->children[1];
		if (body->kind == CXCursor_CompoundStmt && body->child_count == 1)
			body = body->children[0];
		if (body->kind < CXCursor_FirstStmt &&
		    node_is_on_line(code, body, &race->entities[1].location))
			return true;
	}
	return false;
}

static bool reads_only_guard_stores(const struct launch_analysis *analysis,
				    const struct oclgrind_run *oclgrind)
{
	const struct code *code = source_check_code(analysis);
	struct oclgrind_result result = oclgrind_result_of(analysis, oclgrind);

	for (size_t i = 0; code && i < result.report_count; i++) {
		const struct oclgrind_report *race = &result.reports[i];

		if (race->kind == REPORT_READ_WRITE_RACE && !read_only_guards_store(code, race))
			return false;
	}
	return code;
}

void observe_simulated_order(const struct launch_analysis *analysis,
			     struct simulated_order_fact *fact)
{
	const struct oclgrind_run *base = oclgrind_run_behind(analysis, &fact->fact);
	enum remap_order strongest = id_remap_strongest_order(analysis, &base->whole);

	if (!strongest) {
		fact->failure = UNEVEN_GROUPS;
		return;
	}

	struct oclgrind_run usual = oclgrind_repeat_unchecked(analysis, *base, NULL, REMAP_USUAL);
	const char *failure = usual.reason;
	for (enum remap_order at = strongest; at > REMAP_USUAL && !failure && !fact->fact.effect;
	     at--) {
		struct oclgrind_run other = oclgrind_repeat_unchecked(analysis, *base, NULL, at);

		failure = other.reason;
		fact->fact.effect = analysis_difference(analysis, usual.outputs, other.outputs);
		fact->only_moves_values = fact->fact.effect &&
					  have_same_bytes(analysis, usual.outputs, other.outputs);
	}
	fact->reads_only_guard_stores =
		fact->only_moves_values && reads_only_guard_stores(analysis, base);
	if (failure)
		fact->failure = analysis_printf(analysis, "%s", failure);
	else
		fact->fact.answer = yes_or_no(fact->fact.effect);
}

/* Whether the node is an atomic addition, subtraction or exchange whose result is used. */
static bool takes_turn(const struct syntax *syntax, const struct syntax_node *node)
{
	static const char *const operations[] = {"_inc", "_dec",  "_add",
						 "_sub", "_xchg", "atomic_exchange"};
	struct token name = peek_nonblank(syntax_scan(syntax, node->begin, node->end));

	if (node->kind != CXCursor_CallExpr || !token_begins_with(name, "atom") ||
	    syntax_function_named(syntax, name))
		return false;
	if (node->parent->kind >= CXCursor_FirstStmt && node->parent->kind != CXCursor_ReturnStmt)
		return false;
	for (size_t i = 0; i < COUNT_OF(operations); i++)
		if (token_contains(name, operations[i]))
			return true;
	return false;
}

static struct source_location first_turn(const struct launch_analysis *analysis)
{
	const struct code *code = source_check_code(analysis);

	for (size_t i = 0; code && i < code->syntax.node_count; i++)
		if (takes_turn(&code->syntax, code->syntax.nodes[i]))
			return code_node_location(code, code->syntax.nodes[i],
						  analysis->result_arena);
	return (struct source_location){0};
}

void observe_permuted_sides(const struct launch_analysis *analysis,
			    struct permuted_sides_fact *fact)
{
	const struct byte_source *reference = analysis->sides[REFERENCE].outputs,
				 *other = analysis->sides[OTHER].outputs;

	if (!reference || !other)
		return;
	if (analysis_agreement(analysis, reference, other) == AGREEMENT_NONE &&
	    results_match(analysis, reference, other))
		fact->fact.location = first_turn(analysis);
	fact->fact.answer = yes_or_no(fact->fact.location.line);
}

/* The atomic operation on the memory that differs; else any, which may hand out places in it. */
void observe_atomic_line(const struct launch_analysis *analysis, struct atomic_line_fact *fact)
{
	size_t count = analysis->launch->command.access_count;
	struct source_location *location = &fact->fact.location;

	for (size_t i = 0; i < count && !location->line; i++)
		*location =
			oclgrind_locate_atomic(analysis, (fact->fact.question.variant + i) % count);
	fact->is_guessed = !location->line;
	/* The operation may be on local memory. */
	if (!location->line)
		*location = source_find_call(analysis, "atom", NULL);
	/* Or in a function that the kernel calls. */
	if (!location->line)
		*location = first_turn(analysis);
	fact->fact.answer = yes_or_no(location->line);
}
