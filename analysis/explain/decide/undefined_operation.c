/*
 * An operation that fails its check is only a suspect. Hashes wrap, bytes are packed by truncation,
 * and select() discards a quotient by zero. So the rule takes the failed checks kind by kind, and
 * asks three things: is the operation a fault on its face, does the result depend on it, and does
 * it account for the difference between the sides? An operation that looks intended is reported
 * only if it does account for the difference.
 */
#include "analysis/explain/decide/decide.h"
#include "analysis/explain/decide/oclgrind.h"
#include "lib/clc/types/value.h"

/* Each costs three executions. Further checks of a kind are assumed to matter if these do. */
#define MAX_TESTED_CHECKS 6
/* The factors of fixed-point arithmetic are mostly smaller. */
#define LEAST_HASH_FACTOR (1U << 24)

/* The failed checks of one kind that either all look intended, or all do not. */
struct suspects {
	const struct checked_operations_fact *operations;
	enum check_kind kind;
	bool is_idiom;
	uint64_t set;
	/* The index of the one to report. */
	size_t first;
};

static uint64_t set_of(size_t index)
{
	return UINT64_C(1) << index;
}

static size_t count_of(const struct checked_operations_fact *operations)
{
	return MIN(operations->failed_count, MAX_FAILED_CHECKS);
}

/* These make the behaviour undefined even if the value is never used. */
static bool is_faulty_access(enum check_kind kind)
{
	return kind >= CHECK_ALIGNMENT && kind <= CHECK_IMAGE_FORMAT;
}

/*
 * An operand with its highest bit set may stand for a negative number, and then wraps to the right
 * result.
 */
static bool wraps_true_value(const struct failed_check *failed)
{
	for (size_t i = 0; i < 2; i++)
		if (!failed->operands[i].leaf ||
		    failed->operands[i].bits & value_sign_bit(failed->operands[i].leaf))
			return false;
	return true;
}

/* A multiply-shift hash takes the top of a wrapped product, whose factor is odd and fills its type.
 */
static bool is_multiply_shift(const struct failed_check *failed)
{
	for (size_t i = 0; i < 2; i++)
		if (failed->operands[i].bits % 2 && failed->operands[i].bits >= LEAST_HASH_FACTOR)
			return failed->uses & USE_SHIFTED_DOWN;
	return false;
}

/* Whether a narrowed value is a negative number that keeps all its bits, such as a marker of -1. */
static bool keeps_negative_number(const struct failed_check *failed)
{
	struct typed_number operand = failed->operands[0];

	return operand.leaf &&
	       (~operand.bits & value_mask(operand.leaf)) < value_sign_bit(failed->result_type);
}

/* Whether the operation is wrong without a reference to hold the result against. */
static bool is_fault_on_its_face(const struct failed_check *failed)
{
	const struct type *type = failed->result_type;

	if (failed_check_is_idiom(failed))
		return false;
	if (failed->kind == CHECK_WRAP)
		return failed->uses & USE_HIGH_BITS && wraps_true_value(failed) &&
		       !is_multiply_shift(failed);
	/* Bytes, checksums and counters are often meant to wrap, and indices are not. */
	if (failed->kind == CHECK_NARROWING)
		return type && type->size > 1 && !keeps_negative_number(failed) &&
		       (type->kind == TYPE_SIGNED || failed->uses & USE_INDEX);
	return failed->kind != CHECK_OVERFLOW || (type && type->size > 1);
}

/* A stray access is suppressed in the checked build, which hides the effect of its index. */
static bool may_cause_stray(const struct failed_check *failed)
{
	return failed->precedes_stray && failed->uses & USE_INDEX && failed->kind != CHECK_WRAP &&
	       is_fault_on_its_face(failed);
}

