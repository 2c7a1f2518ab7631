/* The state of a diff, and the functions that its files share. See diff.h for the model. */
#pragma once

#include "analysis/diff/diff.h"
#include "analysis/diff/history.h"
#include "lib/compare/severity.h"
#include "lib/compare/unmeasured.h"
#include "lib/util/map.h"

#define MAX_PARENTS 3

/* What later steps need to know about a step of the first capture. The flags are for launches. */
struct step_state {
	enum verdict verdict : 8;
	/* Padding in the results differs. */
	bool has_other_padding : 1;
	/* Skipped because the results have different lengths and layouts. */
	bool has_other_layout : 1;
	/* A difference in the recorded results may not be the work of this launch. */
	bool is_doubtful : 1;
	/* Its inputs differ because threads ran in a different order. */
	bool is_reordered : 1;
	/* Skipped because of one part of the results; the differences in the rest are tolerated. */
	bool is_partly_tolerated : 1;
	/* The results are within the tolerance, or differ only slightly. */
	bool nearly_agrees : 1;
	/* Some results are copied or computed from uninitialised inputs. */
	bool passes_uninit : 1;
	/* Skipped because only uninitialised inputs can account for the difference. */
	bool stems_from_uninit : 1;
	/* The launches from which this step inherited differences, worst first. */
	uint32_t parents[MAX_PARENTS];
	/* As diff_launch.root, and as diff_first_read(). */
	uint32_t root, first_read;
};

struct diff {
	struct timeline *timelines[2];
	struct diff_settings settings;
	struct alignment alignment;
	/* By step of the first capture. */
	struct step_state *states;
	struct history_search searches[2];
	/* By step class of the first capture: whether --kernel selects it. */
	bool *selected_classes;
	/* Caches changes_of_kernels(), by the pair of step classes. */
	struct map known_changes;
	/* By kernel id of the first capture; see program_variables.c. */
	struct map variable_searches;
	/* By memory object of the first capture: note_uploads_without_effect() has examined it. */
	bool *searched_objects;
	/* From a pair of uninitialised words to the first step that passed it on; see uninit.h. */
	struct map uninit;
	uint64_t uninit_count;
	/* A second diff of the same captures that runs ahead of this one, or NULL. */
	struct diff *lookahead;
	/* This diff is the lookahead of another. */
	bool is_lookahead;
	/* The last step that diff_next() has compared, or one beyond it at the end. */
	uint32_t step;
	struct diff_launch current;
	struct arena current_arena;
	struct diff_outcome outcome;
	/* The severity of HIGHLIGHT_LARGE if there is one, else of HIGHLIGHT_FIRST. */
	struct severity highlight_severity;
	struct arena arena;
};

/* A range of bytes within the data of one access, on one side. */
struct access_range {
	struct timeline *timeline;
	uint32_t step;
	struct access access;
	uint64_t offset, size;
};

/* Corresponding memory of two launches: one argument, or a whole access. */
struct range_pair {
	/* Indices in the first launch. `argument` is -1 for a whole access. */
	int64_t argument;
	uint64_t access;
	/* A whole access for which the range pair of an argument stands as well. */
	bool is_repeated;
	struct access_range sides[2];
	/* find_origin() sets this for an input whose uninitialised bytes differ; otherwise 0. */
	uint64_t uninit_element_size;
};

/* A launch and its partner. */
struct launch_pair {
	struct diff *diff;
	uint32_t steps[2];
	struct command commands[2];
	const struct kernel *kernels[2];
	/* For each argument of the first launch: the index of its counterpart, or -1. */
	int64_t *arguments;
	struct range_pair *range_pairs;
	size_t range_pair_count;
	/* One launch changed memory that has no counterpart in the other. */
	bool has_unpaired_output;
	struct arena *arena;
	struct error *err;
};

static inline bool range_is_changed(const struct access_range *range)
{
	return !content_equal(&range->access.before, &range->access.after);
}

/* The content that a launch found, or that a read gave the host. */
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

/* diff.c */

/*
 * Whether any later read is traced to the launch: 1, 0 or -1. This runs the diff a second time,
 * ahead of the first, and so can double its cost.
 */
int diff_reaches_host(struct diff *diff, uint32_t step, struct error *err);

/* launch_pair.c */

/* Pairs up the memory only if both launches have completed. */
int launch_pair_load(struct launch_pair *pair, struct diff *diff, uint32_t step,
		     struct arena *arena, struct error *err);
