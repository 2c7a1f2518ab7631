#include "analysis/diff/garbage.h"

#include "analysis/diff/recall.h"

#define WORD sizeof(uint32_t)
/* Distinct pairs of words that are remembered. Further ones count as differences. */
#define MOST_PAIRS 1000000
/* For so many of them, the unaligned words in between are remembered too. */
#define MOST_STRADDLED_PAIRS (MOST_PAIRS / 4)

bool is_unwritten(struct prober *prober, uint64_t offset, uint64_t size)
{
	const struct stretch *stretch = prober->stretch;
	struct ground *ground = &prober->ground;

	for (uint64_t at = stretch->offset + offset, end = at + size, length; at < end;
	     at += length) {
		uint64_t now = 0, first = 0;

		if (at - prober->start >= ground->run) {
			uint64_t run = UINT64_MAX;

			*ground = history_ground(stretch->timeline,
						 history_place(&stretch->access, at, &run),
						 stretch->step);
			ground->run = MIN(ground->run, run);
			prober->start = at;
		}
		length = MIN(end - at, ground->run - (at - prober->start));
		if (ground->is_written)
			return false;
		if (!content_known(&ground->first_seen))
			continue;
		length = MIN(length, sizeof now);
		if (!(recall_bytes(stretch->timeline, prober->content, at, &now, length) &&
		      recall_bytes(stretch->timeline, &ground->first_seen,
				   ground->offset + at - prober->start, &first, length) &&
		      now == first))
			return false;
	}
	return true;
}

static bool is_watched(const struct stretch *stretch)
{
	return stretch->timeline->has_transfers &&
	       !timeline_store(stretch->timeline, stretch->access.memory)->is_host_visible;
}

struct garbage_test garbage_test_of(struct diff *diff, const struct stretch sides[2])
{
	struct garbage_test test = {diff, sides,
				    .is_watched = is_watched(&sides[0]) && is_watched(&sides[1])};

	for (int side = 0; side < 2; side++) {
		test.contents[side] = stretch_as_seen(&sides[side]);
		test.probers[side] = (struct prober){&sides[side], .content = test.contents[side]};
	}
	return test;
}

/* The word at `offset` on both sides, as one number; 0 if the words are equal or not stored. */
static uint64_t word_pair(const struct stretch sides[2], const struct content *const contents[2],
			  uint64_t offset)
{
	uint32_t words[2] = {0};

	for (int side = 0; side < 2; side++)
		if (!recall_bytes(sides[side].timeline, contents[side], sides[side].offset + offset,
				  &words[side], MIN(WORD, common_size(sides) - offset)))
			return 0;
	return words[0] == words[1] ? 0 : (uint64_t)words[0] << 32 | words[1];
}

/* Returns whether the pair is new. */
static bool remember(struct diff *diff, uint64_t pair, uint32_t step)
{
	if (!pair || MAP_FIND(&diff->garbage, pair))
		return false;
	*MAP_GET(&diff->garbage, pair, uint32_t) = step;
	return true;
}

void garbage_pass_on(struct diff *diff, const struct stretch sides[2], uint64_t offset,
		     uint64_t size)
{
	const struct content *const contents[2] = {&sides[0].access.after, &sides[1].access.after};

	for (uint64_t at = offset - offset % WORD;
	     at < offset + size && diff->garbage_count < MOST_PAIRS; at += WORD) {
		diff->garbage_count +=
			remember(diff, word_pair(sides, contents, at), sides[0].step);
		if (!at || diff->garbage_count > MOST_STRADDLED_PAIRS)
			continue;

		/* The host may cut a run of garbage in the middle of a word. */
		uint64_t previous = word_pair(sides, contents, at - WORD);
		for (uint64_t back = 1; back < WORD && MAP_FIND(&diff->garbage, previous); back++)
			remember(diff, word_pair(sides, contents, at - back), sides[0].step);
	}
}