/* Keeps the suspects on which the result depends. One that cannot be tested becomes a doubt. */
static void keep_effective(struct decision *decision, struct suspects *suspects)
{
	uint64_t kept = 0;
	size_t tested = 0;

	for (size_t i = 0; i < count_of(suspects->operations); i++) {
		const struct failed_check *failed = &suspects->operations->failed[i];

		if (!(suspects->set & set_of(i)))
			continue;
		if (++tested > MAX_TESTED_CHECKS && kept) {
			kept |= set_of(i);
			continue;
		}

		const struct operation_effect_fact *effect =
			ask_operation_effect(decision, set_of(i));
		/* Saturating changes even the low bits, which a wrap gets right. */
		if ((failed->kind == CHECK_WRAP ? effect->poison_matters : IS_YES(effect)) ||
		    may_cause_stray(failed))
			kept |= set_of(i);
		else if (effect->fact.answer == ANSWER_NOT_MEASURED && is_fault_on_its_face(failed))
			add_doubt(decision, &suspects->operations->fact);
	}
	if (kept || !is_faulty_access(suspects->kind))
		suspects->set = kept;
}

/* Whether nine in ten of the differing elements depend on the operations. */
static bool covers_difference(const struct operation_effect_fact *effect)
{
	return effect->differing && 10 * effect->differing_and_responding >= 9 * effect->differing;
}

/* Whether the operations pick out the differing elements, and leave a good part of the rest. */
static bool matches_difference(const struct operation_effect_fact *effect)
{
	return covers_difference(effect) && effect->responding <= 2 * effect->differing &&
	       10 * effect->responding <= 9 * effect->elements;
}

/* How well the suspects account for the difference; GRADES if they do not. */
static enum grade grade_for_difference(const struct decision *decision,
				       const struct suspects *suspects,
				       const struct operation_effect_fact *effect,
				       const struct operation_repair_fact *repair)
{
	bool is_expected = decision->sides->is_expected_file;

	if (IS_YES(repair) || (is_expected && effect->mending_gives[REFERENCE]))
		return GRADE_PROVEN;
	if (suspects->is_idiom)
		return is_expected && matches_difference(effect) ? GRADE_POSSIBLE : GRADES;
	for (size_t side = 0; side < SIDE_COUNT; side++)
		if (effect->mending_gives[side] || effect->poison_gives[side])
			return GRADE_PROVEN;
	/* If the devices still differ once the operations are mended, something else parts them. */
	if (!is_expected && decision->sides->can_run[REFERENCE] && repair->remedy.is_verified)
		return GRADES;
	if (matches_difference(effect))
		return GRADE_LIKELY;
	if (!covers_difference(effect) ||
	    !difference_is_beyond_rounding(decision->sides->fact.effect))
		return GRADES;
	return is_fault_on_its_face(&suspects->operations->failed[suspects->first])
		       ? GRADE_LIKELY
		       : GRADE_POSSIBLE;
}

/* The grade of a fault that does not part the sides; GRADES if it is none. */
static enum grade grade_alone(const struct suspects *suspects,
			      const struct operation_effect_fact *effect,
			      const struct operation_repair_fact *repair)
{
	if (!is_fault_on_its_face(&suspects->operations->failed[suspects->first]))
		return GRADES;
	if (!is_faulty_access(suspects->kind) || repair->changes_result)
		return GRADE_LIKELY;
	return suspects->kind == CHECK_IMAGE_FORMAT && IS_YES(effect) && !repair->remedy.is_verified
		       ? GRADE_LIKELY
		       : GRADE_LATENT;
}

static struct finding *report(struct decision *decision, const struct suspects *suspects,
			      enum grade grade)
{
	struct finding *finding =
		conclude(decision, CAUSE_UNDEFINED_OPERATION, grade, &suspects->operations->fact);

	finding->form = FORM_FAILED_CHECK;
	finding->item = suspects->first;
	finding->location = suspects->operations->failed[suspects->first].location;
	return finding;
}

/*
 * The suspect on which the most differing elements depend. Among equals, a fault on its face comes
 * first, and then the one that failed first.
 */
