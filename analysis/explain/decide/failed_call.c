/*
 * A call returned an error, and the application did not make up for it. The shim has already set
 * aside the failures after which the work was done another way (shim/failures/recovery.c). Of the
 * rest, this rule drops those that follow from an earlier one or lost nothing, and settles by
 * experiment whether a kernel or an upload that came after a refused launch was a fallback.
 */
#include "analysis/explain/decide/decide.h"
#include "lib/driver/driver.h"

/* Each takes a build. Further refused launches are reported without a trial. */
#define MAX_RESHAPED 4

/* Whether a call gets this status for using an object that an earlier failure left unmade. */
static bool is_status_of_missing_object(int64_t status)
{
	switch (status) {
	case CL_INVALID_CONTEXT:
	case CL_INVALID_COMMAND_QUEUE:
	case CL_INVALID_MEM_OBJECT:
	case CL_INVALID_SAMPLER:
	case CL_INVALID_PROGRAM:
	case CL_INVALID_PROGRAM_EXECUTABLE:
	case CL_INVALID_KERNEL:
		return true;
	default:
		return false;
	}
}

static bool follows_from(const struct failure *later, const struct failure *earlier)
{
	if (earlier->kind == FAILURE_BUILD || earlier->kind == FAILURE_CREATION)
		return is_status_of_missing_object(later->status) ||
		       later->status == CL_INVALID_KERNEL_ARGS;
	if (earlier->kind == FAILURE_ARGUMENT && later->status == CL_INVALID_KERNEL_ARGS)
		return earlier->kernel && later->kernel &&
		       strcmp(earlier->kernel, later->kernel) == 0;
	/* After a kernel has faulted, a GPU's driver refuses whatever comes. */
	if (earlier->kind == FAILURE_EXECUTION || earlier->kind == FAILURE_WAIT)
		return later->status == earlier->status ||
		       is_status_of_missing_object(later->status);
	return later->status == CL_INVALID_EVENT_WAIT_LIST;
}

static bool is_consequence(const struct decision *decision, const struct failures_fact *failures,
			   const struct failure *failure)
{
	for (size_t i = 0; i < decision->findings.count; i++) {
		const struct finding *finding = decision->findings.items[i];

		if (finding->cause == CAUSE_FAILED_CALL &&
		    follows_from(failure, &failures->items[finding->item]))
			return true;
	}
	return false;
}

/*
 * A wait that is merely malformed or cancelled loses nothing by itself; if an access is then
 * unordered, missing-sync says so.
 */
static bool reports_device_error(const struct failure *wait)
{
	return wait->status == CL_OUT_OF_RESOURCES || wait->status == CL_OUT_OF_HOST_MEMORY ||
	       wait->status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
	       wait->status == CL_INVALID_COMMAND_QUEUE;
}

/*
 * Some applications check the kernel in place of the build. The creation of the kernel then fails
 * too, and only a use of its NULL handle shows that the application went on.
 */
static bool is_result_used(const struct failures_fact *failures, const struct failure *failure)
{
	if (!failure->used_by || strcmp(failure->used_by, "clCreateKernel") != 0)
		return failure->used_by != NULL;
	for (size_t i = 0; i < failures->count; i++)
		if (strcmp(failures->items[i].call, failure->used_by) == 0 &&
		    failures->items[i].used_by)
			return true;
	return false;
}

/* The grade that the recording alone supports; GRADES for no finding. */
static enum grade recorded_grade(const struct failures_fact *failures,
				 const struct failure *failure)
{
	switch (failure->kind) {
	case FAILURE_EXECUTION:
		return GRADE_PROVEN;
	case FAILURE_WAIT:
		return reports_device_error(failure) ? GRADE_LIKELY : GRADES;
	case FAILURE_OTHER:
		return GRADES;
	/* What the host does with the data that it lacks cannot be seen. */
	case FAILURE_READ:
		return GRADE_LIKELY;
	default:
		break;
	}
	/* An argument past the kernel's last may be one that this variant does not need. */
	if (failure->status == CL_INVALID_ARG_INDEX)
		return failure->used_by ? GRADE_LIKELY : GRADES;
	if (is_result_used(failures, failure))
		return GRADE_PROVEN;
	if (failure->is_abandoned)
		return GRADE_POSSIBLE;
	/* An application that leaves the result alone and ends well has probably used the CPU. */
	return failures->has_ended_badly || failure->has_shared_memory ? GRADE_LIKELY : GRADES;
}

static bool is_refused_for_its_shape(const struct failure *failure)
{
	return failure->kind == FAILURE_LAUNCH && (failure->status == CL_INVALID_WORK_GROUP_SIZE ||
						   failure->status == CL_INVALID_WORK_ITEM_SIZE ||
						   failure->status == CL_OUT_OF_RESOURCES);
}

static struct finding *conclude_failure(struct decision *decision,
					const struct failures_fact *failures, size_t index,
					enum grade grade)
{
	const struct failure *failure = &failures->items[index];
	struct finding *finding = conclude(decision, CAUSE_FAILED_CALL, grade, &failures->fact);

	finding->item = index;
	finding->form = failure->kind;
	finding->kernel = failure->kernel;
	finding->failed_call = failure->record;
	finding->host = failure->place;
	finding->log = failure->log;
	if (failure->kind == FAILURE_EXECUTION && failure->kernel) {
		finding->launch = (int64_t)failure->launches_before;
	} else if (failure->kind != FAILURE_LAUNCH && failure->kind != FAILURE_READ &&
		   failure->using_kernel) {
		finding->kernel = failure->using_kernel;
		finding->launch = failure->using_launch;
	}
	return finding;
}

/* Returns false if the failure may have had a fallback, and nothing shows whether it did. */
static bool judge_refused_launch(struct decision *decision, const struct failures_fact *failures,
				 size_t index, enum grade grade)
{
	const struct failure *failure = &failures->items[index];
	const struct reshaped_launch_fact *trial = ask_reshaped_launch(decision, index);
	bool is_known = trial->fact.answer != ANSWER_NOT_MEASURED && trial->second_size &&
			!trial->depends_on_size;

	if (failure->may_have_fallback) {
		if (trial->is_redone || (is_known && IS_NO(trial)))
			return true;
		if (!is_known)
			return false;
		grade = GRADE_LIKELY;
	}
	/* Only the first of several failures was tried, and a later one may have lost more. */
	if (is_known && IS_NO(trial) && failure->count == 1)
		grade = GRADE_LATENT;

	struct finding *finding = conclude_failure(decision, failures, index, grade);
	cite(decision, finding, &trial->fact);
	if (!is_known)
		return true;
	finding->difference = trial->fact.effect;
	finding->sides[REFERENCE] = "launched";
	finding->sides[OTHER] = "refused";
	finding->remedy = (struct remedy){.is_verified = true, .local_size = trial->local_size};
	return true;
}

void decide_failed_call(struct decision *decision)
{
	const struct failures_fact *failures = ask_failures(decision, 0);
	size_t trials = 0;

	for (size_t i = 0; IS_YES(failures) && i < failures->count; i++) {
		const struct failure *failure = &failures->items[i];
		enum grade grade = recorded_grade(failures, failure);
		bool is_settled = !failure->may_have_fallback;

		if (grade == GRADES || is_consequence(decision, failures, failure))
			continue;
		if (is_refused_for_its_shape(failure) && trials++ < MAX_RESHAPED)
			is_settled = judge_refused_launch(decision, failures, i, grade);
		else if (is_settled)
			conclude_failure(decision, failures, i, grade);
		if (!is_settled)
			add_doubt(decision, &failures->fact);
	}
}