/* Narrows what the first launch's type excuses to what the second launch's type excuses too. */
int launch_pair_reconcile(const struct launch_pair *pair, struct typed_arg *typed_arg);
/* Finds the name and type of a range pair, as the first launch has them. */
int launch_pair_describe(const struct launch_pair *pair, const struct range_pair *ranges,
			 struct typed_arg *typed_arg);

/* pointers.c */

/* Whether two words point to the same offset in corresponding SVM or USM allocations. */
bool pointers_agree(const struct diff *diff, const uint32_t steps[2], const uint64_t words[2]);
/* Whether the type has a pointer at `offset`, and both words are addresses of host memory. */
bool are_host_pointers(const struct diff *diff, const uint32_t steps[2],
		       const struct typed_arg *typed_arg, uint64_t offset, const uint64_t words[2]);
/* Reads, on each side, the aligned 8 bytes that contain `offset`. False if they are not stored. */
bool read_words(const struct access_range sides[2], const struct content *const contents[2],
		uint64_t offset, uint64_t words[2]);

/* launch_changes.c */

/* Adds everything in which the launches differ, other than the contents of their memory. */
int launch_pair_changes(const struct launch_pair *pair, struct changes *changes);
/* The first argument that shares memory with argument `index`; `index` if no earlier one does. */
size_t argument_alias(const struct command *launch, size_t index);
bool launch_changes_argument(const struct command *launch, size_t index);

/* program_variables.c */

/*
 * Looks for an earlier launch that may have left different values in a program-scope variable that
 * the pair uses. Returns 1, 0 or -1.
 */
int find_variable_source(const struct launch_pair *pair, struct variable_source *source);

/* compare_outputs.c */

struct output_result {
	struct judgement judgement;
	bool has_other_layout;
	/* One side wrote more than the other, and the excess was not compared. */
	bool has_excess;
	/* Only digests differ, and uninitialised bytes or pointers may explain that. */
	bool may_be_only_uninit;
	/* Some values were left out because they come from uninitialised inputs. */
	bool passes_uninit;
};

int compare_outputs(const struct launch_pair *pair, struct output_result *outputs);

/* traced_difference.c */

/* Compares an input or a read. The caller sets `found->difference.typed_arg`. */
int compare_and_trace(struct diff *diff, const struct access_range sides[2],
		      const struct tolerance *tolerance, struct traced_difference *found,
		      struct arena *arena, struct error *err);
/*
 * After compare_and_trace(): traces every differing value until one does not come from an identical
 * or close launch, and puts that lineage first. Returns 1 if the search was complete, 0 if it was
 * given up as too slow, or -1.
 */
int find_unexcused_lineage(struct diff *diff, const struct access_range sides[2],
			   struct traced_difference *found, struct error *err);

/*
 * Whether a read is within the tolerance even with its seemingly uninitialised bytes: 1, 0 or -1.
 * Those may be real results, since a launch seems to write nothing where a recycled allocation
 * already holds the same values.
 */
int read_passes_with_uninit(struct diff *diff, const struct access_range sides[2],
			    const struct typed_arg *typed_arg, struct error *err);

static inline bool traced_difference_exists(const struct traced_difference *found)
{
	return found->difference.comparison.differing || found->difference.unmeasured;
}

/* lineage.c */

/* Finds the writer of a value that differs between the two ranges. */
struct lineage lineage_of_value(struct diff *diff, const struct access_range sides[2],
				struct byte_range value);
/* The launch at which an inherited difference starts; 0 for any other lineage. */
uint32_t lineage_root(const struct diff *diff, const struct lineage *lineage);

/* origin.c */

/* For a launch whose results differ: fills in its inputs, changes, origin and root. */
int find_origin(const struct launch_pair *pair, struct diff_launch *launch);
/* For a launch whose results are identical: adds a note if the host gave it different data. */
int note_uploads_without_effect(const struct launch_pair *pair);
/* Whether any memory differs that the launch may have read: 1, 0 or -1. */
int inputs_differ(const struct launch_pair *pair);

/* compare_printf.c */

/* For a launch whose results agree. Returns 1, 0 or -1. */
int printed_text_may_differ(struct diff *diff, const struct diff_launch *launch,
			    struct arena *arena, struct error *err);

/* compare_launch.c */

/* As diff_inspect_launch(), and also sets the flags of `state`. */
int compare_launch(struct diff *diff, uint32_t step, struct diff_launch *launch,
		   struct step_state *state, struct arena *arena, struct error *err);
/* Whether --launches and --kernel select a launch of the first capture. */
bool diff_selects(const struct diff *diff, uint32_t step);
