/* What the parts of a diff share. */
#pragma once

#include "analysis/diff/diff.h"
#include "analysis/diff/history.h"
#include "lib/compare/severity.h"
#include "lib/compare/unmeasured.h"
#include "lib/util/map.h"

#define MAX_PARENTS 3

/* What is kept of a step of the first capture. */
struct step_state {
	enum verdict verdict : 8;
	/* Of a launch: its padding differs; it was skipped since its memory has another layout. */
	bool has_other_padding : 1, has_other_layout : 1;
	/* Of a launch: what was recorded may not be its doing alone. */
	bool is_doubtful : 1;
	/* Of a launch: it was skipped since it met other threads' work in another order. */
	bool is_reordered : 1;
	/* Of a launch: it was skipped for a part, and what differs in the rest does not count. */
	bool is_partly_tolerated : 1;
	/* Of a launch: its results are tolerated, or differ only slightly. */
	bool nearly_agrees : 1;
	/* Of a launch: some of what it stored is garbage from its inputs. */
	bool passes_uninit : 1;
	/* Of a launch: it was skipped since only garbage can account for its results. */
	bool stems_from_uninit : 1;
	/* The launches whose differences it took in, the worst first. */
	uint32_t parents[MAX_PARENTS];
	uint32_t root, first_read;
};

struct diff {
	struct timeline *timelines[2];
	struct diff_settings settings;
	struct alignment alignment;
	struct step_state *states;
	struct history_search searches[2];
	/* By variant of the first capture. */
	bool *selected_classes;
	/* How two kernels differ is asked for each of their launches. By their variants. */
	struct map known_changes;
	/* See variables.c. By a kernel of the first capture. */
	struct map variable_searches;
	/* By store of the first capture: it has been searched for uploads without effect. */
	bool *searched_objects;
	/* See garbage.h. By a pair of words: the step that first passed it on. */
	struct map uninit;
	uint64_t uninit_count;
	/* NULL, or the same comparison, run ahead of this one; and whether this is such a one. */
	struct diff *lookahead;
	bool is_lookahead;
	uint32_t step;
	struct diff_launch current;
	struct arena current_arena;
	struct diff_outcome outcome;
	/* Of the later of the first divergence and the large one. */
	struct severity highlight_severity;
	struct arena arena;
};

/* Bytes of an access's data on one side. */
struct access_range {
	struct timeline *timeline;
	uint32_t step;
	struct access access;
	uint64_t offset, size;
};

/* The same memory of a launch on both sides: an argument, or all of an access. */
struct range_pair {
	/* Of the first side; the argument is -1 for all of the access. */
	int64_t argument;
	uint64_t access;
	/* Whether another slot stands for these bytes too. */
	bool is_repeated;
	struct access_range sides[2];
	/* Set by find_origin() for an input whose garbage differs; else 0. */
	uint64_t uninit_element_size;
};

/* Two launches side by side. */
struct launch_pair {
	struct diff *diff;
	uint32_t steps[2];
	struct command commands[2];
	const struct kernel *kernels[2];
	/* By argument of the first: the index of the second's, or -1. */
	int64_t *arguments;
	struct range_pair *range_pairs;
	size_t range_pair_count;
	/* One of them changed memory to which the other has nothing that corresponds. */
	bool has_unpaired_output;
	struct arena *arena;
	struct error *err;
};

static inline bool range_is_changed(const struct access_range *range)
{
	return !content_equal(&range->access.before, &range->access.after);
}

/* The bytes as a launch found them, or as a read gave them. */
static inline const struct content *range_as_seen(const struct access_range *range)
{
	return range->timeline->steps[range->step].role == ROLE_READ ? &range->access.after
								     : &range->access.before;
}

static inline bool range_pair_is_changed(const struct range_pair *ranges)
{
	return range_is_changed(&ranges->sides[0]) || range_is_changed(&ranges->sides[1]);
}

static inline uint64_t common_size(const struct access_range sides[2])
{
	return MIN(sides[0].size, sides[1].size);
}

/* diff.c: whether a read is traced to a launch's difference: 1, 0 or -1. Can double the cost. */
int diff_reaches_host(struct diff *diff, uint32_t step, struct error *err);