static size_t choose_first(const struct decision *decision, const struct suspects *suspects)
{
	size_t best = (size_t)__builtin_ctzll(suspects->set);
	uint64_t best_score = 0;

	for (size_t i = best; i < count_of(suspects->operations); i++) {
		const struct operation_effect_fact *effect =
			known_operation_effect(decision->facts, decision->pair, set_of(i));
		uint64_t score = 2 * effect->differing_and_responding;

		if (is_fault_on_its_face(&suspects->operations->failed[i]))
			score++;
		if (suspects->set & set_of(i) && score > best_score) {
			best = i;
			best_score = score;
		}
	}
	return best;
}

/* The first half of a set's members. */
static uint64_t lower_half(uint64_t set)
{
	uint64_t rest = set;

	for (int i = __builtin_popcountll(set) / 2; i > 0; i--)
		rest &= rest - 1;
	return set ^ rest;
}

/* Every round of a hash overflows and matters, so bisection finds those whose patch is needed. */
static void narrow_by_repair(struct decision *decision, struct suspects *suspects)
{
	while (IS_YES(ask_operation_repair(decision, suspects->set)) && lower_half(suspects->set)) {
		uint64_t lower = lower_half(suspects->set), upper = suspects->set ^ lower;

		if (IS_YES(ask_operation_repair(decision, lower)))
			suspects->set = lower;
		else if (IS_YES(ask_operation_repair(decision, upper)))
			suspects->set = upper;
		else
			return;
	}
}

/* What the language defines is the same on both devices, so only a file can show it to be wrong. */
static bool may_part_sides(const struct decision *decision, const struct suspects *suspects)
{
	return IS_YES(decision->sides) && !decision_found(decision, ANY_CAUSE, GRADE_PROVEN) &&
	       (decision->sides->is_expected_file || !check_kind_is_defined(suspects->kind));
}

static void judge(struct decision *decision, struct suspects suspects)
{
	bool may_part = may_part_sides(decision, &suspects);

	if (suspects.kind == CHECK_READ_ONLY || suspects.kind == CHECK_WRITE_ONLY) {
		report(decision, &suspects, GRADE_LATENT);
		return;
	}
	for (size_t i = 0; !may_part && i < count_of(suspects.operations); i++)
		if (!is_fault_on_its_face(&suspects.operations->failed[i]))
			suspects.set &= ~set_of(i);
	if (!decision->sides->crash)
		keep_effective(decision, &suspects);
	if (!suspects.set)
		return;
	if (suspects.is_idiom)
		narrow_by_repair(decision, &suspects);
	suspects.first = choose_first(decision, &suspects);

	const struct operation_effect_fact *effect = ask_operation_effect(decision, suspects.set);
	const struct operation_repair_fact *repair = ask_operation_repair(decision, suspects.set);
	enum grade grade =
		may_part ? grade_for_difference(decision, &suspects, effect, repair) : GRADES;
	bool parts_sides = grade != GRADES;

	if (!parts_sides)
		grade = grade_alone(&suspects, effect, repair);
	if (grade == GRADES ||
	    (!parts_sides && grade == GRADE_LIKELY && decision->sides->crash && !IS_YES(effect)))
		return;

	struct finding *finding = report(decision, &suspects, grade);
	cite(decision, finding, &effect->fact);
	cite(decision, finding, &repair->fact);
	finding->remedy = repair->remedy;
	if (parts_sides)
		return;
	finding->difference = NULL;
	finding->has_crashed = false;
	finding->subsumes = NO_CAUSE;
}

static void judge_each_kind(struct decision *decision,
			    const struct checked_operations_fact *operations, bool is_idiom)
{
	size_t count = count_of(operations);
	uint64_t judged = 0;

	for (size_t first = 0; first < count; first++) {
		struct suspects suspects = {operations, operations->failed[first].kind, is_idiom,
					    .first = first};

		for (size_t i = first; i < count; i++)
			if (operations->failed[i].kind == suspects.kind &&
			    failed_check_is_idiom(&operations->failed[i]) == is_idiom)
				suspects.set |= set_of(i);
		if (!(suspects.set & set_of(first)) || judged & set_of(first))
			continue;
		judged |= suspects.set;
		judge(decision, suspects);
		/* The value of a faulty operation makes later ones fail, which are no news. */
		if (decision_found(decision, CAUSE(UNDEFINED_OPERATION), GRADE_PROVEN))
			return;
	}
}

