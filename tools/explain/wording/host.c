/* failed-call. */
#include <fnmatch.h>
#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/driver/driver.h"
#include "lib/driver/status.h"
#include "tools/explain/wording/wording.h"

const char failures_title[] = "the calls that failed";
const char reshaped_launch_title[] = "a refused launch in another shape";

/* "clSetKernelArg of blur" */
static const char *call_text(struct wording *wording, const struct failure *failure)
{
	if (!failure->kernel)
		return failure->call;
	return phrase(wording, "%s of %s", failure->call, failure->kernel);
}

void say_failures(struct wording *wording, const struct failures_fact *fact)
{
	for (size_t i = 0; wording->purpose == WORDING_DOUBT && i < fact->count; i++)
		if (fact->items[i].may_have_fallback)
			say(wording,
			    "%s failed, and whether another kernel or the host did its work is not "
			    "known",
			    call_text(wording, &fact->items[i]));
}

/* A trial is worded with its failure, since it comes after that in the evidence. */
void say_reshaped_launch(struct wording *wording, const struct reshaped_launch_fact *fact)
{
	(void)wording;
	(void)fact;
}

static const char *what_failed(struct wording *wording, const struct failure *failure)
{
	const char *kernel = failure->kernel ? failure->kernel : "a kernel";

	switch (failure->kind) {
	case FAILURE_LAUNCH:
		return phrase(wording, "The driver refused to launch %s", kernel);
	case FAILURE_ARGUMENT:
		return phrase(wording, "The driver refused an argument of %s", kernel);
	case FAILURE_EXECUTION:
		return phrase(wording, "%s was queued, but failed on the device",
			      call_text(wording, failure));
	default:
		return phrase(wording, "%s failed", failure->call);
	}
}

static const char *what_followed(const struct failure *failure)
{
	switch (failure->kind) {
	case FAILURE_READ:
		return "The host never got that data.";
	case FAILURE_WAIT:
		return "The commands before it may not have finished.";
	case FAILURE_EXECUTION:
		return "Its results were never made.";
	default:
		break;
	}
	if (!failure->used_by)
		return "No later OpenCL call did that work.";
	switch (failure->kind) {
	case FAILURE_LAUNCH:
		return "The application went on with what the output held before.";
	case FAILURE_ARGUMENT:
		if (failure->status == CL_INVALID_ARG_INDEX)
			return "The kernel was launched without that value.";
		return "The kernel was launched with the value that the argument had before.";
	case FAILURE_WRITE:
		return "The application went on with what the memory held before.";
	case FAILURE_BUILD:
		return "The application went on with the unbuilt program.";
	default:
		return "The application went on with a NULL handle.";
	}
}

static void say_failure(struct wording *wording, const struct failure *failure)
{
	const char *when = "before any launch";

	if (failure->kind == FAILURE_EXECUTION) {
		say(wording, "Its event ended with %s", status_describe(failure->status).text);
		return;
	}
	if (failure->launches_before)
		when = phrase(wording, "after launch %" PRIu64, failure->launches_before - 1);
	if (failure->count > 1)
		when = phrase(wording, "%s times, first %s", number_grouped(failure->count).text,
			      when);
	say(wording, "%s returned %s %s", failure->call,
	    failure->status ? status_describe(failure->status).text : "NULL", when);
	if (!failure->used_by || failure->kind == FAILURE_READ || failure->kind == FAILURE_WAIT)
		return;

	const char *user = failure->used_by;
	if (failure->using_kernel)
		user = phrase(wording, "launch %" PRId64 " (%s)", failure->using_launch,
			      failure->using_kernel);
	if (failure->using_place)
		user = phrase(wording, "%s, at %s", user,
			      host_place_text(failure->using_place, wording->arena));
	say(wording, "The first call that relied on it was %s", user);
}

static void say_trial(struct wording *wording, const struct failure *failure,
		      const struct reshaped_launch_fact *trial)
{
	if (trial->fact.answer == ANSWER_NOT_MEASURED)
		return;
	if (trial->depends_on_size) {
		say(wording,
		    "On %s it runs in work-groups of %s and of %s, but with different results",
		    trial->device, trial->local_size, trial->second_size);
		return;
	}
	say(wording, "On %s it runs in work-groups of %s, and %s", trial->device, trial->local_size,
	    IS_YES(trial) ? "then changes its memory" : "changes nothing for these inputs");
	if (trial->second_size)
		say(wording, "Work-groups of %s give the same result", trial->second_size);
	if (failure->may_have_fallback)
		say(wording,
		    "No later kernel or upload leaves that result there, so none was a fallback");
}

static bool cause_mentions(const struct failure *failure, const char *words)
{
	return failure->cause && strstr(failure->cause, words);
}