/* pair.c */
int launch_pair_load(struct launch_pair *pair, struct diff *diff, uint32_t step,
		     struct arena *arena, struct error *err);
/* Narrows what the first launch's subject excuses to what the second launch's excuses too. */
int launch_pair_reconcile(const struct launch_pair *pair, struct typed_arg *typed_arg);
int launch_pair_describe(const struct launch_pair *pair, const struct range_pair *ranges,
			 struct typed_arg *typed_arg);

/* pointers.c: whether two words point to the same place in allocations that correspond. */
bool pointers_agree(const struct diff *diff, const uint32_t steps[2], const uint64_t words[2]);
/* Whether the subject declares a pointer at `offset`, and both words are the hosts' addresses. */
bool are_host_pointers(const struct diff *diff, const uint32_t steps[2],
		       const struct typed_arg *typed_arg, uint64_t offset, const uint64_t words[2]);
/* Reads the aligned word around a value on each side; false if there is none. */
bool read_words(const struct access_range sides[2], const struct content *const contents[2],
		uint64_t offset, uint64_t words[2]);

/* circumstances.c: how the launches differ apart from what their memory holds. */
int launch_pair_changes(const struct launch_pair *pair, struct changes *changes);
/* The earlier argument with which a launch's argument shares memory, or `index`. */
size_t argument_alias(const struct command *launch, size_t index);
bool launch_changes_argument(const struct command *launch, size_t index);

/* variables.c: returns 1 if there is such a launch before the pair, or 0, or -1. */
int find_variable_source(const struct launch_pair *pair, struct variable_source *source);

/* outputs.c */
struct output_result {
	struct judgement judgement;
	bool has_other_layout;
	/* One side wrote more than the other, and that was not compared. */
	bool has_excess;
	/* Only digests differ, and those of memory that differed before as well. */
	bool may_be_only_uninit;
	/* Values were left out since they come from garbage in the inputs. */
	bool passes_uninit;
};

int compare_outputs(const struct launch_pair *pair, struct output_result *outputs);

/* discrepancy.c */
/* Compares what launches found or reads gave. `found->difference.subject` must be there. */
int compare_and_trace(struct diff *diff, const struct access_range sides[2],
		      const struct tolerance *tolerance, struct traced_difference *found,
		      struct arena *arena, struct error *err);
/*
 * Then follows every differing value, until one is not from a launch that is identical or close,
 * and puts that trail first. Returns 1, or 0 if that would take too long, or -1.
 */
int find_unexcused_lineage(struct diff *diff, const struct access_range sides[2],
			   struct traced_difference *found, struct error *err);

/*
 * Whether a read passes the tolerance, garbage included: 1, 0 or -1. A launch seems to write
 * nothing where a recycled allocation already holds the same results.
 */
int read_passes_with_uninit(struct diff *diff, const struct access_range sides[2],
			    const struct typed_arg *typed_arg, struct error *err);

static inline bool traced_difference_exists(const struct traced_difference *found)
{
	return found->difference.comparison.differing || found->difference.unmeasured;
}

/* trail.c: who wrote a value that differs between the stretches. */
struct lineage lineage_of_value(struct diff *diff, const struct access_range sides[2],
				struct byte_range value);
/* The launch at which the difference that a trail leads to starts, or 0. */
uint32_t lineage_root(const struct diff *diff, const struct lineage *lineage);

/* onset.c: fills in the inputs, the changes, the onset and the root. */
int find_origin(const struct launch_pair *pair, struct diff_launch *launch);
/* For a launch with the same results: notes whether the host had given it other data. */
int note_uploads_without_effect(const struct launch_pair *pair);
/* Whether memory differs that a launch with the same results may have read; or -1. */
int inputs_differ(const struct launch_pair *pair);

/* printed.c: for launches whose results agree. Returns 1, 0 or -1. */
int printed_text_may_differ(struct diff *diff, const struct diff_launch *launch,
			    struct arena *arena, struct error *err);

/* launch.c: diff_inspect_launch(), which also tells what is to be kept of the launch. */
int compare_launch(struct diff *diff, uint32_t step, struct diff_launch *launch,
		   struct step_state *state, struct arena *arena, struct error *err);
bool diff_selects(const struct diff *diff, uint32_t step);
