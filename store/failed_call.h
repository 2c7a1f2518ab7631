/* An OpenCL call that returned an error. The conventions are those of store/records.h. */
#pragma once

#include <stdint.h>

#include "store/records.h"

/* What the application did about the error. */
enum recovery {
	/* It never got what the call should have done. */
	RECOVERY_NONE,
	/* A later call did the same job, with other arguments or by other means. */
	RECOVERY_RETRIED,
	/* The call only asks, searches or releases, so no result depends on its success. */
	RECOVERY_NEEDLESS,
};

struct call_argument {
	/* A name: that of the specification. */
	const char *name;
	/* For people: "4096", "{64, 64}", "kernel scale", "NULL". */
	const char *value;
};

/* Stands for all failures that have the same call, status and arguments. */
struct failed_call {
	uint64_t id;
	/* The OpenCL function; a name. */
	const char *call;
	int64_t status;
	/* The kernel that the call was about, if any. */
	const char *kernel;
	/* The rule or limit that was broken, if known: "8192 items; the device allows 4096". */
	const char *cause;
	enum recovery recovery;
	uint64_t count;
	/* Of the first failure: how many launches came before it, and the last command before it.
	 */
	uint64_t launches_before, after_command;
	uint64_t thread, site;
	struct call_argument *arguments;
	size_t argument_count;
};

extern const char *const recovery_names[];
