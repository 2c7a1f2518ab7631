/* The file of --expect: the user's own result for an argument. */
#pragma once

#include "lib/compare/launch_compare.h"

/* Enough for any 64-bit integer and any double. */
typedef long double exact_number;

/* One way to read a file as numbers. */
struct number_list {
	exact_number *numbers;
	size_t count;
	/* Of a text: how it was read, and what was seen, for messages. */
	const char *interpretation, *shape;
};

struct expectation {
	const char *path;
	struct digest digest;
	/* Set if the file may be the memory itself. */
	struct bytes raw;
	/* The type that a .npy file declares. */
	const struct type *declared;
	/* A text can have several; the number of values that is needed decides. */
	struct number_list *lists;
	size_t list_count;
	/* Why there is no reading, if the file looks like text. */
	const char *reason;
};

/* NULL on failure. */
const struct expectation *expectation_load(const char *path, struct arena *arena,
					   struct error *err);
/*
 * Turns the subject's bytes, as the other side has them, into the expected ones. A subject whose
 * type is not known for sure takes the file's.
 */
int expectation_apply(const struct expectation *expectation, struct typed_arg *typed_arg,
		      uint8_t *bytes, struct error *err);

/* The formats. Each returns 1 if the file is of its kind, else 0, or -1. */
int expectation_load_npy(struct expectation *expectation, struct bytes file, struct arena *arena,
			 struct error *err);
int expectation_load_text(struct expectation *expectation, struct bytes file, struct arena *arena);
