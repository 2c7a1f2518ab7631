#include "analysis/explain/printed.h"

#include "lib/compare/text.h"

static const char *run_recorded(void *context, const char **text, struct arena *arena)
{
	struct inquiry *inquiry = context;
	struct setup setup = {inquiry->parties[REFERENCE].setup.target,
			      &inquiry->study->as_recorded};
	struct lab_result result = inquiry_run(inquiry, &setup, NULL, arena);

	*text = printed_text(result.stdout_text, arena);
	return result.failure;
}

const char *inquiry_doubts_text(struct inquiry *inquiry, const struct lab_result *other)
{
	struct study *study = inquiry->study;
	const struct target *recorded = inquiry->parties[REFERENCE].setup.target;
	struct judgement judgement = {0};
	struct error err;

	if (recorded == inquiry->parties[OTHER].setup.target &&
	    !side_changes_launches(&study->as_given))
		return NULL;

	const struct printing *printing =
		printing_of(&study->printings, study->reader, inquiry->specimen.kernel, &err);
	if (!printing)
		return lab_fail(study->lab, &err);
	if (!printing->program_may_print && !side_adds_printf(&study->as_given))
		return NULL;
	judge_text(study->settings.judge,
		   &(struct text_trial){printing,
					printed_text(other->stdout_text, &inquiry->scratch),
					&inquiry->specimen.command.launch,
					.has_recording_device = recorded != NULL,
					.run_recorded = run_recorded, .context = inquiry},
		   &judgement, &inquiry->scratch);
	return judgement.verdict == VERDICT_DIVERGED ? "it prints other text, which 'replay' shows"
						     : judgement.reason;
}
