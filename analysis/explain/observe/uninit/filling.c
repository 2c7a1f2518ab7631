/* Fills the inputs, and compares the results byte by byte. */
#include "analysis/explain/observe/uninit/filling.h"

#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "lib/compare/typed_arg.h"

#define FIRST_RISING_WORD 0x4b4b0000
/* How often a noisy launch must show again that it adds to a value which nothing has written. */
#define CONFIRMATIONS 4

/* Tainted bytes get another large number, or a copy of them would pass for bytes left alone. */
static uint8_t fill_for(const struct filling *filling, enum pattern pattern, size_t access,
			uint64_t at)
{
	const uint8_t *recorded = filling->analysis.launch->inputs[access].data;
	uint8_t rising = (uint8_t)((FIRST_RISING_WORD + at / 4) >> at % 4 * 8);
	const uint8_t uninit[PATTERNS] = {0x00, 0xff, 0x4b, rising, recorded[at]},
		      tainted[PATTERNS] = {0x00, 0xff, 0x4c, rising, recorded[at]};

	if (filling->states[access][at] == BYTE_UNINIT)
		return uninit[pattern];

	uint8_t written_bits = filling->written_bits[access][at];
	return (uint8_t)((recorded[at] & written_bits) | (tainted[pattern] & ~written_bits));
}

/* The pattern goes into one access, or all; the others get zeros. */
static struct variation filled_variation(const struct filling *filling, enum pattern pattern,
					 size_t only, struct arena *arena)
{
	const struct launch_analysis *analysis = &filling->analysis;
	size_t count = filling->command->access_count;
	struct bytes *inputs = must(arena_alloc(arena, count, sizeof *inputs));

	for (size_t i = 0; i < count; i++) {
		const struct bytes *recorded = &analysis->launch->inputs[i];

		if (!filling->states[i])
			continue;

		enum pattern own = only == ALL_ACCESSES || only == i ? pattern : PATTERN_ZERO;
		uint8_t *bytes = must(arena_copy(arena, recorded->data, recorded->size));
		for (uint64_t at = 0; at < recorded->size; at++)
			if (filling->states[i][at] != BYTE_WRITTEN)
				bytes[at] = fill_for(filling, own, i, at);
		inputs[i] = (struct bytes){bytes, recorded->size};
	}
	return (struct variation){.inputs = inputs,
				  .guard = filling->guard_patterns ? GUARD_ZONE : 0,
				  .guard_patterns = filling->guard_patterns,
				  .limit_ns = filling->limit_ns};
}

struct execution filling_run(struct filling *filling, enum pattern pattern, size_t only)
{
	SCOPED_ARENA(arena);
	const struct launch_analysis *analysis = &filling->analysis;
	struct variation variation = filled_variation(filling, pattern, only, &arena);

	return analysis_execute(analysis, &analysis->check_side.setup, &variation,
				analysis->scratch);
}

static uint8_t byte_of(const struct execution *result, size_t access, uint64_t at)
{
	return ((const uint8_t *)result->outputs[access].data)[at];
}

static bool keeps(const struct filling *filling, enum pattern pattern, size_t access, uint64_t at)
{
	const uint8_t *states = filling->states[access];

	return states && states[at] != BYTE_WRITTEN &&
	       byte_of(&filling->results[pattern], access, at) ==
		       fill_for(filling, pattern, access, at);
}

bool filling_is_kept(const struct filling *filling, size_t access, uint64_t at)
{
	for (enum pattern pattern = 0; pattern < UNIFORM_PATTERNS; pattern++)
		if (!keeps(filling, pattern, access, at))
			return false;
	return true;
}

uint8_t filling_bits_set(const struct filling *filling, size_t access, uint64_t at)
{
	unsigned varying = 0, changed = 0;

	if (!filling->states[access] || filling->states[access][at] == BYTE_WRITTEN)
		return 0;
	for (enum pattern pattern = 0; pattern < PATTERNS; pattern++) {
		uint8_t byte = byte_of(&filling->results[pattern], access, at);

		varying |= byte ^ byte_of(filling->results, access, at);
		changed |= byte ^ fill_for(filling, pattern, access, at);
	}
	return varying & changed ? 0 : (uint8_t)~varying;
}

static bool depends(const struct filling *filling, size_t access, uint64_t at)
{
	for (size_t i = 1; i < PATTERNS; i++)
		if (byte_of(&filling->results[i], access, at) !=
		    byte_of(filling->results, access, at))
			return !filling_is_kept(filling, access, at);
	return false;
}

static void mark_value(void *is_padding, const struct value_run *run)
{
	memset((uint8_t *)is_padding + run->offset, false, run->count * run->leaf->size);
}

const uint8_t *filling_find_padding(struct filling *filling, size_t access)
{
	const struct launch_analysis *analysis = &filling->analysis;
	struct typed_arg typed_arg;

	if (!first_argument_in_access(analysis, access, &typed_arg) || !typed_arg.type->has_padding)
		return NULL;

	uint8_t *is_padding =
		must(arena_alloc(analysis->scratch, analysis->launch->inputs[access].size, 1));
	uint64_t whole = typed_arg.size / typed_arg.type->size * typed_arg.type->size;
	memset(is_padding + typed_arg.offset, true, whole);
	type_walk(typed_arg.type, 0, whole, mark_value, is_padding + typed_arg.offset);
	return is_padding;
}

