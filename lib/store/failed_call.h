/* An OpenCL call that returned an error. The conventions are those of lib/store/records.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/store/records.h"

/* What the application did about the error. */
enum recovery {
	/* The application used what the call should have made, or went no further. */
	RECOVERY_NONE,
	/* A later call did the same work, or the application went on without the call's result. */
	RECOVERY_RECOVERED,
	/* The call was a query, a search or a release, or was for zero bytes or work-items. */
	RECOVERY_NEEDLESS,
	/* Another kernel then wrote the launch's memory, as a fallback or as the next stage. */
	RECOVERY_UNCERTAIN,
};

static inline bool may_have_lost_work(enum recovery recovery)
{
	return recovery == RECOVERY_NONE || recovery == RECOVERY_UNCERTAIN;
}

/* The cause of a failure that came after its call had succeeded. */
#define FAILED_AT_EXECUTION "the command was accepted, and its event ended with this status"

struct call_argument {
	/* A name: the parameter's, as in the specification. */
	const char *name;
	/* Text for people: "4096", "{64, 64}", "buffer 2 (64 bytes)", "NULL". */
	const char *value;
};

/* One record stands for all failures that have the same call, status and arguments. */
struct failed_call {
	uint64_t id;
	/* The OpenCL function; a name. */
	const char *call;
	/* 0 if the function has no error code, and returned NULL. */
	int64_t status;
	/* The kernel that the call was about, if any. */
	const char *kernel;
	/* The rule or limit that was broken, if known: "8192 items; the device allows 4096". */
	const char *cause;
	enum recovery recovery;
	uint64_t count;
	/* How many launches came before the first failure. */
	uint64_t launches_before;
	uint64_t thread, site;
	/* The command of the first failure; 0 if the call made none. */
	uint64_t command;
	/* The first call that used what this one should have made, and its command; if any. */
	const char *used_by;
	uint64_t using_command;
	/* Empty if the record counts failures with many different arguments. */
	struct call_argument *arguments;
	size_t argument_count;
};

/* In the order of their first failures. */
struct failed_calls {
	const struct failed_call *items;
	size_t count;
	/* False if the capture cannot tell: it is of format 1, or was written by a replay. */
	bool is_known;
	/* The capture, which has their sites. */
	struct reader *reader;
};

extern const char *const recovery_names[];
