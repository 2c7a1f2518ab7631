#include "analysis/explain/dossier.h"

#include "analysis/explain/printed.h"

static uint64_t shape_of(const struct command *command)
{
	uint64_t shape = checksum_add(0, command->launch.global, sizeof command->launch.global);

	shape = checksum_add(shape, command->launch.local, sizeof command->launch.local);
	shape = checksum_add(shape, command->launch.offset, sizeof command->launch.offset);
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct argument *argument = &command->arguments[i];
		uint64_t place[] = {argument->size, argument->access, argument->offset};

		shape = checksum_add(shape, place, sizeof place);
		shape = checksum_add(shape, argument->value.data, argument->value.size);
	}
	return shape;
}

/* The last launch is taken in any case, since its data may have drifted from the first one's. */
static void add_sample(struct study *study, struct dossier *dossier, const struct command *command)
{
	uint64_t shape = shape_of(command);

	for (size_t i = 0; i < dossier->sample_count && dossier->coverage->compared > 2; i++)
		if (dossier->shapes[i] == shape)
			return;
	if (dossier->sample_count == MOST_SAMPLES)
		return;
	dossier->shapes[dossier->sample_count] = shape;
	dossier->samples[dossier->sample_count++] = (uint64_t)command->launch.number;
	supply_keep(&study->supply, command);
}

/* Returns whether it is now the worst. */
static bool add_suspect(struct study *study, struct dossier *dossier, const struct command *command,
			const struct difference *difference)
{
	uint64_t number = (uint64_t)command->launch.number;
	struct gravity gravity = difference ? gravity_of_comparison(&difference->comparison)
					    : (struct gravity){1, .breaks_down = true};
	bool is_first = !dossier->coverage->differing++;
	bool is_earliest = is_first || number < dossier->earliest;
	bool is_worst = is_first || is_far_worse(gravity, dossier->worst_gravity);

	dossier->coverage->compared++;
	if (is_earliest || is_worst || dossier->other_count < MOST_CURE_TRIALS)
		supply_keep(&study->supply, command);
	if (is_earliest) {
		dossier->earliest = number;
		dossier->earliest_gravity = gravity;
	}
	if (is_worst) {
		dossier->worst = number;
		dossier->worst_gravity = gravity;
		dossier->worst_difference = NULL;
		dossier->has_open_suspects = true;
	}
	if (dossier->other_count < MOST_CURE_TRIALS)
		dossier->others[dossier->other_count++] = number;
	return is_worst;
}

static void describe_worst(struct dossier *dossier, struct inquiry *inquiry)
{
	dossier->worst_difference = inquiry_difference(inquiry, inquiry->parties[REFERENCE].outputs,
						       inquiry->parties[OTHER].outputs);
	for (size_t i = 0; i < PARTIES; i++)
		dossier->sides[i] = inquiry->parties[i].name;
}

static void skip(struct study *study, struct dossier *dossier, const char *why, const char *log)
{
	const char *error = log ? strstr(log, "error") : NULL;

	dossier->coverage->skipped++;
	notes_add(&study->explanation->gaps, "%s: %s%s%.*s", dossier->entry->name, why,
		  error ? ": " : "", error ? (int)strcspn(error, "\n") : 0, error ? error : "");
}

static void file_result(struct dossier *dossier, struct inquiry *inquiry,
			const struct lab_result *result)
{
	const struct party *reference = &inquiry->parties[REFERENCE];

	if (inquiry->difference || has_broken_down(result)) {
		if (add_suspect(inquiry->study, dossier, &inquiry->specimen.command,
				inquiry->difference))
			describe_worst(dossier, inquiry);
		return;
	}

	const char *gap = result->failure ? result->failure : reference->failure;
	if (!gap)
		gap = inquiry_doubts_text(inquiry, result);
	if (gap)
		skip(inquiry->study, dossier, gap, result->log);
	else
		dossier->coverage->compared++;
	if (result->outputs || reference->setup.target != inquiry->parties[OTHER].setup.target)
		add_sample(inquiry->study, dossier, &inquiry->specimen.command);
}

bool dossier_compare(struct study *study, struct dossier *dossier, uint64_t launch)
{
	SCOPED_ARENA(arena);
	struct command command;
	struct inquiry inquiry;
	struct lab_result result = {0};

	if (!study_can_go_on(study) || !study_read_launch(study, launch, &command, &arena))
		return false;

	const char *obstacle = inquiry_open(&inquiry, study, &command);
	if (!obstacle)
		result = inquiry_compare(&inquiry, &inquiry.scratch);

	bool is_done = study_can_go_on(study) || (!obstacle && result.kind != OUTCOME_TIMED_OUT);
	if (is_done && obstacle)
		skip(study, dossier, obstacle, NULL);
	else if (is_done)
		file_result(dossier, &inquiry, &result);
	inquiry_close(&inquiry);
	return is_done;
}

void dossier_take_replayed(struct study *study, struct dossier *dossier,
			   const struct launch_result *result)
{
	if (result->verdict == VERDICT_DIVERGED && !result->judgement.differences->text)
		add_suspect(study, dossier, &result->command, result->judgement.differences);
	else if (result->verdict == VERDICT_IDENTICAL || result->verdict == VERDICT_CLOSE)
		dossier->coverage->compared++;
	else
		dossier_compare(study, dossier, (uint64_t)result->command.launch.number);
}