uint8_t **filling_find_dependents(struct filling *filling, uint64_t *total)
{
	struct arena *arena = filling->analysis.scratch;
	uint8_t **marks = must(arena_alloc(arena, filling->command->access_count, sizeof *marks));

	for (size_t i = 0; i < filling->command->access_count; i++) {
		const struct content *plain = &filling->results[0].outputs[i].content;
		bool is_constant = true;

		for (size_t p = 1; p < PATTERNS; p++)
			is_constant &=
				content_equal(plain, &filling->results[p].outputs[i].content);
		if (is_constant)
			continue;

		const uint8_t *is_padding = filling_find_padding(filling, i);
		marks[i] = must(arena_alloc(arena, plain->size, 1));
		for (uint64_t at = 0; at < plain->size; at++) {
			marks[i][at] = depends(filling, i, at) && !(is_padding && is_padding[at]);
			if (marks[i][at])
				(*total)++;
		}
	}
	return marks;
}

static bool changes_marked(const struct filling *filling, uint8_t *const *marks,
			   const struct execution *a, const struct execution *b)
{
	if (!a->outputs || !b->outputs)
		return a->outputs != b->outputs;
	for (size_t i = 0; marks && i < filling->command->access_count; i++)
		for (uint64_t at = 0; marks[i] && at < a->outputs[i].content.size; at++)
			if (marks[i][at] && byte_of(a, i, at) != byte_of(b, i, at))
				return true;
	return false;
}

/*
 * A sum that starts from the pattern keeps a NaN or a large number in its top byte, and does not
 * keep a zero. Takes the mark from all other bytes.
 */
static void keep_overrun_sums(const struct filling *filling, uint8_t **marks)
{
	for (size_t i = 0; i < filling->command->access_count; i++)
		for (uint64_t at = 0; marks[i] && at < filling->results->outputs[i].content.size;
		     at++)
			if (at % sizeof(float) != sizeof(float) - 1 ||
			    !keeps(filling, PATTERN_NAN, i, at) ||
			    !keeps(filling, PATTERN_LARGE, i, at) ||
			    keeps(filling, PATTERN_ZERO, i, at))
				marks[i][at] = false;
}

static bool has_marks(const struct filling *filling, uint8_t *const *marks)
{
	for (size_t i = 0; i < filling->command->access_count; i++)
		if (marks[i] && memchr(marks[i], true, filling->results->outputs[i].content.size))
			return true;
	return false;
}

/*
 * A slot that only some executions write can look like such a sum. So the sign must show again in
 * further executions, and none of those may store over a NaN that the first one kept.
 */
static bool has_overrun_sums(const struct filling *filling, uint8_t **marks)
{
	struct filling again = *filling;

	keep_overrun_sums(filling, marks);
	for (unsigned i = 0; i < CONFIRMATIONS && has_marks(filling, marks); i++) {
		for (enum pattern pattern = 0; pattern < UNIFORM_PATTERNS; pattern++) {
			again.results[pattern] = filling_run(&again, pattern, ALL_ACCESSES);
			if (!again.results[pattern].outputs)
				return false;
		}
		if (changes_marked(filling, marks, &filling->results[PATTERN_NAN],
				   &again.results[PATTERN_NAN]))
			return false;
		keep_overrun_sums(&again, marks);
	}
	return has_marks(filling, marks);
}

bool filling_discount_noise(struct filling *filling, uint8_t **marks)
{
	bool is_noisy = false;

	for (unsigned i = 0; i < 2 * PATTERNS && !is_noisy; i++) {
		struct execution again = filling_run(filling, i % PATTERNS, ALL_ACCESSES);

		is_noisy = changes_marked(filling, marks, &filling->results[i % PATTERNS], &again);
	}
	return !is_noisy || has_overrun_sums(filling, marks);
}

size_t filling_find_culprit(struct filling *filling, uint8_t *const *marks)
{
	size_t last = 0;

	for (size_t i = 0; i < filling->command->access_count; i++) {
		for (enum pattern p = PATTERN_NAN; filling->states[i] && p < PATTERNS; p++) {
			struct execution result = filling_run(filling, p, last = i);

			if (changes_marked(filling, marks, filling->results, &result))
				return i;
		}
	}
	return last;
}

bool filling_changes_nothing(const struct filling *filling)
{
	for (size_t i = 0; i < filling->command->access_count; i++) {
		const struct bytes *input = &filling->analysis.launch->inputs[i];

		for (uint64_t at = 0; at < input->size; at++) {
			bool is_filled =
				filling->states[i] && filling->states[i][at] != BYTE_WRITTEN;

			if (is_filled && !filling_is_kept(filling, i, at))
				return false;
			if (!is_filled &&
			    byte_of(filling->results, i, at) != ((const uint8_t *)input->data)[at])
				return false;
		}
	}
	return true;
}

bool filling_reads_oclgrinds_heap(struct filling *filling)
{
	SCOPED_ARENA(arena);
	const struct launch_analysis *analysis = &filling->analysis;

	if (!is_oclgrind(analysis, &analysis->check_side.setup))
		return false;

	struct variation zeros = filled_variation(filling, PATTERN_ZERO, ALL_ACCESSES, &arena);
	struct oclgrind_run oclgrind = oclgrind_rerun_unchecked(analysis, &zeros, 0);
	return oclgrind_find_report(&oclgrind, REPORT_BAD_READ, REPORT_BAD_READ);
}
