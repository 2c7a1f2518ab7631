#include "analysis/instrument/checked/checked.h"

#include "analysis/instrument/checked/checker.h"
#include "lib/clc/types/value.h"

/* With more checks than this, the device's compiler would take minutes. */
#define MAX_CHECKS 30000

/* Whether a child is computed when the kernel runs, and may be replaced by a call. */
static bool is_evaluated(const struct flow *flow, const struct syntax_node *child)
{
	const struct syntax_node *node = child->parent;

	switch (node->kind) {
	case CXCursor_UnaryExpr:
	case CXCursor_AsmStmt:
		return false;
	case CXCursor_VarDecl:
		return child == node_initialiser(node) && !node->is_static;
	case CXCursor_CaseStmt:
	case CXCursor_CStyleCastExpr:
	case CXCursor_CompoundLiteralExpr:
		/* The other children are labels, or the operands of __typeof__. */
		return child == node->children[node->child_count - 1];
	default:
		return !child->is_constant || !token_begins_with(flow_builtin(flow, node), "__");
	}
}

/* Children come first, so that a node's own check goes around theirs. */
static void check_tree(struct checker *checker, const struct syntax_node *node)
{
	for (size_t i = 0; i < node->child_count; i++)
		if (is_evaluated(&checker->flow, node->children[i]))
			check_tree(checker, node->children[i]);
	if (node->kind >= CXCursor_FirstStmt)
		return;
	check_accesses(checker, node);
	check_images(checker, node);
	check_arithmetic(checker, node);
}

static const char *why_not_checkable(const struct code *code)
{
	if (code->syntax.error)
		return "libclang does not understand all of the kernel";
	if (code->syntax.kernel->parameter_count != code->launch->command.argument_count)
		return "the kernel's parameters do not match the launch's arguments";
	return NULL;
}

const struct checked_build *checked_build_make(const struct code *code, const char **reason,
					       struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;

	*reason = why_not_checkable(code);
	if (*reason)
		return NULL;

	struct checker *checker = must(arena_alloc(arena, 1, sizeof *checker));
	checker->arena = arena;
	checker->openings = must(arena_alloc(arena, syntax->node_count, sizeof(char *)));
	checker->closings = must(arena_alloc(arena, syntax->node_count, sizeof(char *)));
	flow_analyse(&checker->flow, code, arena);
	instrumenter_begin(&checker->instrumenter, code, "", arena);
	text_buffer_open(&checker->functions);
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].body)
			check_tree(checker, syntax->functions[i].body);
	check_register_objects(checker);

	struct checked_build build = {code,
				      checker->checks,
				      checker->check_count,
				      checker->unchecked_accesses,
				      checker_finish(checker),
				      checker};
	if (build.check_count > MAX_CHECKS) {
		*reason = "the kernel is too large for a checked build";
		return NULL;
	}
	return must(arena_copy(arena, &build, sizeof build));
}

/* The object of an access: the one that the record names, or else the variable that is indexed. */
static struct checked_object object_of(const struct flow *flow, const struct check *check,
				       uint64_t number)
{
	struct checked_object object = {.argument = -1};

	if (number < flow->object_count)
		return flow->objects[number].description;
	if (check->kind == CHECK_INDEX) {
		const struct syntax_node *array = node_bare(check->node->children[0]);

		object.name = node_text(flow->syntax, array, flow->arena);
		object.space = node_space(array);
		object.size = array->size * MAX(array->array_length, 1);
	} else if (flow_place(flow, check->node).variable) {
		const struct syntax_node *variable = flow_place(flow, check->node).variable;

		object.name = flow_name_at(flow, variable->declaration);
		object.space = node_space(variable);
	}
	return object;
}

