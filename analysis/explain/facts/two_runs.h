/* Facts about a place at which the results of two recorded runs start to differ. */
#pragma once

#include "analysis/explain/facts/remedy.h"
#include "lib/program/host_place.h"

/* As indices, these are the same as REFERENCE and OTHER. */
enum {
	RUN_A,
	RUN_B,
	RUNS,
};

static inline unsigned other_run(unsigned run)
{
	return run == RUN_A ? RUN_B : RUN_A;
}

static inline const char *run_letter(unsigned run)
{
	return run == RUN_A ? "A" : "B";
}

/* In the order in which they are listed, which is from the most telling to the least. */
enum host_change_kind {
	/* A kernel of another name, or code that is not text. */
	HOST_KERNEL,
	/* Some lines of the source or of a header. */
	HOST_SOURCE,
	HOST_DEFINE,
	/* An argument that is passed by value. */
	HOST_VALUE,
	HOST_WORK_GROUP,
	HOST_RANGE,
	HOST_OFFSET,
	/* The size, kind or format of an argument's memory, or which arguments share memory. */
	HOST_MEMORY,
	/* The data was written by a launch or a copy that only one run has. */
	HOST_LONE_COMMAND,
	/* The data is taken from another buffer, offset or moment. */
	HOST_ROUTE,
	HOST_UPLOAD,
	/* The host is not blamed for the last two. Compiler flags are a cause of their own. */
	HOST_FLAGS,
	/* The data was left different by earlier launches, or was never written. */
	HOST_CARRIED,
	HOST_CHANGE_KINDS,
};

#define HOST_CHANGE_FIELDS \
	FIELD(enum host_change_kind, kind, .limit = HOST_CHANGE_KINDS) \
	/* The macro, argument or header; NULL if there is none. */ \
	FIELD(const char *, name) \
	/* What each run has, or NULL for nothing. */ \
	ARRAY_FIELD(const char *, texts, RUNS) \
	/* The line that the change governs, in the suspect's source. */ \
	FIELD(struct source_location, location) \
	FIELD(bool, is_line_guessed) \
	/* For data: how it differs, if that is known. */ \
	OPTIONAL_FIELD(const struct difference, data) \
	/* The command that wrote the data, or NULL: a kernel's name or an OpenCL function. */ \
	FIELD(const char *, writer) \
	FIELD(bool, is_writer_launch) \
	FIELD(unsigned, writer_run, .limit = RUNS) \
	/* A launch's number. For a transfer, how many launches came before it. */ \
	FIELD(uint64_t, writer_number) \
	/* Where the host program issued it, or NULL. */ \
	LOCAL_FIELD(const struct host_place *, writer_place) \
	/* How the suspect launch can be given its partner's; NULL if it cannot. */ \
	LOCAL_FIELD(const struct swap *, swap)

/* One thing that the hosts of the two runs did differently. */
struct host_change {
	HOST_CHANGE_FIELDS
};

/* Did the hosts give the launch anything different? This is read from the captures. */
#define HOST_CHANGES_FIELDS \
	LIST_FIELD(struct host_change, changes, change_count) \
	/* The run that the finding's launch is from. */ \
	FIELD(unsigned, suspect, .limit = RUNS) \
	/* The results part at a read by the host, so there is no launch to swap in. */ \
	FIELD(bool, is_at_read) \
	/* The results have different lengths, as partial sums of other work-groups do. */ \
	FIELD(bool, has_other_layout) \
	/* Whether the captures show what the host got of the results; and the worst of it. */ \
	FIELD(bool, is_reach_known) \
	OPTIONAL_FIELD(const struct difference, reach) \
	/* A later launch of another kind wrote what that read got. */ \
	FIELD(bool, is_reach_indirect) \
	/* How often each run launches the kernel. */ \
	ARRAY_FIELD(uint64_t, launch_counts, RUNS) \
	/* The worst read before, from which the host may have computed what it gave; or NULL. */ \
	OPTIONAL_FIELD(const struct difference, earlier_read) \
	/* How many launches of A came before that read. */ \
	FIELD(uint64_t, earlier_read_after)

struct host_changes_fact {
	struct fact fact;
	HOST_CHANGES_FIELDS
};

/*
 * Do the two launches differ on one device too, and which of the host's changes does that take?
 * `effect` is the difference there.
 */
#define SWAPS_FIELDS \
	FIELD(const char *, device) \
	/* Whether each run's launch gives its recorded result there. */ \
	ARRAY_FIELD(bool, reproduces, RUNS) \
	/* The partner's result varies by as much as the runs differ, so nothing was swapped. */ \
	FIELD(bool, is_noisy) \
	/* The time ran out, so a failed execution may have passed for a swap that did not help. \
	 */ \
	FIELD(bool, is_interrupted) \
	/* The fewest changes to undo for the suspect to agree with its partner. */ \
	LIST_FIELD(struct host_change, needed, needed_count) \
	/* AGREEMENT_NONE if all swaps failed, and `needed` is what cannot be swapped. */ \
	FIELD(enum agreement, agreement, .limit = AGREEMENTS) \
	/* As it is, the suspect gives its partner's result on the partner's device. */ \
	FIELD(bool, depends_on_device) \
	/* The results in `effect` have the same sum; or the same mean, maximum or minimum. */ \
	FIELD(bool, has_same_sum) \
	FIELD(bool, has_same_measure) \
	/* They are the same values in other places. */ \
	FIELD(bool, is_rearranged) \
	/* They are a few for each work-group; and they are plain numbers, and the only output. */ \
	FIELD(bool, is_per_group) \
	FIELD(bool, has_one_output) \
	FIELD(bool, uses_atomics)

struct swaps_fact {
	struct fact fact;
	SWAPS_FIELDS
};

#define TWO_RUNS_QUESTIONS(X) \
	X(HOST_CHANGES, host_changes, ABOUT_TWO_RUNS, COST_READING) \
	X(SWAPS, swaps, ABOUT_TWO_RUNS, COST_BUILDS)
#define TWO_RUNS_STRUCTS(X) X(HOST_CHANGE, host_change)
