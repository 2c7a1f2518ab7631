/*
 * Decides the type that an argument's memory is read as, and how far that type can be trusted. In
 * order, --type, an image's format, the parameter's declaration, the kernel's casts and the data
 * itself are consulted.
 */
#pragma once

#include "lib/compare/launch_compare.h"

/* The argument at `index` must have memory. */
int typed_arg_init(const struct compare_options *options, struct types *types,
		   const struct command *launch, size_t index, struct typed_arg *typed_arg,
		   struct arena *arena, struct error *err);
/* For bytes of an access that no argument names. */
int typed_arg_init_unnamed(struct types *types, const struct command *launch, uint64_t access,
			   uint64_t offset, uint64_t size, struct typed_arg *typed_arg,
			   struct error *err);
/* Puts the type in doubt, unless it already is or the user gave it. `doubt` is not copied. */
void typed_arg_set_doubt(struct typed_arg *typed_arg, const char *doubt, struct arena *arena);
/*
 * Keeps the padding and the tolerance only as far as the same argument of the other side allows
 * them too.
 */
void typed_arg_reconcile(struct typed_arg *typed_arg, const struct typed_arg *other,
			 struct arena *arena);
/*
 * Makes the padding count as data if an execution has stored past a member into a gap. `after` is
 * what that execution left in the access.
 */
int typed_arg_check_overrun(struct typed_arg *typed_arg, struct reader *reader,
			    const struct command *launch, const struct byte_source *after,
			    struct arena *arena, struct error *err);
