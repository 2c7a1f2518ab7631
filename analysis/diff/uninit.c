#include "analysis/diff/uninit.h"

#include "analysis/diff/read_cache.h"

#define WORD sizeof(uint32_t)
/* How many distinct pairs of words are remembered. Further pairs count as differences. */
#define MAX_PAIRS 1000000
/* Up to this many pairs, the unaligned words between two neighbours are remembered too. */
#define MAX_STRADDLED_PAIRS (MAX_PAIRS / 4)

bool uninit_cursor_test(struct uninit_cursor *cursor, uint64_t offset, uint64_t size)
{
	const struct access_range *range = cursor->range;
	struct initial_state *initial = &cursor->initial;

	for (uint64_t at = range->offset + offset, end = at + size, length; at < end;
	     at += length) {
		uint64_t now = 0, first = 0;

		if (at - cursor->start >= initial->run) {
			uint64_t run = UINT64_MAX;

			*initial = history_initial_state(
				range->timeline, history_byte_address(&range->access, at, &run),
				range->step);
			initial->run = MIN(initial->run, run);
			cursor->start = at;
		}
		length = MIN(end - at, initial->run - (at - cursor->start));
		if (initial->is_written)
			return false;
		if (!content_known(&initial->first_seen))
			continue;
		length = MIN(length, sizeof now);
		if (!(read_cache_bytes(range->timeline, cursor->content, at, &now, length) &&
		      read_cache_bytes(range->timeline, &initial->first_seen,
				       initial->offset + at - cursor->start, &first, length) &&
		      now == first))
			return false;
	}
	return true;
}

static bool sees_all_writes(const struct access_range *range)
{
	return range->timeline->has_transfers &&
	       !timeline_object(range->timeline, range->access.memory)->is_host_visible;
}

struct uninit_test uninit_test_make(struct diff *diff, const struct access_range sides[2])
{
	struct uninit_test test = {diff, sides,
				   .sees_all_writes = sees_all_writes(&sides[0]) &&
						      sees_all_writes(&sides[1])};

	for (int side = 0; side < 2; side++) {
		test.contents[side] = range_as_seen(&sides[side]);
		test.cursors[side] =
			(struct uninit_cursor){&sides[side], .content = test.contents[side]};
	}
	return test;
}

/* The word at `offset` on both sides, as one number; 0 if the words are equal or not stored. */
static uint64_t word_pair(const struct access_range sides[2],
			  const struct content *const contents[2], uint64_t offset)
{
	uint32_t words[2] = {0};

	for (int side = 0; side < 2; side++)
		if (!read_cache_bytes(sides[side].timeline, contents[side],
				      sides[side].offset + offset, &words[side],
				      MIN(WORD, common_size(sides) - offset)))
			return 0;
	return words[0] == words[1] ? 0 : (uint64_t)words[0] << 32 | words[1];
}

/* Returns whether the pair is new. */
static bool remember_word_pair(struct diff *diff, uint64_t pair, uint32_t step)
{
	if (!pair || MAP_FIND(&diff->uninit, pair))
		return false;
	*MAP_GET(&diff->uninit, pair, uint32_t) = step;
	return true;
}

void uninit_pass_on(struct diff *diff, const struct access_range sides[2], uint64_t offset,
		    uint64_t size)
{
	const struct content *const contents[2] = {&sides[0].access.after, &sides[1].access.after};

	for (uint64_t at = offset - offset % WORD;
	     at < offset + size && diff->uninit_count < MAX_PAIRS; at += WORD) {
		if (remember_word_pair(diff, word_pair(sides, contents, at), sides[0].step))
			diff->uninit_count++;
		if (!at || diff->uninit_count > MAX_STRADDLED_PAIRS)
			continue;

		/* The host may cut a run of uninitialised bytes in the middle of a word. */
		uint64_t previous = word_pair(sides, contents, at - WORD);
		if (!MAP_FIND(&diff->uninit, previous))
			continue;
		for (uint64_t back = 1; back < WORD; back++)
			remember_word_pair(diff, word_pair(sides, contents, at - back),
					   sides[0].step);
	}
}

/* Whether a byte lies in a remembered word, which the host may have moved by any distance. */
static bool is_in_known_word(const struct uninit_test *test, uint64_t offset)
{
	for (uint64_t back = 0; back < WORD && back <= offset; back++) {
		uint64_t pair = word_pair(test->sides, test->contents, offset - back);
		const uint32_t *since = MAP_FIND(&test->diff->uninit, pair);

		if (since && *since < test->sides[0].step)
			return true;
	}
	return false;
}

