/* The file of --expect: the user's own result for an argument. */
#pragma once

#include "lib/compare/typed_arg.h"

/* Holds any 64-bit integer and any double exactly. */
typedef long double exact_number;

/* One way to read a file as numbers. */
struct number_list {
	exact_number *numbers;
	size_t count;
	/* For messages about a text: how it was read, and its rows and columns. */
	const char *interpretation, *shape;
};

struct expectation {
	const char *path;
	struct digest digest;
	/* Set if the file may be the raw bytes of the argument. */
	struct bytes raw;
	/* The type that a .npy file declares. */
	const struct type *declared;
	/*
	 * A text can be read in several ways. The argument's number of values chooses among them.
	 */
	struct number_list *lists;
	size_t list_count;
	/* Why there is no list, if the file looks like text. */
	const char *reason;
};

/* Returns NULL on failure. */
const struct expectation *expectation_load(const char *path, struct arena *arena,
					   struct error *err);
/*
 * Overwrites `bytes`, a copy of the argument on the other side, with the expected values. Padding
 * stays as it is. If the argument's type is uncertain, it takes the type that the file declares.
 */
int expectation_apply(const struct expectation *expectation, struct typed_arg *typed_arg,
		      uint8_t *bytes, struct error *err);

/* The readers of the formats. Each returns 1 if the file has its format, 0 if not, or -1. */
int expectation_load_npy(struct expectation *expectation, struct bytes file, struct arena *arena,
			 struct error *err);
int expectation_load_text(struct expectation *expectation, struct bytes file, struct arena *arena);
