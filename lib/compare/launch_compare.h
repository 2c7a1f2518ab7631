/* The verdict on a launch, from what it left in memory on two sides. */
#pragma once

#include "lib/clc/types/types.h"
#include "lib/compare/unmeasured.h"

enum verdict {
	VERDICT_IDENTICAL,
	VERDICT_CLOSE,
	VERDICT_DIVERGED,
	VERDICT_FAILED,
	VERDICT_SKIPPED,
	VERDICTS,
};

extern const char *const verdict_names[VERDICTS];

struct difference;

/* Receives each measured difference while its bytes are still at hand. */
struct difference_observer {
	/*
	 * `filter` may be NULL. A filter can keep state, so calling it again may spoil the current
	 * judgement.
	 */
	int (*observe)(struct difference_observer *observer, const struct difference *difference,
		       const struct compared_side sides[2], struct difference_filter *filter,
		       struct error *err);
};

/* What the manual calls the JUDGE options. A zeroed struct asks for equal bits. */
struct compare_options {
	struct tolerance tolerance;
	/*
	 * The --type and --expect options, the last first. Each remembers whether it has matched.
	 */
	struct rule *rules;
	struct difference_observer *observer;
	bool ignores_printf;
};

/* These take the text of an option. `arena` must last as long as the options. */
int compare_options_set_ulp(struct compare_options *options, const char *text, struct error *err);
int compare_options_set_rel(struct compare_options *options, const char *text, struct error *err);
int compare_options_set_abs(struct compare_options *options, const char *text, struct error *err);
int compare_options_add_type(struct compare_options *options, const char *text, struct arena *arena,
			     struct error *err);
int compare_options_add_expect(struct compare_options *options, const char *text,
			       struct arena *arena, struct error *err);

/* Marks the rules that may apply to a launch that another process compares, as a shard does. */
int compare_options_mark_used(const struct compare_options *options, struct types *types,
			      const struct command *launch, struct error *err);
void compare_options_forget_used(const struct compare_options *options);
/* Call after the last launch. Fails if a --type or an --expect has never matched an argument. */
int compare_options_check_used(const struct compare_options *options, struct error *err);

#define ARGUMENT_PRINTED_TEXT (-2)

#define TYPED_ARG_FIELDS \
	/* -1 for memory that no argument names; or ARGUMENT_PRINTED_TEXT. */ \
	FIELD(int64_t, argument, "arg", .is_index = true) \
	/* "" if unknown. */ \
	FIELD(const char *, name, "name", .never_null = true) \
	/* The parameter's type as the source has it: "real4*". */ \
	FIELD(const char *, written, "declared") \
	OPTIONAL_FIELD(const struct type, type, NO_KEY) \
	FIELD(enum type_origin, origin, "type_from", .names = type_origin_names, \
	      .limit = FROM_DATA + 1) \
	/* Why the source did not give the type, if it did not. */ \
	FIELD(const char *, reason, NO_KEY) \
	/* Why some bytes may be of another type, or NULL. A type in doubt only serves to */ \
	/* describe a difference: it has no padding, and no tolerance applies to it. */ \
	FIELD(const char *, doubt, "type_doubt") \
	/* The kernel's name, for advice on --type. NULL where no argument names the memory. */ \
	FIELD(const char *, kernel, NO_KEY) \
	FIELD(bool, is_const, NO_KEY) \
	/* The program also takes this memory for integers. */ \
	FIELD(bool, takes_integers, NO_KEY) \
	/* Nothing shows that the floats are results of arithmetic. */ \
	FIELD(bool, may_be_copied, NO_KEY) \
	/* A change in the gaps of the structs would be a store past a member. */ \
	FIELD(bool, may_overrun, NO_KEY) \
	/* The root memory object, the launch's access, and the bytes within that access. */ \
	FIELD(uint64_t, memory, "memory") \
	FIELD(uint64_t, access, NO_KEY) \
	FIELD(uint64_t, offset, NO_KEY) \
	FIELD(uint64_t, size, NO_KEY) \
	/* All zeros unless the argument is an image. */ \
	FIELD(struct image, image, NO_KEY)

/*
 * The bytes of an argument, and the type that they are read as. Types and parameter names last as
 * long as the `struct types` that they came from.
 */
struct typed_arg {
	TYPED_ARG_FIELDS
};

/* The user's tolerance, restricted by any doubt about the argument's type. */
struct tolerance typed_arg_tolerance(const struct typed_arg *typed_arg,
				     const struct tolerance *given);
/* Gives the coordinates of an element. Returns false unless the elements are pixels. */
bool typed_arg_pixel(const struct typed_arg *typed_arg, uint64_t index, uint64_t at[3]);

