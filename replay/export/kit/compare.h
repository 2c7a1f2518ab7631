/* Compares memory as typed values. Padding is ignored; every other bit counts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum value_kind {
	BYTE,
	SIGNED,
	UNSIGNED,
	FLOAT,
	POINTER,
	VECTOR,
	ARRAY,
	STRUCT,
};

struct value_type {
	enum value_kind kind;
	size_t size;
	/* Of a vector, an array or a struct. */
	size_t count;
	const struct value_type *element;
	const struct struct_member *members;
	/* Of a channel that shares its bytes with others. */
	unsigned shift, bits;
	/* An integer that stands for a fraction of its largest value. */
	bool normalized;
};

struct struct_member {
	const char *name;
	size_t offset;
	const struct value_type *type;
};

/* Bytes of a memory object, taken as an array of one type. */
struct typed_range {
	const char *name;
	size_t offset, size;
	const struct value_type *type;
	/* Of an image: the bytes of a row, and the rows of a slice. */
	size_t row_pitch, height;
	/* The type is a guess, so no tolerance applies. */
	bool exact;
	/* The kernel also uses it as integers, so what looks like two small ones is no float. */
	bool has_integers;
	/* The kernel may only copy the values, so they may be integers although it has none. */
	bool may_be_copied;
};

/* A value passes if it is within any limit that is given. Integers heed only `abs`. */
struct limits {
	bool has_ulp, has_rel, has_abs;
	unsigned long long ulp;
	double rel, abs;
};

extern struct limits tolerance;

/* `views` ends in one without a name. Prints the first differences, and the largest. */
void compare(const struct typed_range *views, const void *got, const void *expected);
/* Prints the last line, and returns the exit status. */
int verdict(void);
