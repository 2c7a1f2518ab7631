/* Decides what type an argument's memory is read as. */
#pragma once

#include "lib/compare/launch_compare.h"

/* For an argument with memory. */
int typed_arg_init(const struct compare_options *options, struct types *types,
		   const struct command *launch, size_t index, struct typed_arg *typed_arg,
		   struct arena *arena, struct error *err);
/* For bytes of an access that no argument names. */
int typed_arg_init_unnamed(struct types *types, const struct command *launch, uint64_t access,
			   uint64_t offset, uint64_t size, struct typed_arg *typed_arg,
			   struct error *err);
/* Sets the subject's doubt, unless it has one or the user gave its type. `why` is not copied. */
void typed_arg_set_doubt(struct typed_arg *typed_arg, const char *why, struct arena *arena);
/* Keeps of the subject's padding and tolerance what its counterpart in another run allows too. */
void typed_arg_reconcile(struct typed_arg *typed_arg, const struct typed_arg *other,
			 struct arena *arena);
/*
 * Makes the padding count if a run of the launch, which left `after` in the subject's access, has
 * stored past a member into a gap.
 */
int typed_arg_check_overrun(struct typed_arg *typed_arg, struct reader *reader,
			    const struct command *launch, const struct byte_source *after,
			    struct arena *arena, struct error *err);