/*
 * Whether a value is uninitialised data that was passed on. Such data may be a stale copy of real
 * results, so the value alone proves nothing: its lineage must fit too.
 */
static bool is_passed_on(const struct uninit_test *test, uint64_t offset, uint64_t size)
{
	uint8_t values[2][sizeof(uint64_t)];
	bool is_known = false;

	if (!test->diff->uninit_count || size > sizeof *values)
		return false;
	for (int side = 0; side < 2; side++)
		if (!read_cache_bytes(test->sides[side].timeline, test->contents[side],
				      test->sides[side].offset + offset, values[side], size))
			return false;
	for (uint64_t i = 0; i < size; i++) {
		if (values[0][i] == values[1][i])
			continue;
		if (!is_in_known_word(test, offset + i))
			return false;
		is_known = true;
	}
	if (!is_known)
		return false;

	struct lineage lineage =
		lineage_of_value(test->diff, test->sides, (struct byte_range){offset, size});
	return lineage.origin == ORIGIN_UPLOADED || lineage.via_host ||
	       (lineage.origin == ORIGIN_INHERITED &&
		test->diff->states[lineage.step].passes_uninit);
}

bool uninit_test_value(struct uninit_test *test, uint64_t offset, uint64_t size)
{
	return (test->sees_all_writes && uninit_cursor_test(&test->cursors[0], offset, size) &&
		uninit_cursor_test(&test->cursors[1], offset, size)) ||
	       is_passed_on(test, offset, size);
}

struct uninit_input {
	struct uninit_test test;
	uint64_t element_size;
	/* The input starts with initialised data, and has as many elements as the output. */
	bool has_tail;
};

struct uninit_flow {
	const struct access_range *output;
	uint64_t element_size;
	struct uninit_input *inputs;
	size_t input_count;
};

static bool element_has_uninit(struct uninit_input *input, uint64_t element)
{
	struct uninit_test *test = &input->test;

	for (uint64_t at = element * input->element_size, end = at + input->element_size;
	     at < end && end <= common_size(test->sides); at += WORD)
		if (word_pair(test->sides, test->contents, at) &&
		    uninit_test_value(test, at, MIN(WORD, end - at)))
			return true;
	return false;
}

struct uninit_flow *uninit_flow_into(const struct launch_pair *pair,
				     const struct access_range output[2], uint64_t element_size)
{
	struct uninit_flow flow = {output, .element_size = element_size};

	for (const struct range_pair *ranges = pair->range_pairs;
	     ranges < pair->range_pairs + pair->range_pair_count; ranges++) {
		if (!ranges->uninit_element_size)
			continue;

		struct uninit_input *input = APPEND(pair->arena, flow.inputs, flow.input_count);
		*input = (struct uninit_input){uninit_test_make(pair->diff, ranges->sides),
					       .element_size = ranges->uninit_element_size};
		input->has_tail = common_size(ranges->sides) / input->element_size ==
					  common_size(output) / element_size &&
				  !element_has_uninit(input, 0);
	}
	return flow.input_count ? must(arena_copy(pair->arena, &flow, sizeof flow)) : NULL;
}

static bool is_copy_of(struct uninit_input *input, const struct access_range output[2],
		       uint64_t offset, uint64_t size)
{
	struct uninit_test *test = &input->test;

	if (offset + size > common_size(test->sides))
		return false;
	for (int side = 0; side < 2; side++) {
		const struct access_range *from = &test->sides[side], *to = &output[side];
		uint64_t given = 0, stored = 0;

		if (!read_cache_bytes(from->timeline, test->contents[side], from->offset + offset,
				      &given, size) ||
		    !read_cache_bytes(to->timeline, &to->access.after, to->offset + offset, &stored,
				      size) ||
		    given != stored)
			return false;
	}
	return uninit_test_value(test, offset, size);
}

bool uninit_flow_explains(struct uninit_flow *flow, uint64_t offset, uint64_t size,
			  bool is_read_by_host)
{
	for (size_t i = 0; i < flow->input_count; i++) {
		struct uninit_input *input = &flow->inputs[i];

		if (is_copy_of(input, flow->output, offset, size) ||
		    (input->has_tail && !is_read_by_host &&
		     element_has_uninit(input, offset / flow->element_size))) {
			uninit_pass_on(input->test.diff, flow->output, offset, size);
			return true;
		}
	}
	return false;
}
