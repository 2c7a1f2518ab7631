#include "analysis/instrument/code_private.h"
#include "lib/base/must.h"
#include "lib/compare/expect.h"

const uint8_t *dispute_bytes(const struct dispute *dispute, size_t side,
			     const struct byte_source *outputs, struct arena *arena)
{
	struct subject subject = dispute->difference->subject;
	const char *path = side ? NULL : dispute->difference->expected;
	uint8_t *bytes = must(arena_alloc(arena, subject.size, 1));
	struct error err;

	/* A file need not have a number for every byte. */
	if (path)
		outputs = dispute->outputs[1];
	if (source_read(&outputs[subject.access], subject.offset, bytes, subject.size, &err) < 0)
		return NULL;
	if (!path)
		return bytes;

	const struct expectation *expectation = expectation_load(path, arena, &err);
	return expectation && expectation_apply(expectation, &subject, bytes, &err) == 0 ? bytes
											 : NULL;
}
