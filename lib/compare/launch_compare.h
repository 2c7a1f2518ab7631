/* Compares what a launch left in memory on two sides. compare.h has the overview. */
#pragma once

#include "lib/compare/judgement.h"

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
