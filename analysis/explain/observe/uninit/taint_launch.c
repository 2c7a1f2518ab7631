/*
 * Executes a launch with several patterns in its uninitialised bytes. A byte that keeps the
 * patterns is still uninitialised. Any other byte that changes with the pattern is tainted.
 */
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/uninit/taint.h"
#include "lib/compare/typed_arg.h"

enum pattern {
	PATTERN_ZERO,
	PATTERN_NAN,
	PATTERN_LARGE,
	/* In the patterns above, all words are equal, so a loop from one to the next never runs. */
	UNIFORM_PATTERNS,
	PATTERN_RISING = UNIFORM_PATTERNS,
	/* What the application happened to find there. */
	PATTERN_RECORDED,
	PATTERNS,
};

#define ALL_ACCESSES SIZE_MAX
#define FIRST_RISING_WORD 0x4b4b0000
/* How often a noisy launch must show again that it adds to a value which nothing has written. */
#define CONFIRMATIONS 4

struct filling {
	struct taint_tracker *tracker;
	struct launch_analysis analysis;
	const struct command *command;
	/* For each access: the states of its bytes before the launch; NULL if all are written. */
	uint8_t **states;
	/* With those: the bits of tainted bytes that are written. */
	uint8_t **written_bits;
	struct execution results[PATTERNS];
	uint64_t limit_ns;
	/* A zero for each access if the executions have guard zones; otherwise NULL. */
	const uint32_t *guard_patterns;
};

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

static struct execution run_filled(struct filling *filling, enum pattern pattern, size_t only)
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

/* Only uniform patterns count, so that a copy of uninitialised bytes stays uninitialised. */
static bool is_kept(const struct filling *filling, size_t access, uint64_t at)
{
	for (enum pattern pattern = 0; pattern < UNIFORM_PATTERNS; pattern++)
		if (!keeps(filling, pattern, access, at))
			return false;
	return true;
}

/* The bits that the launch has set, if it has left each other one alone; else 0. */
static uint8_t bits_set(const struct filling *filling, size_t access, uint64_t at)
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
			return !is_kept(filling, access, at);
	return false;
}

static void mark_value(void *is_padding, const struct value_run *run)
{
	memset((uint8_t *)is_padding + run->offset, false, run->count * run->leaf->size);
}

/* For each byte of an access, whether it is padding; NULL if none is. */
static const uint8_t *find_padding(struct filling *filling, size_t access)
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

/* For each access and byte: whether it is a value that depends on the patterns. NULL for none. */
static uint8_t **find_dependents(struct filling *filling, uint64_t *total)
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

		const uint8_t *is_padding = find_padding(filling, i);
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
			again.results[pattern] = run_filled(&again, pattern, ALL_ACCESSES);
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

/*
 * Whether the marked bytes really depend on the patterns. If they also change between runs with one
 * pattern, as sums of atomics do, only those stay marked that a NaN has taken over.
 */
static bool discount_noise(struct filling *filling, uint8_t **marks)
{
	bool is_noisy = false;

	for (unsigned i = 0; i < 2 * PATTERNS && !is_noisy; i++) {
		struct execution again = run_filled(filling, i % PATTERNS, ALL_ACCESSES);

		is_noisy = changes_marked(filling, marks, &filling->results[i % PATTERNS], &again);
	}
	return !is_noisy || has_overrun_sums(filling, marks);
}

/* The access whose pattern alone changes a marked byte, or makes the launch fail. */
static size_t find_culprit(struct filling *filling, uint8_t *const *marks)
{
	size_t last = 0;

	for (size_t i = 0; i < filling->command->access_count; i++) {
		for (enum pattern p = PATTERN_NAN; filling->states[i] && p < PATTERNS; p++) {
			struct execution result = run_filled(filling, p, last = i);

			if (changes_marked(filling, marks, filling->results, &result))
				return i;
		}
	}
	return last;
}

/*
 * Returns the state for bytes that depend on the access. Taint that is passed on keeps its first
 * use.
 */
static uint8_t taint_from(struct filling *filling, size_t access, uint64_t tainted)
{
	struct taint_tracker *tracker = filling->tracker;
	const uint8_t *states = filling->states[access];
	uint64_t size = filling->analysis.launch->inputs[access].size, from = 0, to;

	for (uint64_t at = 0; at < size; at++)
		if (states[at] >= BYTE_TAINTED)
			return states[at];
	if (tracker->use_count == MAX_UNINIT_USES)
		return BYTE_WRITTEN;
	while (states[from] == BYTE_WRITTEN)
		from++;
	for (to = from; to < size && states[to] != BYTE_WRITTEN;)
		to++;
	tracker->uses[tracker->use_count] =
		(struct uninit_use){filling->command->launch.number,
				    filling->analysis.launch->kernel->name,
				    access,
				    analysis_argument_text(&filling->analysis, access),
				    from,
				    to,
				    .has_more = memchr(states + to, BYTE_UNINIT, size - to),
				    .tainted = tainted};
	return (uint8_t)(BYTE_TAINTED + tracker->use_count++);
}

/* Whether the launch leaves all of its memory as it was, as a search does that finds nothing. */
static bool changes_nothing(const struct filling *filling)
{
	for (size_t i = 0; i < filling->command->access_count; i++) {
		const struct bytes *input = &filling->analysis.launch->inputs[i];

		for (uint64_t at = 0; at < input->size; at++) {
			bool is_filled =
				filling->states[i] && filling->states[i][at] != BYTE_WRITTEN;

			if (is_filled && !is_kept(filling, i, at))
				return false;
			if (!is_filled &&
			    byte_of(filling->results, i, at) != ((const uint8_t *)input->data)[at])
				return false;
		}
	}
	return true;
}

