/* Picks the worst access outside an object that the checked build finds, and describes it. */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/operations/checked_launch.h"
#include "analysis/instrument/checked/flow.h"

/* Each further read that is tested by itself costs two executions. */
#define MAX_TESTED_READS 8

static bool gives_observed(const struct launch_analysis *analysis,
			   const struct checked_launch *checked, const struct check *check,
			   enum check_mode mode)
{
	SCOPED_ARENA(arena);
	enum check_mode *modes =
		must(arena_alloc(&arena, checked->build->check_count, sizeof *modes));

	modes[check->number] = mode;
	return analysis_same(analysis, checked->run.execution.outputs,
			     checked_launch_rerun(checked, modes, &arena).execution.outputs);
}

/* "Not measured" if the result varies by itself. */
static enum answer read_matters(const struct launch_analysis *analysis,
				const struct checked_launch *checked, const struct check *check)
{
	if (gives_observed(analysis, checked, check, MODE_POISON) &&
	    gives_observed(analysis, checked, check, MODE_POISON_NAN))
		return ANSWER_NO;
	return gives_observed(analysis, checked, check, MODE_OBSERVE) ? ANSWER_YES
								      : ANSWER_NOT_MEASURED;
}

static int64_t floor_divide(int64_t offset, uint64_t size)
{
	return (offset < 0 ? offset - (int64_t)size + 1 : offset) / (int64_t)size;
}

/* An access may be to a member of an element, or to several elements, as with vload4(). */
static uint64_t element_size_of(const struct launch_analysis *analysis,
				const struct violation *violation)
{
	const struct syntax_node *node = violation->check->node;
	int argument = violation->object.argument;

	if (argument >= 0 && analysis->signature->parameters[argument].type)
		return analysis->signature->parameters[argument].type->size;
	while (node->kind == CXCursor_MemberRefExpr && node->child_count)
		node = node_bare(node->children[0]);
	if (node->kind == CXCursor_ArraySubscriptExpr && node->size)
		return node->size;
	return MAX(violation->size, 1);
}

static int64_t operand_of(const struct violation *violation, size_t index)
{
	return index < violation->operand_count ? (int64_t)violation->operands[index].bits : 0;
}

static void describe_extent(const struct launch_analysis *analysis,
			    const struct violation *violation, struct stray_access_fact *fact)
{
	uint64_t size = element_size_of(analysis, violation);
	int64_t last_byte = (int64_t)violation->size - 1;

	if (fact->argument < 0)
		fact->target = STRAY_ARRAY;
	else if (violation->object.space == SPACE_LOCAL)
		fact->target = STRAY_LOCAL_ARGUMENT;
	fact->object_size = violation->object.size;
	fact->element_size = size;
	fact->length = violation->object.size / size;
	fact->index[0] =
		floor_divide(violation->offset + (violation->offset < 0 ? 0 : last_byte), size);
	fact->lowest = floor_divide(violation->lowest_offset, size);
	fact->highest = floor_divide(violation->highest_offset + last_byte, size);
}

static void describe_pixel(const struct launch_analysis *analysis,
			   const struct violation *violation, struct stray_access_fact *fact)
{
	fact->target = STRAY_IMAGE;
	for (size_t i = 0; i < COUNT_OF(fact->index); i++)
		fact->index[i] = operand_of(violation, i);
	if (fact->argument < 0)
		return;

	uint64_t id = analysis->launch->command.arguments[fact->argument].memory;
	struct image image = runner_memory(analysis->runner, id).image;
	fact->image_size[0] = image.width;
	fact->image_size[1] = image.height;
	fact->image_size[2] = image.depth;
}

static void describe(const struct launch_analysis *analysis, const struct violation *violation,
		     struct stray_access_fact *fact)
{
	static const char *const spaces[] = {[SPACE_UNKNOWN] = "private",
					     [SPACE_PRIVATE] = "private",
					     [SPACE_GLOBAL] = "global",
					     [SPACE_CONSTANT] = "constant",
					     [SPACE_LOCAL] = "local"};
	const struct check *check = violation->check;
	const struct checked_object *object = &violation->object;

	fact->fact.answer = ANSWER_YES;
	fact->fact.location = code_node_location(analysis_checked_launch(analysis)->build->code,
						 check->node, analysis->result_arena);
	fact->check = check->number;
	fact->name = analysis_printf(analysis, "%s", object->name ? object->name : "");
	fact->argument = object->argument;
	fact->space = spaces[object->space];
	fact->writes = check->writes;
	fact->expression = analysis_printf(analysis, "%s", violation->expression);
	fact->count = violation->count;
	fact->dimensions = analysis->launch->command.launch.dimensions;
	memcpy(fact->work_item, violation->work_item, sizeof fact->work_item);
	if (check->kind == CHECK_BOUNDS) {
		describe_extent(analysis, violation, fact);
	} else if (check->kind == CHECK_COORDINATES) {
		describe_pixel(analysis, violation, fact);
	} else {
		fact->target = STRAY_INNER_ARRAY;
		fact->index[0] = fact->lowest = fact->highest = operand_of(violation, 0);
		fact->length = (uint64_t)operand_of(violation, 1);
	}
}

static const struct violation *first_write(const struct checked_run *run)
{
	for (size_t i = 0; i < run->violation_count; i++)
		if (run->violations[i].check->kind == CHECK_BOUNDS &&
		    run->violations[i].check->writes)
			return &run->violations[i];
	return NULL;
}

/* The first stray access that changes the result, or else the first of all; or NULL. */
static const struct violation *first_with_effect(const struct launch_analysis *analysis,
						 const struct checked_launch *checked,
						 enum answer *matters)
{
	const struct violation *found = NULL;
	unsigned tested = 0;

	for (size_t i = 0; i < checked->run.violation_count && *matters != ANSWER_YES; i++) {
		const struct violation *violation = &checked->run.violations[i];

		if (!check_kind_is_bounds(violation->check->kind) || tested++ >= MAX_TESTED_READS)
			continue;

		enum answer answer = read_matters(analysis, checked, violation->check);
		if (!found || answer == ANSWER_YES) {
			found = violation;
			*matters = answer;
		}
	}
	return found;
}

void observe_stray_access(const struct launch_analysis *analysis, struct stray_access_fact *fact)
{
	const struct checked_launch *checked = analysis_checked_launch(analysis);

	fact->name = fact->space = "";
	if (checked->reason)
		return;
	fact->fact.answer = ANSWER_NO;
	fact->is_exhaustive =
		!checked->build->unchecked_accesses && code_is_fully_parsed(checked->build->code);

	const struct violation *worst = first_write(&checked->run);
	if (!worst)
		worst = first_with_effect(analysis, checked, &fact->matters);
	if (worst)
		describe(analysis, worst, fact);
}
