/* What all inquiries into one capture share: the lab, the devices and the ways to build. */
#pragma once

#include "analysis/explain/explain.h"
#include "analysis/explain/supply.h"
#include "lib/clc/printf/printing.h"

/* What Oclgrind is made to offer, so that it takes what real devices do. */
#define SIMULATOR_LOCAL_MEMORY MIB(4)
#define SIMULATOR_GLOBAL_MEMORY GIB(2)

#define UNOPTIMISED "-cl-opt-disable"

struct study {
	struct reader *reader;
	struct explain_settings settings;
	struct explanation *explanation;
	struct survey survey;
	struct lab *lab;
	struct supply supply;
	struct order_report order;
	struct printings printings;

	/* The devices that --device and --icd choose from, and those with all the others. */
	struct catalog offered, catalog;
	/* Oclgrind, with its limits lifted; NULL if it is not installed. */
	const struct target *simulator;

	/* These two load a binary where the application did, and change what the user asked. */
	struct side as_recorded, as_given;
	/* These build from source where they can. The last is `other` without its flags. */
	struct side recorded, other, unflagged;
	/* `recorded` without the optimiser. */
	struct side unoptimised;

	uint64_t began_ns;
	/* The steps of the present phase, for study_report(). */
	uint64_t done, total;
};

/* study_close() must follow in any case. */
int study_open(struct study *study, struct error *err);
void study_close(struct study *study);

/* Lets the lab work until this part of the time budget has gone. */
void study_allow(struct study *study, double part);
/* Likewise, for this part from now on. */
void study_allow_more(struct study *study, double part);
/* False once that time is over, or the capture has proved damaged. */
bool study_can_go_on(const struct study *study);
/* Tells the user what is being done; `kernel` may be NULL. */
void study_report(const struct study *study, const char *kernel, const char *activity);
/* The device on this machine that a recorded one is, or NULL. */
const struct target *study_recorded_target(const struct study *study,
					   const struct device *recorded);
/* Where launches of a recorded device go. NULL on failure. */
const struct target *study_other_target(const struct study *study, const struct device *recorded,
					struct error *err);

/* A launch that the index has listed. False if the capture is damaged. */
bool study_read_launch(struct study *study, uint64_t number, struct command *command,
		       struct arena *arena);
/* Whether no launch of the same build came before, as far as the capture shows. */
bool study_is_first_of_build(const struct study *study, const struct command *launch);

/* "PoCL", "Oclgrind", or a GPU's own name. */
const char *device_title(const struct device *device);
