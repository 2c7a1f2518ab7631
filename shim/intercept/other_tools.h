/* Detects other tools that intercept OpenCL in this process. See lib/store/detections.h. */
#pragma once

#include "lib/store/detections.h"

/* The functions whose arguments `audit` follows. Ends in an entry without a name. */
extern const struct watched_function {
	const char *name;
	enum detection_kind hook_kind;
} watched_functions[];

/* Records the libraries and layers through which this thread's call can pass. */
void other_tools_detect(void);
/* Records a detection, unless an equal one has been recorded. */
void other_tools_record(enum detection_kind kind, const char *value);
/* Adds the detections that the run's record lacks. Only the writer thread calls this. */
void other_tools_update_run(struct run *run);
