/* Runs each side again. What differs between runs of one side says nothing about the two sides. */
#include "analysis/explain/experiments/experiments.h"
#include "lib/base/clock.h"

#define LEAST_REPEATS 2
#define MOST_REPEATS 10
/* Repeats beyond the least are made while they have taken less than this. */
#define PATIENCE_NS (200 * NS_PER_MS)

static bool is_noisy(struct inquiry *inquiry, const struct setup *setup,
		     const struct byte_source *known)
{
	uint64_t began = clock_ns();

	for (unsigned i = 0; known && i < MOST_REPEATS; i++) {
		SCOPED_ARENA(arena);

		if (i >= LEAST_REPEATS && clock_ns() - began > PATIENCE_NS)
			break;

		struct lab_result result = inquiry_run(inquiry, setup, NULL, &arena);
		if (!result.outputs)
			break;
		if (inquiry_same(inquiry, known, result.outputs))
			continue;
		if (!inquiry->noise)
			inquiry->noise = inquiry_difference(inquiry, known, result.outputs);
		return true;
	}
	return false;
}

/* A device that no longer gives the recorded result cannot stand for the recording. */
static void repeat_reference(struct inquiry *inquiry)
{
	struct party *reference = &inquiry->parties[REFERENCE];
	struct setup setup = {reference->setup.target, &inquiry->study->as_recorded};
	struct lab_result result = inquiry_run(inquiry, &setup, NULL, &inquiry->scratch);

	reference->is_noisy = is_noisy(inquiry, &setup, result.outputs);
	if (reference->is_noisy || !reference->outputs ||
	    inquiry_same(inquiry, reference->outputs, result.outputs))
		return;
	reference->setup.target = NULL;
	if (result.failure)
		exclude(inquiry, "The launch cannot be run again as recorded: %s", result.failure);
	else
		exclude(inquiry, "Run again as recorded, the launch steadily gives another result "
				 "than it did in the application");
}

void try_repeating(struct inquiry *inquiry)
{
	struct party *other = &inquiry->parties[OTHER], *home = &inquiry->home;
	struct setup setup = other->setup;

	/* It is known by what the user's own options gave, which may have loaded a binary. */
	if (setup.side == &inquiry->study->other)
		setup.side = &inquiry->study->as_given;
	other->is_noisy = is_noisy(inquiry, &setup, other->outputs);
	if (inquiry->parties[REFERENCE].setup.target)
		repeat_reference(inquiry);
	else if (!inquiry_has_expectation(inquiry))
		exclude(inquiry, "The recording device is not here, so only %s could be varied",
			other->name);
	home->is_noisy =
		inquiry->parties[home->setup.target == other->setup.target ? OTHER : REFERENCE]
			.is_noisy;
	if (!other->is_noisy && !inquiry->parties[REFERENCE].is_noisy && other->outputs)
		exclude(inquiry, "Repeated runs give the same bits");
}
