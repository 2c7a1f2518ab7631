/* Reads the differing argument of a result pair, from a side's outputs or a file of --expect. */
#include "analysis/instrument/code_private.h"
#include "lib/compare/expectation.h"
#include "lib/util/util.h"

const uint8_t *result_pair_bytes(const struct result_pair *pair, size_t side,
				 const struct byte_source *outputs, struct arena *arena)
{
	struct typed_arg typed_arg = pair->difference->typed_arg;
	const char *path = side == REFERENCE ? pair->difference->expected : NULL;
	uint8_t *bytes = must(arena_alloc(arena, typed_arg.size, 1));
	struct error err;

	/* A file may not cover every byte, so the other side's output supplies the rest. */
	if (path)
		outputs = pair->outputs[OTHER];
	if (byte_source_read(&outputs[typed_arg.access], typed_arg.offset, bytes, typed_arg.size,
			     &err) < 0)
		return NULL;
	if (!path)
		return bytes;

	const struct expectation *expectation = expectation_load(path, arena, &err);
	if (!expectation || expectation_apply(expectation, &typed_arg, bytes, &err) != 0)
		return NULL;
	return bytes;
}