#define TEXT_DIFFERENCE_FIELDS \
	/* The number of all lines, and of the lines that the other side lacks. */ \
	ARRAY_FIELD(uint64_t, lines, 2, NO_KEY) \
	ARRAY_FIELD(uint64_t, lone_lines, 2, NO_KEY) \
	/* The first line that the other side lacks, or NULL. */ \
	ARRAY_FIELD(const char *, first, 2, NO_KEY)

/* How the printed texts of a launch differ. The reference comes first. */
struct text_difference {
	TEXT_DIFFERENCE_FIELDS
};

#define DIFFERENCE_FIELDS \
	FIELD(struct typed_arg, typed_arg, NO_KEY) \
	/* Identical if only padding differs; skipped if the bytes cannot decide. */ \
	FIELD(enum verdict, verdict, "verdict", .names = verdict_names, .limit = VERDICTS) \
	/* Skipped because only addresses of buffers differ; see address_filter.h. */ \
	FIELD(bool, has_only_addresses, NO_KEY) \
	FIELD(struct comparison, comparison, NO_KEY) \
	/* Set if a light capture lacks the bytes. Only `type` and `elements` are then known. */ \
	OPTIONAL_FIELD(const struct unmeasured, unmeasured, NO_KEY) \
	/* Set for ARGUMENT_PRINTED_TEXT. The elements of the comparison are then lines. */ \
	OPTIONAL_FIELD(const struct text_difference, text, NO_KEY) \
	/* Further arguments that are the same bytes. */ \
	LIST_FIELD(uint64_t, aliases, alias_count, "aliases") \
	/* The file of --expect, if that was the reference. */ \
	FIELD(const char *, expected, "expected")

/* How one argument, or the printed text, differs between the two sides. */
struct difference {
	DIFFERENCE_FIELDS
};

/* Why no tolerance applies, or NULL: a doubt about the type, or values that look like integers. */
const char *difference_doubt(const struct difference *difference);

#define JUDGEMENT_FIELDS \
	/* Identical, close or diverged; or skipped, with a reason, if the bytes cannot decide. */ \
	FIELD(enum verdict, verdict, NO_KEY, .limit = VERDICTS) \
	FIELD(const char *, reason, NO_KEY) \
	/* Worst first. An identical launch can have differences in padding. */ \
	LIST_FIELD(struct difference, differences, count, NO_KEY)

/* The result of comparing one launch. */
struct judgement {
	JUDGEMENT_FIELDS
};

/*
 * Compares the recorded outputs of a launch in STATE_DONE with `others`, which has one source for
 * each access. The launch is from the capture of `types`. Fails if the capture is damaged, or if a
 * file of --expect does not fit.
 */
int launch_compare(const struct compare_options *options, struct types *types,
		   const struct command *launch, const struct byte_source *others,
		   struct judgement *judgement, struct arena *arena, struct error *err);
/*
 * As launch_compare(), but between two executions. --expect is ignored, unless `references` is
 * NULL, which stands for the recording.
 */
int launch_compare_executions(const struct compare_options *options, struct types *types,
			      const struct command *launch, const struct byte_source *references,
			      const struct byte_source *others, struct judgement *judgement,
			      struct arena *arena, struct error *err);

/* Finds the bytes of another side whose memory is laid out differently, as in a second capture. */
struct side_locator {
	/*
	 * Whether there is anything to compare in an access. If not, no types need be found for it.
	 */
	bool (*may_differ)(struct side_locator *locator, uint64_t access);
	/*
	 * Finds the argument's bytes on the other side, and reduces its size if that side has
	 * fewer. Returns 1, or 0 if the argument is not to be compared, or -1.
	 */
	int (*locate)(struct side_locator *locator, struct typed_arg *typed_arg,
		      struct compared_side *other, struct difference_filter **filter,
		      struct error *err);
};

/* As launch_compare(), but without --expect. */
int launch_compare_with_locator(const struct compare_options *options, struct types *types,
				const struct command *launch, struct side_locator *locator,
				struct judgement *judgement, struct arena *arena,
				struct error *err);

/* Orders verdicts, the worst last. A known divergence outweighs a launch that was not compared. */
static inline int verdict_rank(enum verdict verdict)
{
	return verdict == VERDICT_DIVERGED ? VERDICTS : (int)verdict;
}

/* Negative if `a` is worse than `b`, as for qsort(). */
int difference_order(const struct difference *a, const struct difference *b);
/*
 * Appends a copy of the difference. If its verdict is worse, the judgement takes that and `reason`.
 */
void judgement_add(struct judgement *judgement, const struct difference *difference,
		   const char *reason, struct arena *arena);
/* Puts the worst difference first. */
void judgement_sort(struct judgement *judgement);