/* Whether a byte lies in a word of known garbage, which the host may have moved by any distance. */
static bool is_in_known_word(const struct garbage_test *test, uint64_t offset)
{
	for (uint64_t back = 0; back < WORD && back <= offset; back++) {
		uint64_t pair = word_pair(test->sides, test->contents, offset - back);
		const uint32_t *since = MAP_FIND(&test->diff->garbage, pair);

		if (since && *since < test->sides[0].step)
			return true;
	}
	return false;
}

/* Garbage may be a stale copy of real results, so the value alone proves nothing. */
static bool is_passed_on(const struct garbage_test *test, uint64_t offset, uint64_t size)
{
	uint8_t values[2][sizeof(uint64_t)];
	bool is_known = false;

	if (!test->diff->garbage_count || size > sizeof *values)
		return false;
	for (int side = 0; side < 2; side++)
		if (!recall_bytes(test->sides[side].timeline, test->contents[side],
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

	struct trail trail =
		follow_value(test->diff, test->sides, (struct byte_range){offset, size});
	return trail.onset == ONSET_UPLOADED || trail.via_host ||
	       (trail.onset == ONSET_INHERITED && test->diff->nodes[trail.step].passes_garbage);
}

bool is_garbage(struct garbage_test *test, uint64_t offset, uint64_t size)
{
	return (test->is_watched && is_unwritten(&test->probers[0], offset, size) &&
		is_unwritten(&test->probers[1], offset, size)) ||
	       is_passed_on(test, offset, size);
}

struct garbage_input {
	struct garbage_test test;
	uint64_t element_size;
	/* It starts with data, and has an element for each of the output's. */
	bool has_tail;
};

struct garbage_flow {
	const struct stretch *output;
	uint64_t element_size;
	struct garbage_input *inputs;
	size_t input_count;
};

static bool has_garbage_in(struct garbage_input *input, uint64_t element)
{
	struct garbage_test *test = &input->test;

	for (uint64_t at = element * input->element_size, end = at + input->element_size;
	     at < end && end <= common_size(test->sides); at += WORD)
		if (word_pair(test->sides, test->contents, at) &&
		    is_garbage(test, at, MIN(WORD, end - at)))
			return true;
	return false;
}

struct garbage_flow *garbage_flow_into(const struct pair *pair, const struct stretch output[2],
				       uint64_t element_size)
{
	struct garbage_flow flow = {output, .element_size = element_size};

	for (const struct slot *slot = pair->slots; slot < pair->slots + pair->slot_count; slot++) {
		if (!slot->garbage_element_size)
			continue;

		struct garbage_input *input = APPEND(pair->arena, flow.inputs, flow.input_count);
		*input = (struct garbage_input){garbage_test_of(pair->diff, slot->sides),
						.element_size = slot->garbage_element_size};
		input->has_tail = common_size(slot->sides) / input->element_size ==
					  common_size(output) / element_size &&
				  !has_garbage_in(input, 0);
	}
	return flow.input_count ? must(arena_copy(pair->arena, &flow, sizeof flow)) : NULL;
}

static bool is_copy_of(struct garbage_input *input, const struct stretch output[2], uint64_t offset,
		       uint64_t size)
{
	struct garbage_test *test = &input->test;

	if (offset + size > common_size(test->sides))
		return false;
	for (int side = 0; side < 2; side++) {
		const struct stretch *from = &test->sides[side], *to = &output[side];
		uint64_t given = 0, stored = 0;

		if (!recall_bytes(from->timeline, test->contents[side], from->offset + offset,
				  &given, size) ||
		    !recall_bytes(to->timeline, &to->access.after, to->offset + offset, &stored,
				  size) ||
		    given != stored)
			return false;
	}
	return is_garbage(test, offset, size);
}

bool garbage_flow_explains(struct garbage_flow *flow, uint64_t offset, uint64_t size,
			   bool is_read_by_host)
{
	for (size_t i = 0; i < flow->input_count; i++) {
		struct garbage_input *input = &flow->inputs[i];

		if (is_copy_of(input, flow->output, offset, size) ||
		    (input->has_tail && !is_read_by_host &&
		     has_garbage_in(input, offset / flow->element_size))) {
			garbage_pass_on(input->test.diff, flow->output, offset, size);
			return true;
		}
	}
	return false;
}
