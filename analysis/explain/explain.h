/* Finds out by experiment why a capture's launches differ elsewhere, and what is wrong in them. */
#pragma once

#include "analysis/explain/finding.h"
#include "lib/base/selection.h"
#include "lib/util/notes.h"
#include "replay/runner/side.h"

/* What it points to must outlive the explanation. */
struct explain_settings {
	const struct side *side;
	const struct selection *selection;
	const struct compare_options *compare_options;
	uint64_t budget_ns;
	/* Told what is being done, and how far the work has got. */
	void (*progress)(const char *activity, uint64_t done, uint64_t total);
};

/* How far the selected launches of one kernel were looked at. */
struct coverage {
	const char *kernel;
	uint64_t launches;
	/* Run on the other side, and found to differ there or to crash. */
	uint64_t compared, differing;
	/* Put through the experiments; and of those, run under Oclgrind in whole or in part. */
	uint64_t examined, simulated;
	/* Could not be run; left out for want of time. */
	uint64_t skipped, unreached;
};

struct explanation {
	struct findings findings;
	/* One for each kernel of each distinct program, and their sum. */
	struct coverage *kernels, total;
	size_t kernel_count;
	/* The devices of the first launch. */
	const struct device *recorded, *other;
	bool has_recorded_device;
	/* What was seen and is no finding; what could not be done, and so may hide something. */
	struct notes notes, gaps;
	bool is_out_of_time;

	struct explainer *explainer;
	struct arena arena;
};

/* explanation_free() must follow in any case, and precede reader_close(). */
int explain(struct reader *reader, const struct explain_settings *settings,
	    struct explanation *explanation, struct error *err);
void explanation_free(struct explanation *explanation);
/* Whether every selected launch was compared, and every kernel examined. */
bool explanation_is_complete(const struct explanation *explanation);