static const char *launch_remedy(struct wording *wording, const struct failure *failure,
				 const struct reshaped_launch_fact *trial)
{
	bool has_run = trial->fact.answer != ANSWER_NOT_MEASURED;

	if (has_run && trial->global_size)
		return phrase(wording,
			      "Round the global size up to %s, a multiple of the work-group size",
			      trial->global_size);
	if (has_run && !trial->depends_on_size)
		return phrase(
			wording,
			"Launch it in work-groups of %s, or of any size that divides the range and "
			"is within CL_KERNEL_WORK_GROUP_SIZE",
			trial->local_size);
	if (cause_mentions(failure, "no multiple"))
		return "Round the global size up to a multiple of the work-group size, and make "
		       "the kernel skip the extra work-items";
	if (has_run)
		return "A smaller work-group alone is no remedy, since the kernel depends on the "
		       "size: make each work-item loop over several elements, or combine the "
		       "groups' results in a second launch";
	if (cause_mentions(failure, "requires"))
		return "Launch it with the size of its reqd_work_group_size attribute";
	if (cause_mentions(failure, "local memory"))
		return "Use smaller tiles, sized by CL_DEVICE_LOCAL_MEM_SIZE, or move that data to "
		       "global memory";
	if (failure->status == CL_INVALID_KERNEL_ARGS)
		return "Set every argument before the launch";
	if (cause_mentions(failure, "in dimension"))
		return "Keep each side of the work-group within CL_DEVICE_MAX_WORK_ITEM_SIZES";
	if (cause_mentions(failure, "items"))
		return "Keep the work-group within this kernel's CL_KERNEL_WORK_GROUP_SIZE";
	return NULL;
}

/* What to change about any call but a launch; NULL if nothing is known. */
static const char *call_remedy(const struct failure *failure)
{
	switch (failure->status) {
	case CL_INVALID_ARG_SIZE:
		return "Pass a value of the parameter's own type and size: size_t, long and double "
		       "have 8 bytes, int and float 4, and a vector of 3 the size of one of 4";
	case CL_INVALID_ARG_INDEX:
		return "Number the arguments as the kernel declares them, from 0";
	case CL_BUILD_PROGRAM_FAILURE:
	case CL_COMPILE_PROGRAM_FAILURE:
	case CL_LINK_PROGRAM_FAILURE:
		return "Mend the error that the build log names";
	case CL_INVALID_BUILD_OPTIONS:
	case CL_INVALID_COMPILER_OPTIONS:
		return "Leave out the option that this compiler does not know";
	case CL_INVALID_KERNEL_NAME:
		return "Ask for a kernel that the program defines with these flags";
	case CL_INVALID_BUFFER_SIZE:
		return "Split the buffer into parts within CL_DEVICE_MAX_MEM_ALLOC_SIZE";
	case CL_MISALIGNED_SUB_BUFFER_OFFSET:
		return "Start the sub-buffer at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which "
		       "counts bits, or pass the offset to the kernel";
	case CL_INVALID_IMAGE_SIZE:
		return "Split the image into tiles within the device's limits, or use a buffer";
	case CL_IMAGE_FORMAT_NOT_SUPPORTED:
		return "Choose a format that clGetSupportedImageFormats lists";
	case CL_MEM_OBJECT_ALLOCATION_FAILURE:
		return "Release buffers that are no longer needed, or work in smaller parts";
	case CL_MEM_COPY_OVERLAP:
		return "Copy through a second buffer, since the two ranges overlap";
	default:
		break;
	}
	if (cause_mentions(failure, "the buffer has"))
		return "Keep offset and size, which both count bytes, within the buffer, or make "
		       "the buffer larger";
	if (cause_mentions(failure, "the image has"))
		return "Keep origin and region, which count pixels, within the image";
	return NULL;
}

void word_failed_call(struct wording *wording, const struct finding *finding)
{
	const struct failure *failure =
		&known_failures(finding->facts, PAIR_GIVEN, 0)->items[finding->item];
	const struct reshaped_launch_fact *trial =
		known_reshaped_launch(finding->facts, PAIR_GIVEN, finding->item);
	const char *why = phrase(wording, "%s",
				 failure->status ? status_describe(failure->status).text
						 : "it returned NULL");
	const char *remedy = NULL;

	if (failure->cause && failure->kind != FAILURE_EXECUTION)
		why = failure->cause;
	if (failure->kind == FAILURE_LAUNCH && fnmatch("[0-9]* items*", why, 0) == 0)
		why = phrase(wording, "its work-group has %s", why);
	wording->summary = phrase(wording, "%s: %s. %s", what_failed(wording, failure), why,
				  what_followed(failure));
	say_failure(wording, failure);
	say_trial(wording, failure, trial);
	if (failure->kind == FAILURE_LAUNCH)
		remedy = launch_remedy(wording, failure, trial);
	if (!remedy)
		remedy = call_remedy(failure);
	if (failure->kind == FAILURE_EXECUTION || failure->kind == FAILURE_WAIT)
		wording->remedy =
			"Check the status of the command's event. On a GPU the usual reasons "
			"are an access outside a buffer, and a lack of memory.";
	else if (remedy)
		wording->remedy =
			phrase(wording, "%s. Check the status of %s too.", remedy, failure->call);
	else
		wording->remedy = phrase(wording,
					 "Check the status of %s; 'show --all' lists the arguments "
					 "that the driver refused.",
					 failure->call);
}
