#include "replay/explain/dossier.h"

static uint64_t shape_of(const struct command *command)
{
	uint64_t shape = checksum_add(0, command->launch.global, sizeof command->launch.global);

	shape = checksum_add(shape, command->launch.local, sizeof command->launch.local);
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct argument *argument = &command->arguments[i];
		uint64_t place[] = {argument->size, argument->access, argument->offset};

		shape = checksum_add(shape, place, sizeof place);
		shape = checksum_add(shape, argument->value.data, argument->value.size);
	}
	return shape;
}

/* The last launch is taken in any case, since its data may have drifted from the first one's. */
static void add_sample(struct dossier *dossier, const struct command *command)
{
	uint64_t shape = shape_of(command);

	for (size_t i = 0; i < dossier->sample_count && dossier->coverage->compared > 2; i++)
		if (dossier->shapes[i] == shape)
			return;
	if (dossier->sample_count == MOST_SAMPLES)
		return;
	dossier->shapes[dossier->sample_count] = shape;
	dossier->samples[dossier->sample_count++] = (uint64_t)command->launch.number;
}

static void add_suspect(struct dossier *dossier, const struct inquiry *inquiry)
{
	uint64_t number = (uint64_t)inquiry->specimen.command.launch.number;
	struct gravity gravity = {1, .breaks_down = true};
	bool is_first = !dossier->coverage->differing++;

	if (inquiry->difference)
		gravity = gravity_of(&(struct judgement){
			.differences = (struct difference *)inquiry->difference});
	if (is_first || number < dossier->earliest) {
		dossier->earliest = number;
		dossier->earliest_gravity = gravity;
	}
	if (is_first || is_far_worse(gravity, dossier->worst_gravity)) {
		dossier->worst = number;
		dossier->worst_gravity = gravity;
	}
	if (dossier->other_count < MOST_CURE_TRIALS)
		dossier->others[dossier->other_count++] = number;
}

static void skip(struct study *study, struct dossier *dossier, const char *why, const char *log)
{
	const char *error = log ? strstr(log, "error") : NULL;

	dossier->coverage->skipped++;
	notes_add(&study->explanation->gaps, "%s: %s%s%.*s", dossier->entry->name, why,
		  error ? ": " : "", error ? (int)strcspn(error, "\n") : 0, error ? error : "");
}

void dossier_compare(struct study *study, struct dossier *dossier, const struct command *command)
{
	struct inquiry inquiry;
	const char *obstacle = inquiry_open(&inquiry, study, command);
	struct lab_result result = {0};

	if (!obstacle)
		result = inquiry_compare(&inquiry, &inquiry.scratch);
	if (obstacle) {
		skip(study, dossier, obstacle, NULL);
	} else if (result.kind == OUTCOME_TIMED_OUT && !lab_time_left(study->lab)) {
		dossier->coverage->unreached++;
	} else if (inquiry.difference || has_broken_down(&result)) {
		dossier->coverage->compared++;
		add_suspect(dossier, &inquiry);
	} else {
		const struct party *reference = &inquiry.parties[REFERENCE];

		if (result.failure || reference->failure)
			skip(study, dossier, result.failure ? result.failure : reference->failure,
			     result.log);
		else
			dossier->coverage->compared++;
		if (result.outputs ||
		    reference->setup.target != inquiry.parties[OTHER].setup.target)
			add_sample(dossier, command);
	}
	inquiry_close(&inquiry);
}
