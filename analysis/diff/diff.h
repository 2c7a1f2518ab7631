/*
 * Compares the captures of two runs and says where each difference comes from. It runs nothing: all
 * that it knows is what the captures show of memory before and after each command. The captures are
 * sides 0 and 1, and a step is one of side 0 unless a side is named.
 *
 * Timelines. Each capture is reduced to a list of steps: launches, uploads, copies and reads. A
 * step has hashes of its arguments and data, and names the steps that produced its inputs. Buffer
 * contents stay in the capture and are read only where hashes differ.
 *
 * Alignment. Two runs need not issue the same commands in the same order. Each step is matched with
 * at most one partner on the other side, by kernel, program, arguments and data flow. A launch or
 * read without a partner is reported as not compared.
 *
 * Verdicts. diff_next() walks side 0 in order. A launch is compared with its partner on the bytes
 * that either of them changed, and a read on the bytes that the host received. Where a difference
 * may be an artefact (another layout, another order of threads, a light capture that has only
 * digests), the verdict is "skipped" with a reason, never "identical" or "diverged".
 *
 * Origins. If a launch's results differ, its inputs are compared too. Some of the differing input
 * values are followed back, through copies and through the host, to the step that wrote them: that
 * is their lineage. Equal inputs mean that the difference is born at this launch. Otherwise the
 * lineage of the worst input names the origin, and an inherited difference has a root: the launch
 * at which it started. A read takes its verdict from the launches that wrote its values, because
 * their types are known there.
 *
 * Uninitialised bytes. Memory that nothing has written differs between two runs of a correct
 * application. Such bytes are never counted as a numerical error. But if they reach the host, or a
 * launch passes them on, the runs are not known to be the same, and the step is skipped.
 *
 * Three or more captures. A multi_diff runs one diff for every two captures and sorts the captures
 * into groups that agree. For recordings of several processes, process_pairing first decides which
 * captures to compare.
 *
 * The module relies on lib/compare for typed comparison, lib/clc for types, lib/program for flags
 * and sources, and analysis/order for what a kernel's source uses.
 *
 *   timeline, timeline_load  a capture as steps
 *   history                  for each memory object, the steps that wrote it
 *   read_cache               cached access to a capture's commands and bytes
 *   align, matcher.h         matches steps; candidates.c finds them, match_score.c scores them
 *   diff.c                   walks the steps and keeps the outcome
 *   compare_launch.c         the verdict on a launch
 *   launch_pair.c            which memory of a launch corresponds to which of its partner
 *   compare_outputs.c        compares what two launches wrote
 *   compare_printf.c         whether two launches may have printed different text
 *   compare_read.c           the verdict on a read
 *   compare_failed_calls     whether both runs had the same failed calls
 *   origin.c                 compares a launch's inputs and names the origin
 *   traced_difference.c      compares an input or a read, and samples values for their lineage
 *   lineage.c                follows a value back to its writer
 *   changes                  how two kernels differ: device, flags, source
 *   launch_changes.c         how two launches differ: sizes, values, aliasing
 *   program_variables.c      differences carried by program-scope variables
 *   uninit                   recognises uninitialised bytes
 *   pointers.c               recognises pointers, which differ from run to run
 *   multi_diff               two or more captures
 *   process_pairing          pairs the processes of two recordings
 *   process_tasks            notices that a process pool divided its work differently
 */
#pragma once

#include "analysis/diff/align.h"
#include "analysis/diff/changes.h"
#include "lib/base/selection.h"
#include "lib/compare/summary.h"
#include "lib/util/notes.h"

/* Why a launch's results differ. */
enum diff_origin {
	ORIGIN_NONE,
	/* The inputs are the same. */
	ORIGIN_BORN,
	/* The inputs differ, but far less than the results. */
	ORIGIN_AMPLIFIED,
	/* An earlier launch left the inputs different. */
	ORIGIN_INHERITED,
	/* The host uploaded different data. */
	ORIGIN_UPLOADED,
	/* The host passed different argument values. */
	ORIGIN_ARGUMENTS,
	/* The inputs were written by a launch or a copy that only one capture has. */
	ORIGIN_UNMATCHED,
	/* Another thread wrote the inputs before the launch in one run only. */
	ORIGIN_REORDERED,
	/*
	 * The runs nearly agree on earlier results, but take them from different buffers, offsets
	 * or moments.
	 */
	ORIGIN_REROUTED,
	/* The inputs differ, and the captures do not show why. */
	ORIGIN_UNKNOWN,
	/* The inputs are the same, but a program-scope variable may differ. */
	ORIGIN_VARIABLE,
	DIFF_ORIGINS,
};

extern const char *const diff_origin_names[DIFF_ORIGINS];
/* The reason for skipping a launch that has no partner. */
extern const char diff_unmatched_reason[];
/* The reason for skipping a launch or a read because of `has_other_tasks`. */
extern const char diff_other_task_reason[];
/* The reason for skipping a read in which only uninitialised bytes differ. */
extern const char diff_uninit_reason[];

/* Where a differing value came from. */
struct lineage {
	/* Inherited, uploaded, unmatched, reordered, rerouted or unknown. */
	enum diff_origin origin;
	/* The step that wrote the value, or 0. An inherited value always names side 0. */
	int side;
	uint32_t step;
	/* Since then the value was copied, or was read by the host and uploaded again. */
	bool via_copy, via_host;
};

#define MAX_LINEAGES 8

/* How an input of a launch, or the data of a read, differs; and where that came from. */
struct traced_difference {
	/* Uninitialised bytes are left out of `difference`, and counted in `uninit_bytes`. */
	struct difference difference;
	uint64_t uninit_bytes;
	/* The distinct lineages of some of the differing values. The worst value comes first. */
	struct lineage lineages[MAX_LINEAGES];
	size_t lineage_count;
	/* For an input: the launch replaced it with data that differs far less. */
	bool is_overwritten;
};

