#include "analysis/explain/observe/builds/matching.h"

#include "analysis/explain/observe/kernel_use.h"
#include "lib/clc/types/value.h"

/*
 * A sum of the words' hashes, which is the same for any order. A buffer of smaller values may have
 * them in other words, and then does not match.
 */
static bool hash_unordered(const struct byte_source *source, uint64_t *hash)
{
	SCOPED_ARENA(arena);
	uint64_t size = source->content.size, word = size % 4 ? 1 : 4;
	uint8_t *bytes = must(arena_alloc(&arena, size, 1));
	struct error ignored;

	if (byte_source_read(source, 0, bytes, size, &ignored) < 0)
		return false;
	*hash = 0;
	for (uint64_t at = 0; at < size; at += word)
		*hash += checksum_add(0, bytes + at, word);
	return true;
}

static bool is_permutation(const struct byte_source *a, const struct byte_source *b)
{
	uint64_t hashes[2];

	return a->content.size == b->content.size && hash_unordered(a, &hashes[0]) &&
	       hash_unordered(b, &hashes[1]) && hashes[0] == hashes[1];
}

bool results_match(const struct launch_analysis *analysis, const struct byte_source *a,
		   const struct byte_source *b)
{
	SCOPED_ARENA(arena);
	size_t count = analysis->launch->command.access_count;

	if (analysis_agreement(analysis, a, b) != AGREEMENT_NONE)
		return true;
	if (!a || !b || !surely_uses(analysis_kernel_use(analysis), USES_ATOMICS))
		return false;

	struct byte_source *sorted = must(arena_copy(&arena, a, count * sizeof *a));
	for (size_t i = 0; i < count; i++)
		if (!byte_sources_known_equal(&a[i], &b[i]) && is_permutation(&a[i], &b[i]))
			sorted[i] = b[i];
	return analysis_agreement(analysis, sorted, b) != AGREEMENT_NONE;
}

struct setup setup_with_device(const struct launch_analysis *analysis, size_t side)
{
	struct setup setup = analysis->sides[side].setup;

	if (side == REFERENCE && analysis->is_unreproduced)
		setup.target =
			explainer_recorded_target(analysis->explainer, analysis->launch->recorded);
	return setup;
}
