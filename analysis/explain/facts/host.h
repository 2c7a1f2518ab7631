/* Facts about the OpenCL calls of the host program that returned an error. */
#pragma once

#include "analysis/explain/facts/remedy.h"
#include "lib/program/host_place.h"

/* What a failed call was for. */
enum failure_kind {
	FAILURE_LAUNCH,
	FAILURE_ARGUMENT,
	/* A write, a fill, a copy or an unmap. */
	FAILURE_WRITE,
	/* A read or a map. */
	FAILURE_READ,
	FAILURE_BUILD,
	/* Of any other object. */
	FAILURE_CREATION,
	FAILURE_WAIT,
	/* The driver accepted the command, and its event ended in the error. */
	FAILURE_EXECUTION,
	FAILURE_OTHER,
	FAILURE_KINDS,
};

/* The failures of one function with one status and kernel, at one place. */
#define FAILURE_FIELDS \
	FIELD(enum failure_kind, kind, .limit = FAILURE_KINDS) \
	/* The next seven are those of the first struct failed_call, but `count` is the sum. */ \
	FIELD(const char *, call) \
	FIELD(int64_t, status) \
	FIELD(const char *, kernel) \
	FIELD(const char *, cause) \
	FIELD(uint64_t, count) \
	FIELD(uint64_t, launches_before) \
	FIELD(const char *, used_by) \
	/* If a launch used the result: its kernel and number. Otherwise NULL and -1. */ \
	FIELD(const char *, using_kernel) \
	FIELD(int64_t, using_launch) \
	/* That launch, or the host after its read, changed the refused launch's memory. */ \
	FIELD(bool, may_have_fallback) \
	/* The refused launch has SVM or USM, which the host can read without any call. */ \
	FIELD(bool, has_shared_memory) \
	/* The kernel lacked an argument and never ran, and a later result is far from a file. */ \
	FIELD(bool, is_abandoned) \
	LOCAL_FIELD(const struct failed_call *, record) \
	LOCAL_FIELD(const struct host_place *, place) \
	LOCAL_FIELD(const struct host_place *, using_place) \
	/* Of a build. */ \
	LOCAL_FIELD(const char *, log)

struct failure {
	FAILURE_FIELDS
};

/* Did calls fail that the application is not known to have recovered from? */
#define FAILURES_FIELDS \
	LIST_FIELD(struct failure, items, count) \
	/* The process died, or the recorded command exited with an error. */ \
	FIELD(bool, has_ended_badly)

struct failures_fact {
	struct fact fact;
	FAILURES_FIELDS
};

/*
 * Does a refused launch change its memory when it is run in a shape that the device takes? The
 * variant is an index into the failures. The effect is what the application has lost.
 */
#define RESHAPED_LAUNCH_FIELDS \
	FIELD(const char *, device) \
	/* The shape that ran. `global_size` is NULL unless it was rounded up. */ \
	FIELD(const char *, local_size) \
	FIELD(const char *, global_size) \
	/* A second work-group size that ran, or NULL; and whether it gave another result. */ \
	FIELD(const char *, second_size) \
	FIELD(bool, depends_on_size) \
	/* A later launch or upload left that result in the same memory. */ \
	FIELD(bool, is_redone)

struct reshaped_launch_fact {
	struct fact fact;
	RESHAPED_LAUNCH_FIELDS
};

#define HOST_QUESTIONS(X) \
	X(FAILURES, failures, ABOUT_RUN, COST_READING) \
	X(RESHAPED_LAUNCH, reshaped_launch, ABOUT_RUN, COST_BUILDS)
#define HOST_STRUCTS(X) X(FAILURE, failure)
