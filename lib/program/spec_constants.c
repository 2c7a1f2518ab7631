/* Prints each constant's value as one little-endian number. */
#include "lib/program/spec_constants.h"

#include <inttypes.h>

#include "lib/util/text_buffer.h"

static int by_id(const void *left, const void *right)
{
	const struct build_input *a = left, *b = right;

	return (a->reference > b->reference) - (a->reference < b->reference);
}

const char *spec_constants_text(const struct build *build, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct build_input *constants = NULL;
	size_t count = 0;
	struct text_buffer text;

	for (size_t i = 0; i < build->input_count; i++)
		if (build->inputs[i].role == INPUT_CONSTANT)
			*APPEND(&scratch, constants, count) = build->inputs[i];
	if (!count)
		return "none";
	qsort(constants, count, sizeof *constants, by_id);

	FILE *out = text_buffer_open(&text);
	for (size_t i = 0; i < count; i++) {
		fprintf(out, "%s%" PRIu64 "=0x", i ? " " : "", constants[i].reference);
		for (size_t at = constants[i].data.size; at--;)
			fprintf(out, "%02x", ((const uint8_t *)constants[i].data.data)[at]);
	}
	return text_buffer_close(&text, arena).data;
}
