/*
 * Recognises buffers that a kernel fills only in part on purpose: an unused member, the ends of
 * padded rows, the tail of a guarded range, or the rest of a list whose length the host knows. The
 * launch's arguments, outputs and source identify such cases.
 */
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/uninit/taint.h"
#include "lib/clc/types/value.h"

/* A buffer of up to this size may hold several counts. */
#define COUNTER_SIZE 64
#define COUNT_SIZE sizeof(uint32_t)
/* A list's records may have several values each, such as three ints for a point. */
#define MAX_VALUES_IN_RECORD 16

static void add_number(struct taint_tracker *tracker, struct partial_write *partial,
		       enum number_source source, uint64_t number)
{
	*APPEND(&tracker->arena, partial->numbers, partial->number_count) =
		(struct stated_number){source, number};
}

/* Lengths of rows, and marks of the elements that count, add up to what was written. */
static void add_sum(struct taint_tracker *tracker, struct partial_write *partial,
		    enum number_source source, const struct typed_arg *typed_arg,
		    const uint8_t *bytes)
{
	const struct type *leaf = type_uniform(typed_arg->type);
	uint64_t sum = 0, last = 0;

	if (!leaf || (leaf->kind != TYPE_SIGNED && leaf->kind != TYPE_UNSIGNED))
		return;
	for (uint64_t at = 0; at + leaf->size <= typed_arg->size; at += leaf->size)
		sum += last = value_load(leaf, bytes + typed_arg->offset + at);
	add_number(tracker, partial, source, sum);
	/* A scan ends in the total. */
	add_number(tracker, partial, NUMBER_GIVEN, last);
}

static void add_counts(struct taint_tracker *tracker, struct partial_write *partial,
		       const struct launch_analysis *analysis, size_t access,
		       const struct byte_source *output)
{
	const struct access *range = &analysis->launch->command.accesses[access];
	bool is_made = !content_equal(&output->content, &range->before);
	const uint8_t *bytes = output->data;
	uint64_t size = output->content.size;
	struct typed_arg typed_arg;

	if (access == partial->access) {
		/* A list may begin with its own length. */
		if (size >= COUNT_SIZE)
			add_number(tracker, partial, NUMBER_COUNTER, load_word(bytes, COUNT_SIZE));
		return;
	}
	for (uint64_t at = 0; is_made && size <= COUNTER_SIZE && at + COUNT_SIZE <= size;
	     at += COUNT_SIZE)
		add_number(tracker, partial, NUMBER_COUNTER, load_word(bytes + at, COUNT_SIZE));
	if (first_argument_in_access(analysis, access, &typed_arg))
		add_sum(tracker, partial, is_made ? NUMBER_MADE : NUMBER_GIVEN, &typed_arg, bytes);
}

/* A scalar argument may give a length; two may give a width and a height. */
static void add_scalars(struct taint_tracker *tracker, struct partial_write *partial,
			const struct command *command)
{
	size_t first = partial->number_count;

	for (size_t i = 0; i < command->argument_count; i++) {
		struct bytes value = command->arguments[i].value;

		for (uint64_t at = 0; command->arguments[i].kind == ARG_VALUE &&
				      at + COUNT_SIZE <= MIN(value.size, COUNTER_SIZE);
		     at += COUNT_SIZE)
			add_number(tracker, partial, NUMBER_ARGUMENT,
				   load_word((const uint8_t *)value.data + at, COUNT_SIZE));
	}
	for (size_t i = first, end = partial->number_count; i < end; i++)
		for (size_t j = first; j < i; j++)
			add_number(tracker, partial, NUMBER_GIVEN,
				   partial->numbers[i].value * partial->numbers[j].value);
}

const struct partial_write *partial_write_describe(struct taint_tracker *tracker,
						   const struct launch_analysis *analysis,
						   size_t access, const struct byte_source *outputs,
						   bool is_idle)
{
	const struct command *command = &analysis->launch->command;
	struct partial_write *partial = must(arena_alloc(&tracker->arena, 1, sizeof *partial));
	struct typed_arg typed_arg = {.type = type_byte()};
	struct error err;
	int is_guarded = read_analysis_guards_last_item(&tracker->reads, command, access, &err);

	if (is_guarded < 0)
		runner_fail(analysis->runner, &err);
	first_argument_in_access(analysis, access, &typed_arg);

	const struct type *leaf = type_uniform(typed_arg.type);
	*partial = (struct partial_write){(uint64_t)command->launch.number,
					  access,
					  command->accesses[access].region,
					  typed_arg.type->size,
					  .value_size = leaf ? leaf->size : 1,
					  .range_width = command->launch.global[0],
					  .has_rows = command->launch.dimensions > 1,
					  .is_guarded = is_guarded > 0,
					  .is_idle = is_idle};
	if (ndrange_items(command->launch.local, command->launch.dimensions) > 1)
		add_number(tracker, partial, NUMBER_MADE, ndrange_groups(&command->launch));
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *other = &command->accesses[i];

		/* The zeros that such a launch leaves in uninitialised bytes are only the pattern.
		 */
		if (is_idle && taint_has_uninit(tracker, other))
			continue;
		partial->has_status |=
			other->mode != ACCESS_READ && other->region.width <= COUNTER_SIZE;
		add_counts(tracker, partial, analysis, i, &outputs[i]);
	}
	add_scalars(tracker, partial, command);
	return partial;
}

