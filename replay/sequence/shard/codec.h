/* Writes values or reads them back, so that one function describes a record for both. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "lib/base/arena.h"

/* Set `out` to write. To read, set the next three; texts then point into the input. */
struct codec {
	FILE *out;
	const char *at, *end;
	struct arena *arena;
	/* From then on, all that is read is zero or empty. */
	bool failed;
};

/* For numbers, booleans and enumerations. */
#define CODE(codec, field) \
	CODE_AT_MOST(codec, field, _Generic((field), bool : 1, default : UINT64_MAX))
#define CODE_AT_MOST(codec, field, most) code_scalar(codec, &(field), sizeof(field), most)
/* Takes pointers to uint64_t. */
#define CODE_NUMBERS(codec, ...) code_numbers(codec, (uint64_t *const[]){__VA_ARGS__, NULL})
/* Only codes the count, and makes room for the items when reading. */
#define CODE_ARRAY(codec, items, count) \
	((items) = code_array(codec, items, &(count), sizeof *(items)))

void code_scalar(struct codec *codec, void *field, size_t size, uint64_t most);
void code_numbers(struct codec *codec, uint64_t *const *numbers);
void *code_array(struct codec *codec, const void *items, size_t *count, size_t size);
/* An object that may be absent: returns it, or room for it, or NULL. */
void *code_optional(struct codec *codec, const void *object, size_t size);
/* A text may be NULL; a name is read as "" instead. */
void code_text(struct codec *codec, const char **text);
void code_name(struct codec *codec, const char **name);
/* What a reader relies on. */
void code_require(struct codec *codec, bool holds);
