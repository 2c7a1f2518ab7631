/*
 * The encoding of a shard's file. A struct is its fields in the order of its table, without names.
 *
 * - A number takes seven bits to a byte, the lowest first. A double is the number of its bits.
 * - A text is its size, including the NUL, and then its bytes. NULL has size 0.
 * - A list or an optional item starts with its count.
 */
#pragma once

#include <stdio.h>

#include "lib/base/arena.h"
#include "lib/store/digest.h"
#include "replay/sequence/field_tables.h"

void encode_number(FILE *out, uint64_t value);
void encode_text(FILE *out, const char *text);
void encode_struct(FILE *out, const struct field_table *table, const void *record);

/* The input is not trusted. Decoded texts point into it. */
struct decoder {
	const char *at, *end;
	/* Set when the input is found damaged. All that is decoded afterwards is 0 or empty. */
	bool failed;
};

uint64_t decode_number(struct decoder *decoder, uint64_t max);
/* Gives "" for NULL. */
const char *decode_text(struct decoder *decoder);
/* `record` must be zeroed. Lists and optional items go into `arena`. */
void decode_struct(struct decoder *decoder, const struct field_table *table, void *record,
		   struct arena *arena);

/* Folds in all that decides how a struct is encoded, to tell one build's files from another's. */
void digest_fold_table(struct digest *digest, const struct field_table *table);
