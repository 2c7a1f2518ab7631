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

/* Is shown the bytes behind each difference that was measured, while they are at hand. */
struct difference_observer {
	/* The sieve may be NULL. Asking it again can spoil the judgement that is being made. */
	int (*observe)(struct difference_observer *observer, const struct difference *difference,
		       const struct compared_side sides[2], struct difference_filter *filter,
		       struct error *err);
};

/* The JUDGE options. Zeroed, it asks for equal bits. */
struct compare_options {
	struct tolerance tolerance;
	/* --type and --expect, which remember whether they have matched an argument. */
	struct rule *rules;
	struct difference_observer *observer;
	bool ignores_printf;
};

/* Each takes the option's text. `arena` must last as long as the judge. */
int compare_options_set_ulp(struct compare_options *options, const char *text, struct error *err);
int compare_options_set_rel(struct compare_options *options, const char *text, struct error *err);
int compare_options_set_abs(struct compare_options *options, const char *text, struct error *err);
int compare_options_add_type(struct compare_options *options, const char *text, struct arena *arena,
			     struct error *err);
int compare_options_add_expect(struct compare_options *options, const char *text,
			       struct arena *arena, struct error *err);

/* For a launch that another process judges: counts the rules that may name it as used. */
int compare_options_mark_used(const struct compare_options *options, struct types *types,
			      const struct command *launch, struct error *err);
void compare_options_forget_used(const struct compare_options *options);
/* After the last launch: fails if a --type or an --expect has matched no argument of any. */
int compare_options_check_used(const struct compare_options *options, struct error *err);

#define ARGUMENT_PRINTED_TEXT (-2)

/* What an argument is taken for. Types and parameter names last as long as the `types`. */
struct typed_arg {
	/* -1 for memory that no argument names; or ARGUMENT_PRINTED_TEXT. */
	int64_t argument;
	/* "" if unknown. `written` is the parameter's type in the source: "real4*". */
	const char *name, *written;
	const struct type *type;
	enum type_origin origin;
	/* Why the source did not give the type, if it did not. */
	const char *reason;
	/*
	 * Why some bytes may be of another type, or NULL. A type in doubt only words a difference:
	 * it has no padding, and no tolerance applies to it.
	 */
	const char *doubt;
	/* The kernel's name, for advice on --type. NULL where no argument names the memory. */
	const char *kernel;
	bool is_const;
	/* The program also takes this memory for integers. */
	bool takes_integers;
	/* Nothing shows that its floats are results of arithmetic. */
	bool may_be_copied;
	/* A change in the gaps of its structs would be a store past a member. */
	bool may_overrun;
	/* The root memory object; the launch's access, and the bytes within that. */
	uint64_t memory, access, offset, size;
	/* All zeros unless it is an image. */
	struct image image;
};

/* What is left of the user's tolerance for this subject. */
struct tolerance typed_arg_tolerance(const struct typed_arg *typed_arg,
				     const struct tolerance *given);
/* The coordinates of an element; false unless the elements are pixels. */
bool typed_arg_pixel(const struct typed_arg *typed_arg, uint64_t index, uint64_t at[3]);

/* How the printed texts of a launch differ. The reference comes first. */
struct text_difference {
	/* All lines, and those that the other side lacks. */
	uint64_t lines[2], lone_lines[2];
	/* The first such line, or NULL. */
	const char *first[2];
};

struct difference {
	struct typed_arg typed_arg;
	/* VERDICT_IDENTICAL if only padding differs; VERDICT_SKIPPED if the bytes cannot decide. */
	enum verdict verdict;
	/* It is skipped since all that counts is addresses of buffers; see addresses.h. */
	bool has_only_addresses;
	/* The file of --expect, if that was the reference. */
	const char *expected;
	/* Further arguments that are the same bytes. */
	uint64_t *aliases;
	size_t alias_count;
	struct comparison comparison;
	/* Set if a light capture lacks the bytes. The comparison has only `type` and `elements`. */
	const struct unmeasured *unmeasured;
	/* Set for ARGUMENT_PRINTED_TEXT. The elements of the comparison are then lines. */
	const struct text_difference *text;
};

/* Why no tolerance applies to it, or NULL: the subject's doubt, or what its values show. */
const char *difference_doubt(const struct difference *difference);

struct judgement {
	/* Identical, close or diverged; or skipped, with a reason, if the bytes cannot decide. */
	enum verdict verdict;
	const char *reason;
	/* Worst first. An identical launch has those whose padding differs. */
	struct difference *differences;
	size_t count;
};

/*
 * Judges a launch in STATE_DONE of the capture behind `types`. `others` has the other side's bytes
 * for each of its accesses. Fails if a capture is damaged or a file of --expect does not fit.
 */
int launch_compare(const struct compare_options *options, struct types *types,
		   const struct command *launch, const struct byte_source *others,
		   struct judgement *judgement, struct arena *arena, struct error *err);
/* The same for two runs of the launch, neither of which need be the recorded one. No --expect. */
int launch_compare_executions(const struct compare_options *options, struct types *types,
			      const struct command *launch, const struct byte_source *references,
			      const struct byte_source *others, struct judgement *judgement,
			      struct arena *arena, struct error *err);

/* The other side of a launch, where that has its memory laid out in a way of its own. */
struct side_locator {
	/* Whether there is anything to compare in an access; if not, its types are not learned. */
	bool (*may_differ)(struct side_locator *locator, uint64_t access);
	/*
	 * Finds the subject's bytes, and shortens it if the other side has fewer. Returns 1, or 0
	 * if they are not to be compared, or -1.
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

/* How bad a judgement's verdict is: a known divergence outweighs an open question. */
static inline int verdict_rank(enum verdict verdict)
{
	return verdict == VERDICT_DIVERGED ? VERDICTS : (int)verdict;
}

/* Negative if `a` is worse than `b`, as for qsort(). */
int difference_order(const struct difference *a, const struct difference *b);
/* Worsens the verdict to the difference's, if that is worse; `reason` goes with it. */
void judgement_add(struct judgement *judgement, const struct difference *difference,
		   const char *reason, struct arena *arena);
/* Puts the worst difference first. */
void judgement_sort(struct judgement *judgement);
