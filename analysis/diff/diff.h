/*
 * Compares two captures, launch by launch in the order of the first, and tells where each
 * difference comes from. Steps are those of the first capture unless a side is named.
 */
#pragma once

#include "analysis/diff/align.h"
#include "analysis/diff/changes.h"
#include "lib/base/selection.h"
#include "lib/util/notes.h"
#include "replay/sequence/result/summary.h"

/* Why a launch's results differ. */
enum diff_origin {
	ORIGIN_NONE,
	/* Its inputs are the same. */
	ORIGIN_BORN,
	/* They differ, but far less than its results. */
	ORIGIN_AMPLIFIED,
	/* They differ, as an earlier launch left them; as the host gave them. */
	ORIGIN_INHERITED,
	ORIGIN_UPLOADED,
	/* It was passed other values. */
	ORIGIN_ARGUMENTS,
	/* A launch or a copy that only one capture has wrote its inputs. */
	ORIGIN_UNMATCHED,
	/* Another thread wrote its inputs before it in one run, and after it in the other. */
	ORIGIN_REORDERED,
	/* Its inputs are results on which the runs nearly agree, from another place or moment. */
	ORIGIN_REROUTED,
	/* Its inputs differ, and the captures do not show why. */
	ORIGIN_UNKNOWN,
	/* Its inputs are the same, but an earlier launch could set a program-scope variable apart.
	 */
	ORIGIN_VARIABLE,
	DIFF_ORIGINS,
};

extern const char *const diff_origin_names[DIFF_ORIGINS];
/* The reason for skipping a launch that has no partner. */
extern const char diff_unmatched_reason[];
/* The reason for skipping a launch or a read because of `has_other_tasks`. */
extern const char diff_other_task_reason[];
/* The reason for skipping a read in which only garbage differs. */
extern const char diff_uninit_reason[];

/* Who wrote bytes that differ. */
struct lineage {
	/* Inherited, uploaded, unmatched, reordered, rerouted or unknown. */
	enum diff_origin origin;
	/* The launch or the transfer, or 0. What is inherited is always from side 0. */
	int side;
	uint32_t step;
	/* How the bytes travelled since: in a copy; read by the host and uploaded again. */
	bool via_copy, via_host;
};

#define MAX_LINEAGES 8

/* How memory differs as a launch finds it, or as the host reads it. */
struct traced_difference {
	/* Bytes that were never written on either side are left out. */
	struct difference difference;
	uint64_t uninit_bytes;
	/* From samples of the differing values, the worst first. */
	struct lineage lineages[MAX_LINEAGES];
	size_t lineage_count;
	/* Of an input: the launch replaced it with something far less different. */
	bool is_overwritten;
};

/* A launch that can have left a program-scope variable different in the two runs. */
struct variable_source {
	int side;
	uint32_t step;
	/* "" if the capture has no source to tell. */
	const char *name;
};

struct diff_launch {
	/* Has the verdict and the judgement. Of the command, only the number is always there. */
	struct launch_result result;
	/* The partner is a step of the second capture, or 0. */
	uint32_t step, partner;
	/* The capture that is held against the file of --expect in the worst difference. */
	int expected_side;

	/* The rest is for launches whose results differ between the captures. */
	enum diff_origin origin;
	/* The launch at which the difference starts, which may be this one. */
	uint32_t root;
	/* Worst first, but those that were overwritten last. */
	struct traced_difference *inputs;
	size_t input_count;
	/* An argument with bytes that were never written and differ, or -1. */
	int64_t uninit_argument;
	struct changes changes;
	/* With ORIGIN_VARIABLE. */
	struct variable_source variable;
	/* With ORIGIN_BORN: two arguments that share memory which the launch changes; else equal.
	 */
	size_t aliases[2];
	/* If it left memory as an earlier launch just like it had: that one, which all is about. */
	uint32_t repeats;
};

/* A read or a map that is not identical. */
struct diff_read {
	uint32_t step, partner;
	enum verdict verdict;
	/* If it was skipped. */
	const char *reason;
	uint64_t size;
	struct traced_difference found;
	/* The launch at which the worst of it starts, or 0. */
	uint32_t root;
};

enum diff_highlight {
	/* The first launch that diverged. */
	HIGHLIGHT_FIRST,
	/* Where a far larger error than that starts. */
	HIGHLIGHT_LARGE,
	/* The worst launch that is close or diverged. */
	HIGHLIGHT_WORST,
	HIGHLIGHTS,
};

/* What has come out so far. Highlights and the order of the summary wait for the end. */
struct diff_outcome {
	struct summary summary;
	uint64_t origin_counts[DIFF_ORIGINS];
	/* Those that there are have a step. */
	struct diff_launch highlights[HIGHLIGHTS];
	/* The selected launches of each side that have no partner; likewise the reads. */
	uint64_t unmatched[2], unmatched_reads[2];
	/* The reads that have one. Under a selection, reads are followed but not counted. */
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
	/* If launch numbers are those of a third capture: its diff with this one's first. */
	const struct diff *numbering;
	/* The captures are of workers that took other tasks, so other inputs prove nothing. */
	bool has_other_tasks;
};

struct diff;

/* Aligns the two. They and what the settings point to must outlive the diff. */
struct diff *diff_open(struct timeline *first, struct timeline *second,
		       struct diff_settings settings);
void diff_close(struct diff *diff);

/*
 * The next selected launch of the first capture: returns 1, or 0 after the last, or -1. The result
 * is valid until the next call.
 */
int diff_next(struct diff *diff, const struct diff_launch **launch, struct error *err);

const struct diff_outcome *diff_outcome(const struct diff *diff);
struct timeline *diff_timeline(const struct diff *diff, int side);
uint32_t diff_partner(const struct diff *diff, int side, uint32_t step);
/* Of a step that diff_next() has passed. */
enum verdict diff_verdict(const struct diff *diff, uint32_t step);
/* The first read that saw a difference which came from a launch, or 0. */
uint32_t diff_first_read(const struct diff *diff, uint32_t step);
/* The next launch or read after `step` that counts and has no partner, or 0. */
uint32_t diff_next_unmatched(const struct diff *diff, int side, uint32_t step);
/* The next read after `step` that has a partner and is not identical, or 0. */
uint32_t diff_next_read(const struct diff *diff, uint32_t step);

/* These look again at a step that diff_next() has passed. */
int diff_inspect_launch(struct diff *diff, uint32_t step, struct diff_launch *launch,
			struct arena *arena, struct error *err);
int diff_inspect_read(struct diff *diff, uint32_t step, struct diff_read *read, struct arena *arena,
		      struct error *err);

/* At the end: overall_verdict() of the launches and the reads together. */
enum verdict diff_conclusion(const struct diff *diff);
