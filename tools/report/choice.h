/* Decides, as the launches go by, which of them get details on the page. */
#pragma once

#include "replay/sequence/result/summary.h"
#include "tools/json.h"

#define CHOICE_KERNELS 50
#define CHOICE_STRETCHES 150

/* Why a launch is chosen, the best reason first. */
enum merit {
	MERIT_FIRST,
	MERIT_WORST,
	MERIT_FIRST_SPECIAL,
	MERIT_FIRST_FAILED,
	MERIT_FIRST_SKIPPED,
	MERIT_KERNEL_FIRST,
	MERIT_KERNEL_WORST,
	/* The first that is not identical in its stretch of the run. */
	MERIT_SAMPLE,
	MERITS,
};

extern const char *const merit_texts[MERITS];

struct seat {
	/* NULL while it is empty. Seats share the details of a launch. */
	json_t *details;
	/* Good only for difference_order(). */
	struct difference worst;
};

/* Zeroed but for `expected`, it is empty. */
struct choice {
	uint64_t expected, seen;
	struct seat seats[MERITS][CHOICE_STRETCHES];
	/* They must last as long as launches come. */
	const char *kernels[CHOICE_KERNELS];
	/* By merit: what the last launch has won, or NULL. */
	struct seat *won[MERITS];
};

/* The best merit that a launch has so far, or MERITS. If it has one, choice_seat() must follow. */
enum merit choice_consider(struct choice *choice, const struct launch_result *result);
/* Takes over the details. */
void choice_seat(struct choice *choice, json_t *details);
/* An array of all details, those that matter most first, each with its merits as `why`. */
json_t *choice_close(struct choice *choice);
