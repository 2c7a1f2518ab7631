/* Compares a kernel's launches with the recording, counts them, and picks those worth analysing. */
#include "analysis/explain/schedule/kernel_state.h"

#include "analysis/explain/schedule/printf_check.h"

static uint64_t parameters_hash(const struct command *command)
{
	uint64_t hash = checksum_add(0, command->launch.global, sizeof command->launch.global);

	hash = checksum_add(hash, command->launch.local, sizeof command->launch.local);
	hash = checksum_add(hash, command->launch.offset, sizeof command->launch.offset);
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct argument *argument = &command->arguments[i];
		uint64_t layout[] = {argument->size, argument->access, argument->offset};

		hash = checksum_add(hash, layout, sizeof layout);
		hash = checksum_add(hash, argument->value.data, argument->value.size);
	}
	return hash;
}

/*
 * Picks launches with distinct parameters. The first two compared, which are the kernel's first and
 * last, are picked in any case, since the data may have drifted in between.
 */
static void add_agreeing(struct explainer *explainer, struct kernel_state *state,
			 const struct command *command)
{
	uint64_t hash = parameters_hash(command);

	for (size_t i = 0; i < state->agreeing_count && state->coverage->compared > 2; i++)
		if (state->agreeing_hashes[i] == hash)
			return;
	if (state->agreeing_count == MAX_AGREEING)
		return;
	state->agreeing_hashes[state->agreeing_count] = hash;
	state->agreeing[state->agreeing_count++] = (uint64_t)command->launch.number;
	input_restorer_keep(&explainer->restorer, command);
}

/* Returns whether this launch is the new worst. `difference` is NULL for a crash. */
static bool add_differing(struct explainer *explainer, struct kernel_state *state,
			  const struct command *command, const struct difference *difference)
{
	uint64_t number = (uint64_t)command->launch.number;
	struct severity severity = difference ? comparison_severity(&difference->comparison)
					      : (struct severity){1, .has_new_nonfinite = true};
	bool is_first = !state->coverage->differing;
	bool is_earliest = is_first || number < state->earliest;
	bool is_worst = is_first || severity_is_far_worse(severity, state->worst_severity);

	state->coverage->compared++;
	state->coverage->differing++;
	if (is_earliest || is_worst || state->other_count < MAX_FIX_LAUNCHES)
		input_restorer_keep(&explainer->restorer, command);
	if (difference && difference->expected) {
		state->is_unlike_file = true;
		state->is_far_from_file |= !difference_is_slight(difference);
		state->last_unlike_file = MAX(state->last_unlike_file, number);
	}
	if (is_earliest) {
		state->earliest = number;
		state->earliest_severity = severity;
	}
	if (is_worst) {
		state->worst = number;
		state->worst_severity = severity;
		state->worst_difference = NULL;
		state->has_pending_differing = true;
	}
	if (state->other_count < MAX_FIX_LAUNCHES)
		state->others[state->other_count++] = number;
	return is_worst;
}

static void describe_worst(struct kernel_state *state, const struct launch_analysis *analysis)
{
	state->worst_difference = analysis_difference(analysis, analysis->sides[REFERENCE].outputs,
						      analysis->sides[OTHER].outputs);
	for (size_t i = 0; i < SIDE_COUNT; i++)
		state->sides[i] = analysis->sides[i].name;
}

static void count_skipped(struct explainer *explainer, struct kernel_state *state,
			  const char *reason, const char *log)
{
	const char *error = log ? strstr(log, "error") : NULL;

	state->coverage->skipped++;
	notes_add(&explainer->explanation->gaps, "%s: %s%s%.*s", state->sampled->name, reason,
		  error ? ": " : "", error ? (int)strcspn(error, "\n") : 0, error ? error : "");
}

static void count_result(struct kernel_state *state, const struct launch_analysis *analysis,
			 const struct execution *result)
{
	const struct side_result *reference = &analysis->sides[REFERENCE];

	if (analysis->difference || crashed_or_hung(result)) {
		if (add_differing(analysis->explainer, state, &analysis->launch->command,
				  analysis->difference))
			describe_worst(state, analysis);
		return;
	}

	const char *reason = result->reason ? result->reason : reference->reason;
	if (!reason)
		reason = printf_check(analysis, result);
	if (reason)
		count_skipped(analysis->explainer, state, reason, result->log);
	else
		state->coverage->compared++;
	if (result->outputs || reference->setup.target != analysis->sides[OTHER].setup.target)
		add_agreeing(analysis->explainer, state, &analysis->launch->command);
}

bool kernel_state_compare(struct explainer *explainer, struct kernel_state *state, uint64_t launch)
{
	SCOPED_ARENA(arena);
	struct command command;
	struct launch_analysis analysis;
	struct execution result = {0};

	if (!explainer_can_continue(explainer) ||
	    !explainer_read_launch(explainer, launch, &command, &arena))
		return false;

	const char *reason = analysis_open(&analysis, explainer, &command);
	if (!reason)
		result = analysis_compare(&analysis, analysis.scratch);

	bool is_done =
		explainer_can_continue(explainer) || (!reason && result.kind != OUTCOME_TIMED_OUT);
	if (is_done && reason)
		count_skipped(explainer, state, reason, NULL);
	else if (is_done)
		count_result(state, &analysis, &result);
	analysis_close(&analysis);
	return is_done;
}

void kernel_state_add_replayed(struct explainer *explainer, struct kernel_state *state,
			       const struct launch_result *result)
{
	if (result->verdict == VERDICT_DIVERGED && !result->judgement.differences->text)
		add_differing(explainer, state, &result->command, result->judgement.differences);
	else if (result->verdict == VERDICT_IDENTICAL || result->verdict == VERDICT_CLOSE)
		state->coverage->compared++;
	else
		kernel_state_compare(explainer, state, (uint64_t)result->command.launch.number);
}
