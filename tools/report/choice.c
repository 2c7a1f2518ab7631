#include "tools/report/choice.h"

#include "lib/compare/gravity.h"

/* Shares no factor with the number of stretches, so that any first few samples span the run. */
#define STRIDE 59

const char *const merit_texts[MERITS] = {
	[MERIT_FIRST] = "the first divergence",
	[MERIT_WORST] = "the worst difference",
	[MERIT_FIRST_SPECIAL] = "the first new NaN or infinity",
	[MERIT_FIRST_FAILED] = "the first that failed",
	[MERIT_FIRST_SKIPPED] = "the first that was skipped",
	[MERIT_KERNEL_FIRST] = "its kernel's first that is not identical",
	[MERIT_KERNEL_WORST] = "its kernel's worst",
	[MERIT_SAMPLE] = "a sample of its part of the run",
};

/* CHOICE_KERNELS if there is no room for it. */
static size_t kernel_index(struct choice *choice, const char *name)
{
	size_t i = 0;

	while (i < CHOICE_KERNELS && choice->kernels[i] && strcmp(choice->kernels[i], name) != 0)
		i++;
	if (i < CHOICE_KERNELS)
		choice->kernels[i] = name;
	return i;
}

static void claim_if_first(struct choice *choice, enum merit merit, size_t index)
{
	if (!choice->seats[merit][index].details)
		choice->won[merit] = &choice->seats[merit][index];
}

static void claim_if_worse(struct choice *choice, enum merit merit, size_t index,
			   const struct difference *difference)
{
	struct seat *seat = &choice->seats[merit][index];

	if (!seat->details || difference_order(difference, &seat->worst) < 0) {
		seat->worst = *difference;
		choice->won[merit] = seat;
	}
}

static void claim_seats(struct choice *choice, const struct launch_result *result, size_t stretch)
{
	static const enum merit firsts[VERDICTS] = {[VERDICT_DIVERGED] = MERIT_FIRST,
						    [VERDICT_FAILED] = MERIT_FIRST_FAILED,
						    [VERDICT_SKIPPED] = MERIT_FIRST_SKIPPED};
	size_t kernel = kernel_index(choice, result->kernel->name);

	claim_if_first(choice, MERIT_SAMPLE, stretch);
	if (result->verdict != VERDICT_CLOSE)
		claim_if_first(choice, firsts[result->verdict], 0);
	if (kernel < CHOICE_KERNELS)
		claim_if_first(choice, MERIT_KERNEL_FIRST, kernel);
	if (result->verdict > VERDICT_DIVERGED)
		return;
	claim_if_worse(choice, MERIT_WORST, 0, result->judgement.differences);
	if (kernel < CHOICE_KERNELS)
		claim_if_worse(choice, MERIT_KERNEL_WORST, kernel, result->judgement.differences);
	if (gravity_of(&result->judgement).breaks_down)
		claim_if_first(choice, MERIT_FIRST_SPECIAL, 0);
}

enum merit choice_consider(struct choice *choice, const struct launch_result *result)
{
	uint64_t stretch = choice->seen++ * CHOICE_STRETCHES / MAX(choice->expected, 1);
	enum merit best = 0;

	memset(choice->won, 0, sizeof choice->won);
	if (result->verdict != VERDICT_IDENTICAL)
		claim_seats(choice, result, MIN(stretch, CHOICE_STRETCHES - 1));
	while (best < MERITS && !choice->won[best])
		best++;
	return best;
}

void choice_seat(struct choice *choice, json_t *details)
{
	for (enum merit merit = 0; merit < MERITS; merit++)
		if (choice->won[merit]) {
			json_decref(choice->won[merit]->details);
			choice->won[merit]->details = json_incref(details);
		}
	json_decref(details);
}

static void list_seat(json_t *list, json_t *details, enum merit merit)
{
	json_t *why = json_object_get(details, "why");

	if (!why) {
		json_set(details, "why", json_pack("[s]", merit_texts[merit]));
		json_append(list, json_incref(details));
	} else if (merit < MERIT_KERNEL_FIRST) {
		json_append(why, json_string(merit_texts[merit]));
	}
}

json_t *choice_close(struct choice *choice)
{
	json_t *list = must(json_array());

	for (enum merit merit = 0; merit < MERITS; merit++)
		for (size_t i = 0; i < CHOICE_STRETCHES; i++) {
			size_t index = merit == MERIT_SAMPLE ? i * STRIDE % CHOICE_STRETCHES : i;
			struct seat *seat = &choice->seats[merit][index];

			if (seat->details)
				list_seat(list, seat->details, merit);
			json_decref(seat->details);
			seat->details = NULL;
		}
	return list;
}
