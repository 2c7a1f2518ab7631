/* The other tools in the process, and what was seen of them. See lib/store/detections.h. */
#pragma once

#include "lib/store/detections.h"

/* The functions whose arguments `audit` follows. Ends in an entry without a name. */
extern const struct watched_function {
	const char *name;
	enum detection_kind hook_kind;
} watched_functions[];

/* Notes the libraries and layers through which this thread's call can pass. */
void other_tools_detect(void);
/* Each is kept once. */
void other_tools_record(enum detection_kind kind, const char *value);
/* Adds what the run lacks. For the thread that writes the capture. */
void other_tools_update_run(struct run *run);
