/* What all inquiries into one capture share: the lab, the devices and the ways to build. */
#pragma once

#include "analysis/explain/explain.h"
#include "analysis/explain/input_restorer.h"
#include "lib/clc/printf/printf_usage.h"

/* What Oclgrind is made to offer, so that it takes what real devices do. */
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
	struct printf_cache printf_cache;

	/* The devices that --device and --icd choose from, and those with all the others. */
	struct catalog selectable, catalog;
	/* Oclgrind, with its limits lifted; NULL if it is not installed. */
	const struct target *oclgrind_target;

	/* These two load a binary where the application did, and change what the user asked. */
	struct side as_recorded, as_given;
	/* These build from source where they can. The last is `other` without its flags. */
	struct side recorded, other, without_flag_changes;
	/* `recorded` without the optimiser. */
	struct side unoptimised;

	uint64_t began_ns;
	/* The steps of the present phase, for explainer_show_progress(). */
	uint64_t done, total;
};

/* explainer_close() must follow in any case. */
int explainer_open(struct explainer *explainer, struct error *err);
void explainer_close(struct explainer *explainer);

/* Lets the lab work until this part of the time budget has gone. */
void explainer_set_deadline(struct explainer *explainer, double part);
/* Likewise, for this part from now on. */
void explainer_set_deadline_from_now(struct explainer *explainer, double part);
/* False once that time is over, or the capture has proved damaged. */
bool explainer_can_continue(const struct explainer *explainer);
/* Tells the user what is being done; `kernel` may be NULL. */
void explainer_show_progress(const struct explainer *explainer, const char *kernel,
			     const char *activity);
/* The device on this machine that a recorded one is, or NULL. */
const struct target *explainer_recorded_target(const struct explainer *explainer,
					       const struct device *recorded);
/* Where launches of a recorded device go. NULL on failure. */
const struct target *explainer_other_target(const struct explainer *explainer,
					    const struct device *recorded, struct error *err);

/* A launch that the index has listed. False if the capture is damaged. */
bool explainer_read_launch(struct explainer *explainer, uint64_t number, struct command *command,
			   struct arena *arena);
/* Whether no launch of the same build came before, as far as the capture shows. */
bool explainer_is_first_of_build(const struct explainer *explainer, const struct command *launch);

/* "PoCL", "Oclgrind", or a GPU's own name. */
const char *device_title(const struct device *device);
