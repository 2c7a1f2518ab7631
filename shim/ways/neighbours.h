/* The other tools in the process, and what was seen of them. See lib/driver/sightings.h. */
#pragma once

#include "lib/driver/sightings.h"

/* The functions whose arguments `audit` follows. Ends in an entry without a name. */
extern const struct watched_function {
	const char *name;
	enum sighting taker;
} watched_functions[];

/* Notes the libraries and layers through which this thread's call can pass. */
void neighbours_survey(void);
/* Each is kept once. */
void neighbours_note(enum sighting kind, const char *value);
/* Adds what the run lacks. For the thread that writes the capture. */
void neighbours_describe(struct run *run);
