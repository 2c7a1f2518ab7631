/*
 * Decides the type that an argument's memory is read as, and how far that type can be trusted. In
 * order, --type, an image's format, the parameter's declaration, the kernel's casts and the data
 * itself are consulted.
 */
#pragma once

#include "lib/compare/compare_options.h"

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
	/* What may change a struct's gaps: a store past a member, or a store of a whole struct. \
	 */ \
	FIELD(bool, may_overrun, NO_KEY) \
	FIELD(bool, may_store_structs, NO_KEY) \
	/* The gaps have changed, and either kind of store may have done it. */ \
	FIELD(bool, has_doubtful_gaps, NO_KEY) \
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

/* Where several arguments point into one allocation, each ends where the next begins. */
uint64_t argument_own_size(const struct command *launch, const struct argument *argument);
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
 * Makes the padding count as data if an execution has stored past a member into a gap, or sets
 * `has_doubtful_gaps` if it may have. `after` is what that execution left in the access.
 */
int typed_arg_check_overrun(struct typed_arg *typed_arg, struct reader *reader,
			    const struct command *launch, const struct byte_source *after,
			    struct arena *arena, struct error *err);