/* A launch that may have left a program-scope variable different in the two runs. */
struct variable_source {
	int side;
	uint32_t step;
	/* The variable's name; "" if the capture lacks the source. */
	const char *name;
};

/* A launch of the first capture, compared with its partner. */
struct diff_launch {
	/* The verdict and the differences. `command` has only its id and launch number. */
	struct launch_result result;
	/* The partner is a step of the second capture, or 0. */
	uint32_t step, partner;
	/* With --expect: the side that differs more from the expected file. */
	int expected_side;

	/* The remaining members are set only if the results differ between the captures. */
	enum diff_origin origin;
	/* The launch at which the difference starts, which may be this one. */
	uint32_t root;
	/* The inputs that differ, worst first. Overwritten inputs come last. */
	struct traced_difference *inputs;
	size_t input_count;
	/* An argument whose uninitialised bytes differ, or -1. */
	int64_t uninit_argument;
	struct changes changes;
	/* With ORIGIN_VARIABLE. */
	struct variable_source variable;
	/*
	 * With ORIGIN_BORN: two arguments that share memory which the launch changes. The indices
	 * are equal if there are none.
	 */
	size_t aliases[2];
	/*
	 * If the launch only rewrote what an earlier, equal launch had left: that launch, which the
	 * other members then describe. Otherwise 0.
	 */
	uint32_t repeats;
};

/* A read or a map that is not identical. */
struct diff_read {
	uint32_t step, partner;
	enum verdict verdict;
	/* Why the read was skipped, or NULL. */
	const char *reason;
	uint64_t size;
	struct traced_difference found;
	/* The launch at which the worst difference starts, or 0. */
	uint32_t root;
};

/* A launch and its partner, whether or not they completed. */
struct launch_pairing {
	struct command commands[2];
	/* For each argument of the first launch: the index of its counterpart, or -1. */
	const int64_t *arguments;
	struct changes changes;
};

/* The launches that a report singles out. */
enum diff_highlight {
	/* The first launch that diverged. */
	HIGHLIGHT_FIRST,
	/* A later launch at which a far larger error starts. */
	HIGHLIGHT_LARGE,
	/* The worst launch that is close or diverged. */
	HIGHLIGHT_WORST,
	HIGHLIGHTS,
};

/*
 * The results so far. Highlights, unmatched counts and the order of the summary are valid only at
 * the end.
 */
struct diff_outcome {
	struct summary summary;
	uint64_t origin_counts[DIFF_ORIGINS];
	/* A highlight exists if its `step` is not 0. */
	struct diff_launch highlights[HIGHLIGHTS];
	/* By side: how many selected launches, and how many reads, have no partner. */
	uint64_t unmatched[2], unmatched_reads[2];
	/* The reads that have a partner. Under a selection, reads are traced but not counted. */
	struct verdict_counts reads;
	/* The first read of each verdict; 0 for none. */
	uint32_t first_reads[VERDICTS];
	struct notes notes;
};

struct diff_settings {
	const struct selection *selection;
	const struct compare_options *compare_options;
	/* For timeline_open(). */
	kernel_lister *list_kernels;
	/*
	 * NULL, unless the selection's launch numbers refer to a third capture. Then it is the diff
	 * of that capture with side 0 of this one.
	 */
	const struct diff *numbering;
	/*
	 * The captures are of pool processes that took different tasks in the two runs, so
	 * different inputs prove nothing, except in a launch whose task is in `unshared_tasks`: no
	 * process of some run did that task. The set is needed only with `has_other_tasks`.
	 */
	bool has_other_tasks;
	const struct map *unshared_tasks;
};

struct diff;

/* Aligns the timelines. They, and what the settings point to, must outlive the diff. */
struct diff *diff_open(struct timeline *first, struct timeline *second,
		       struct diff_settings settings);
void diff_close(struct diff *diff);

/*
 * Compares steps up to the next selected launch of the first capture. Returns 1, or 0 at the end,
 * or -1. The launch is valid until the next call.
 */
int diff_next(struct diff *diff, const struct diff_launch **launch, struct error *err);

const struct diff_outcome *diff_outcome(const struct diff *diff);
struct timeline *diff_timeline(const struct diff *diff, int side);
/* The step of the other side that was matched with `step`, or 0. */
uint32_t diff_partner(const struct diff *diff, int side, uint32_t step);
/* The verdict on a step that diff_next() has passed. */
enum verdict diff_verdict(const struct diff *diff, uint32_t step);
/* The first read whose difference was traced to the launch `step`, or 0. */
uint32_t diff_first_read(const struct diff *diff, uint32_t step);
/* The next selected launch or read after `step` that has no partner, or 0. */
uint32_t diff_next_unmatched(const struct diff *diff, int side, uint32_t step);
/* The next read after `step` that has a partner and is not identical, or 0. */
uint32_t diff_next_read(const struct diff *diff, uint32_t step);

/* These compare again, in full detail, a step that diff_next() has passed. */
int diff_inspect_launch(struct diff *diff, uint32_t step, struct diff_launch *launch,
			struct arena *arena, struct error *err);
int diff_inspect_read(struct diff *diff, uint32_t step, struct diff_read *read, struct arena *arena,
		      struct error *err);
/* The launch `step` must have a partner. */
int diff_pair_launch(struct diff *diff, uint32_t step, struct launch_pairing *pairing,
		     struct arena *arena, struct error *err);

/* At the end: overall_verdict() of the launches and the reads together. */
enum verdict diff_conclusion(const struct diff *diff);
