/* What all analyses of one capture share: the runner, the devices, the sides and the deadline. */
#pragma once

#include "analysis/explain/explain.h"
#include "analysis/explain/observe/input_restorer.h"
#include "analysis/nonfinite/scan.h"
#include "lib/clc/printf/printf_usage.h"

/* Oclgrind's limits are raised to these, so that it accepts the launches that real devices do. */
#define OCLGRIND_LOCAL_MEMORY MIB(4)
#define OCLGRIND_GLOBAL_MEMORY GIB(2)

#define OPT_DISABLE "-cl-opt-disable"

struct explainer {
	struct reader *reader;
	struct explain_settings settings;
	struct explanation *explanation;
	struct survey survey;
	struct runner *runner;
	struct input_restorer restorer;
	struct order_report order;
	/* The facts about the run so far. */
	const struct facts *run_facts;
	struct printf_cache printf_cache;
	/* Where NaNs and infinities may begin; and the launch taken for the first, or NULL. */
	struct non_finite_scan values;
	const struct non_finite_source *suspected_source;

	/* The targets that --device and --icd choose from; and all targets of this machine. */
	struct catalog selectable, catalog;
	/* Oclgrind, with its limits raised; NULL if it is not installed. */
	const struct target *oclgrind_target;

	/*
	 * The recorded side, and the side as the user gave it. Both load a binary where the
	 * application did.
	 */
	struct side as_recorded, as_given;
	/*
	 * The same two, but built from source where possible, so that experiments can change it.
	 * The third has the recorded flags with the user's --source and --local-size.
	 */
	struct side recorded, other, without_flag_changes;
	/* `recorded` without the optimiser. */
	struct side unoptimised;

	uint64_t began_ns;
	/* The progress of the current phase, for explainer_show_progress(). */
	uint64_t done, total;
};

/* Loads the targets that --icd selects, and all targets of this machine, which include those. */
int catalogs_load(struct catalog *selectable, struct catalog *all, const char *icd,
		  struct arena *arena, struct error *err);
/* The catalog's target that is the same as one of another catalog, or NULL. */
const struct target *find_same_target(const struct catalog *catalog, const struct target *target);
/* Removes the flags that drivers would take from this process's environment. */
void forget_flag_variables(void);

/* explainer_close() must follow in any case. */
int explainer_open(struct explainer *explainer, struct error *err);
void explainer_close(struct explainer *explainer);

/* Sets the runner's deadline to the moment at which this fraction of the budget is spent. */
void explainer_set_deadline(struct explainer *explainer, double part);
/* Sets the runner's deadline to this fraction of the budget from now. */
void explainer_set_deadline_from_now(struct explainer *explainer, double part);
/* False once the deadline has passed, or the capture has proved damaged. */
bool explainer_can_continue(const struct explainer *explainer);
/* Tells the user what is being done; `kernel` may be NULL. */
void explainer_show_progress(const struct explainer *explainer, const char *kernel,
			     const char *activity);
/* The target that is the same device as a recorded one, or NULL. */
const struct target *explainer_recorded_target(const struct explainer *explainer,
					       const struct device *recorded);
/* The other side's target for launches of a recorded device. NULL on failure. */
const struct target *explainer_other_target(const struct explainer *explainer,
					    const struct device *recorded, struct error *err);

/* Reads a launch that the capture's index lists. Returns false if the capture is damaged. */
bool explainer_read_launch(struct explainer *explainer, uint64_t number, struct command *command,
			   struct arena *arena);
/* Whether no launch of the same build came before, as far as the capture shows. */
bool explainer_is_first_of_build(const struct explainer *explainer, const struct command *launch);

/* A device's short name for evidence: "PoCL", "Oclgrind", or a GPU's own name. */
const char *device_title(const struct device *device);