static void describe_access(struct violation *violation, const struct flow *flow,
			    const struct check_record *record)
{
	const struct check *check = violation->check;
	const struct type *type = type_scalar(TYPE_SIGNED, 8);

	violation->object = object_of(flow, check, record->operands[3]);
	violation->offset = (int64_t)record->operands[0];
	violation->size = record->operands[1];
	violation->lowest_offset = record->lowest_offset;
	violation->highest_offset = record->highest_offset;
	if (check->kind != CHECK_ALIGNMENT) {
		violation->object.size = record->operands[2];
		return;
	}
	for (size_t i = 0; i < COUNT_OF(violation->operands); i++)
		violation->operands[violation->operand_count++] =
			(struct typed_number){type, record->operands[i]};
}

static struct violation read_violation(const struct checked_build *build, const struct check *check,
				       const struct check_record *record, struct arena *arena)
{
	const struct flow *flow = &build->checker->flow;
	struct token word = node_token(flow->syntax, check->node);
	struct violation violation = {
		.check = check,
		.location = code_node_location(build->code, check->node, arena),
		.name = must(arena_copy(arena, word.text, word.length)),
		.expression = node_text(flow->syntax, check->node, arena),
		.count = MIN(record->count, MAX_VIOLATION_COUNT),
		.work_item = {record->work_item[0], record->work_item[1], record->work_item[2]},
		.object.argument = -1,
	};

	for (size_t i = 0; i < COUNT_OF(check->operand_types) && check->operand_types[i]; i++)
		violation.operands[violation.operand_count++] = (struct typed_number){
			check->operand_types[i],
			record->operands[i] & value_mask(check->operand_types[i])};
	if (check->kind == CHECK_BOUNDS ||
	    (check->kind >= CHECK_ALIGNMENT && check->kind <= CHECK_WRITE_ONLY))
		describe_access(&violation, flow, record);
	else if (check->kind == CHECK_INDEX || check->object >= 0)
		violation.object = object_of(flow, check, (uint64_t)check->object);
	return violation;
}

static int by_first_failure(const void *first, const void *second, void *context)
{
	const struct check_record *records = context;
	const struct violation *a = first, *b = second;

	return records[a->check->number].order < records[b->check->number].order ? -1 : 1;
}

static struct bytes new_buffer(const struct checked_build *build,
			       const struct checked_settings *settings, struct arena *arena)
{
	const enum check_mode *modes = settings->modes;
	const struct flow *flow = &build->checker->flow;
	size_t size =
		sizeof(struct checked_header) + build->check_count * sizeof(struct check_record);
	struct checked_header *header = must(arena_alloc(arena, 1, size));
	struct check_record *records = (struct check_record *)(header + 1);

	for (size_t i = 0; i < flow->object_count; i++) {
		const struct checked_object *object = &flow->objects[i].description;

		header->sizes[i] = settings->arguments && object->size
					   ? settings->arguments[object->argument].size
					   : object->size;
	}
	for (size_t i = 0; i < build->check_count; i++)
		records[i] = (struct check_record){modes ? modes[i] : MODE_OBSERVE,
						   .lowest_offset = INT32_MAX,
						   .highest_offset = INT32_MIN};
	return (struct bytes){header, size};
}

struct checked_run checked_build_run(const struct checked_build *build,
				     const struct checked_settings *settings, struct arena *arena)
{
	struct instrumented_kernel kernel = {
		build->text, new_buffer(build, settings, arena), .inputs = settings->inputs,
		.arguments = settings->arguments, .limit_ns = settings->limit_ns};
	struct checked_run run = {.execution = code_execute(build->code, &kernel, arena)};
	struct violation *violations = NULL;

	if (run.execution.reason)
		return run;

	const struct checked_header *header = code_buffer(build->code, &run.execution);
	const struct check_record *records = (const struct check_record *)(header + 1);
	for (size_t i = 0; i < build->check_count; i++)
		if (records[i].count)
			*APPEND(arena, violations, run.violation_count) =
				read_violation(build, &build->checks[i], &records[i], arena);
	if (violations)
		qsort_r(violations, run.violation_count, sizeof *violations, by_first_failure,
			(void *)records);
	run.violations = violations;
	return run;
}