/* The written bytes among those that the host reads. */
struct written_extent {
	uint64_t runs, total, last_length;
	bool starts_written, has_alike_runs;
};

static struct written_extent extent_of(const uint8_t *states, uint64_t size)
{
	struct written_extent extent = {.starts_written = states[0] != BYTE_UNINIT,
					.has_alike_runs = true};

	for (uint64_t at = 0; at < size; at++) {
		uint64_t start = at;

		while (at < size && states[at] != BYTE_UNINIT)
			at++;
		if (at == start)
			continue;
		extent.has_alike_runs &= !extent.runs++ || at - start == extent.last_length;
		extent.total += extent.last_length = at - start;
	}
	return extent;
}

static bool touches_every_element(const struct partial_write *partial, const uint8_t *states,
				  uint64_t size)
{
	for (uint64_t at = 0; at < size; at += partial->element_size) {
		uint64_t end = MIN(size, at + partial->element_size), i = at;

		while (i < end && states[i] == BYTE_UNINIT)
			i++;
		if (i == end)
			return false;
	}
	return true;
}

static bool counts(const struct partial_write *partial, uint64_t number, uint64_t bytes)
{
	return number == bytes || number * partial->value_size == bytes ||
	       number * partial->element_size == bytes;
}

static bool counts_records(const struct partial_write *partial, uint64_t number, uint64_t bytes)
{
	uint64_t least = number * partial->value_size;

	return counts(partial, number, bytes) ||
	       (least && bytes && bytes % least == 0 && bytes / least <= MAX_VALUES_IN_RECORD);
}

/* Whether the number is the amount that was written, or the length of each row. */
static bool describes(const struct partial_write *partial, struct stated_number number,
		      const struct written_extent *extent)
{
	bool is_list = extent->starts_written && extent->runs == 1;
	bool has_rows = extent->starts_written && extent->has_alike_runs &&
			extent->last_length > partial->element_size;

	if (is_list && number.source == NUMBER_COUNTER)
		return counts_records(partial, number.value, extent->total) ||
		       counts_records(partial, number.value, extent->total - COUNT_SIZE);
	/* A mask that the host gave also adds up to what was written, but leaves holes behind. */
	return ((is_list || number.source >= NUMBER_MADE) &&
		counts(partial, number.value, extent->total)) ||
	       (has_rows && counts(partial, number.value, extent->last_length));
}

/*
 * The guard may be a constant or a formula. But the uninitialised bytes are no mere tail if a
 * scalar argument asks for more elements than were written, or if the rows end where the range
 * does.
 */
static bool is_guarded_tail(const struct partial_write *partial,
			    const struct written_extent *extent, uint64_t size)
{
	if (!partial->is_guarded || !extent->starts_written || !extent->has_alike_runs ||
	    (extent->runs > 1 &&
	     (!partial->has_rows ||
	      extent->last_length == partial->range_width * partial->element_size)))
		return false;
	for (size_t i = 0; i < partial->number_count; i++) {
		uint64_t asked = partial->numbers[i].value * partial->element_size;

		if (partial->numbers[i].source == NUMBER_ARGUMENT && asked > extent->last_length &&
		    asked <= size / extent->runs)
			return false;
	}
	return true;
}

/* A flag, or a count or length of zero, can tell the host that there is no result. */
static bool may_state_no_result(const struct partial_write *partial)
{
	for (size_t i = 0; i < partial->number_count; i++)
		if (!partial->numbers[i].value)
			return true;
	return partial->has_status;
}

bool partial_write_is_deliberate(const struct partial_write *partial, const uint8_t *states,
				 uint64_t size)
{
	struct written_extent extent = extent_of(states, size);

	if (partial->is_idle)
		return extent.runs || may_state_no_result(partial);
	for (size_t i = 0; i < partial->number_count; i++)
		if (describes(partial, partial->numbers[i], &extent))
			return true;
	return !extent.runs || is_guarded_tail(partial, &extent, size) ||
	       touches_every_element(partial, states, size);
}