static void update_states(struct filling *filling, size_t access, const uint8_t *marks,
			  uint8_t taint, bool is_idle)
{
	const struct access *range = &filling->command->accesses[access];
	struct tracked_buffer *entry = marks && taint != BYTE_WRITTEN
					       ? taint_reopen(filling->tracker, range->memory)
					       : taint_find(filling->tracker, range->memory);
	bool has_written = false, has_left = false;

	if (!entry)
		return;

	const uint8_t *is_padding = find_padding(filling, access);
	uint8_t *states = entry->states + range->region.offset;
	for (uint64_t at = 0; at < range->region.width; at++) {
		if (is_kept(filling, access, at) && !(is_padding && is_padding[at])) {
			has_left = true;
			continue;
		}
		has_written |= states[at] == BYTE_UNINIT && !(is_padding && is_padding[at]);
		states[at] = marks && marks[at] ? taint : BYTE_WRITTEN;
		if (states[at] != BYTE_WRITTEN)
			entry->written_bits[range->region.offset + at] =
				bits_set(filling, access, at);
	}
	if (has_left && (has_written || (is_idle && !entry->partial)))
		entry->partial = partial_write_describe(filling->tracker, &filling->analysis,
							access, filling->results->outputs, is_idle);
	taint_release_if_written(filling->tracker, entry);
}

static void blame_failure(struct filling *filling, const struct execution *result)
{
	uint8_t taint = taint_from(filling, find_culprit(filling, NULL), 0);

	if (taint < BYTE_TAINTED || !explainer_can_continue(filling->analysis.explainer))
		return;

	struct uninit_use *use = &filling->tracker->uses[taint - BYTE_TAINTED];
	use->fate = FATE_FAILURE;
	use->failure = analysis_printf(&filling->analysis, "%s", result->reason);
}

/*
 * A stray read may land in a neighbouring buffer and find the pattern there, which is no use of
 * that buffer. Guard zones give it zeros instead. A launch that cannot have them runs without.
 */
static bool run_patterns(struct filling *filling)
{
	filling->guard_patterns = must(arena_alloc(
		filling->analysis.scratch, filling->command->access_count, sizeof(uint32_t)));
	for (enum pattern i = 0; i < PATTERNS; i++) {
		struct execution *result = &filling->results[i];

		*result = run_filled(filling, i, ALL_ACCESSES);
		if (!i && result->reason && result->kind < OUTCOME_CRASHED) {
			filling->guard_patterns = NULL;
			*result = run_filled(filling, i, ALL_ACCESSES);
		}
		if (i && result->kind >= OUTCOME_CRASHED &&
		    explainer_can_continue(filling->analysis.explainer))
			blame_failure(filling, result);
		if (result->reason)
			return false;
		/* A pattern can make a loop endless. */
		if (!i)
			filling->limit_ns = time_limit_after(result->duration_ns);
	}
	return true;
}

/*
 * For a read beyond the guard zones, Oclgrind returns what its own heap holds. That can be the
 * pattern of an earlier execution, so the result would seem to depend on the uninitialised bytes.
 * The test is made with zeros: a read that strays only with another pattern does depend on those
 * bytes.
 */
static bool reads_oclgrinds_heap(struct filling *filling)
{
	SCOPED_ARENA(arena);
	const struct launch_analysis *analysis = &filling->analysis;

	if (!is_oclgrind(analysis, &analysis->check_side.setup))
		return false;

	struct variation zeros = filled_variation(filling, PATTERN_ZERO, ALL_ACCESSES, &arena);
	struct oclgrind_run oclgrind = oclgrind_rerun_unchecked(analysis, &zeros, 0);
	return oclgrind_find_report(&oclgrind, REPORT_BAD_READ, REPORT_BAD_READ);
}

static void follow(struct filling *filling)
{
	uint64_t tainted = 0;
	uint8_t **marks = find_dependents(filling, &tainted), taint = BYTE_WRITTEN;

	if (tainted && reads_oclgrinds_heap(filling)) {
		tainted = 0;
		string_set_add(&filling->tracker->fact->skipped_kernels,
			       filling->analysis.launch->kernel->name,
			       filling->analysis.result_arena);
	}
	if (tainted && discount_noise(filling, marks))
		taint = taint_from(filling, find_culprit(filling, marks), tainted);

	bool is_idle = changes_nothing(filling);
	for (size_t i = 0; i < filling->command->access_count; i++)
		update_states(filling, i, marks[i], taint, is_idle);
}

static void copy_states(struct filling *filling)
{
	const struct command *command = filling->command;
	struct arena *arena = filling->analysis.scratch;

	filling->states = must(arena_alloc(arena, command->access_count, sizeof(uint8_t *)));
	filling->written_bits = must(arena_alloc(arena, command->access_count, sizeof(uint8_t *)));
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		const struct region *region = &access->region;

		if (!taint_has_uninit(filling->tracker, access))
			continue;

		const struct tracked_buffer *entry = taint_find(filling->tracker, access->memory);
		filling->states[i] =
			must(arena_copy(arena, entry->states + region->offset, region->width));
		filling->written_bits[i] = must(
			arena_copy(arena, entry->written_bits + region->offset, region->width));
	}
}

void taint_follow_launch(struct taint_tracker *tracker, const struct command *command)
{
	struct filling filling = {tracker, .command = command};
	bool can_run = !analysis_open(&filling.analysis, tracker->explainer, command);

	if (can_run)
		copy_states(&filling);
	if (can_run && run_patterns(&filling))
		follow(&filling);
	else
		taint_assume_written(tracker, command);
	analysis_close(&filling.analysis);
}