/* Oclgrind sees some of the same faults in kernels that cannot be rewritten, and one more. */
static void judge_oclgrind(struct decision *decision, bool is_checked)
{
	if (decision_found(decision, ANY_CAUSE, GRADE_LIKELY))
		return;

	const struct oclgrind_fact *oclgrind = ask_oclgrind_sample(decision);
	const struct oclgrind_report *report = oclgrind_reported(
		&oclgrind->result, is_checked ? REPORT_INVALID_EVENT : REPORT_MISALIGNED,
		REPORT_INVALID_EVENT);

	if (!report)
		return;

	bool is_gross = decision->sides->crash ||
			difference_is_beyond_rounding(decision->sides->fact.effect);
	struct finding *finding = conclude(decision, CAUSE_UNDEFINED_OPERATION,
					   is_gross ? GRADE_POSSIBLE : GRADE_LATENT, NULL);
	finding->form = FORM_OCLGRIND_REPORT;
	finding->item = (size_t)(report - oclgrind->result.reports);
	finding->location = report->entities[0].location;
}

/* Many kernels work in place on restrict arguments unharmed, so the word must change the result. */
static void judge_restrict(struct decision *decision)
{
	if (!decision->sides->can_run[REFERENCE] ||
	    !surely_uses(ask_kernel_use(decision, 0), USES_RESTRICT))
		return;

	const struct broken_assumption_fact *broken =
		ask_broken_assumption(decision, ASSUMPTION_RESTRICT);
	if (!IS_YES(broken) || !broken->remedy.is_verified ||
	    !difference_is_beyond_rounding(broken->fact.effect))
		return;

	struct finding *finding =
		conclude(decision, CAUSE_UNDEFINED_OPERATION, GRADE_PROVEN, &broken->fact);
	finding->form = FORM_BROKEN_ASSUMPTION;
	finding->item = ASSUMPTION_RESTRICT;
	finding->remedy = broken->remedy;
}

/* No experiment parts the objects, so nothing shows that they cause a difference. */
static void judge_aliased_objects(struct decision *decision)
{
	const struct aliased_objects_fact *aliased = ask_aliased_objects(decision, 0);
	bool is_gross = decision->sides->crash ||
			difference_is_beyond_rounding(decision->sides->fact.effect);

	if (!IS_YES(aliased))
		return;

	/* Images go through caches of their own, whereas sub-buffers work on most devices. */
	enum grade grade = is_gross && aliased->images ? GRADE_POSSIBLE : GRADE_LATENT;
	conclude(decision, CAUSE_UNDEFINED_OPERATION, grade, &aliased->fact)->form =
		FORM_ALIASED_OBJECTS;
}

void decide_undefined_operation(struct decision *decision)
{
	const struct checked_operations_fact *operations = ask_checked_operations(decision, 0);

	judge_each_kind(decision, operations, false);
	if (!decision_found(decision, CAUSE(UNDEFINED_OPERATION), GRADE_LIKELY))
		judge_each_kind(decision, operations, true);
	if (!decision_found(decision, CAUSE(UNDEFINED_OPERATION), GRADE_LIKELY))
		judge_restrict(decision);
	if (!decision_found(decision, CAUSE(UNDEFINED_OPERATION), GRADE_LIKELY))
		judge_aliased_objects(decision);
	if (!decision_found(decision, CAUSE(UNDEFINED_OPERATION), GRADE_LATENT))
		judge_oclgrind(decision, operations->fact.answer != ANSWER_NOT_MEASURED);
}
