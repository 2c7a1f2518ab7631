/*
 * Applications read unwritten bytes on purpose: a member that is not in use, the ends of padded
 * rows, the tail of a guarded range, or the rest of lists whose lengths they know. The launch's own
 * numbers and its source tell such cases.
 */
#include "analysis/explain/experiments/unwritten.h"
#include "analysis/explain/schedule.h"
#include "lib/clc/types/value.h"

/* A buffer of up to this size may hold several counts. */
#define COUNTER_SIZE 64
#define COUNT_SIZE sizeof(uint32_t)
/* As where each point of a list takes three ints. */
#define MOST_VALUES_IN_RECORD 16

static void add_number(struct ledger *ledger, struct author *author, enum measure_of what,
		       uint64_t number)
{
	*APPEND(&ledger->arena, author->numbers, author->number_count) =
		(struct stated_number){what, number};
}

/* Lengths of rows, and marks of the elements that count, add up to what was written. */
static void add_sum(struct ledger *ledger, struct author *author, enum measure_of what,
		    const struct subject *subject, const uint8_t *bytes)
{
	const struct type *leaf = type_uniform(subject->type);
	uint64_t sum = 0, last = 0;

	if (!leaf || (leaf->kind != TYPE_SIGNED && leaf->kind != TYPE_UNSIGNED))
		return;
	for (uint64_t at = 0; at + leaf->size <= subject->size; at += leaf->size)
		sum += last = value_load(leaf, bytes + subject->offset + at);
	add_number(ledger, author, what, sum);
	/* A scan ends in the total. */
	add_number(ledger, author, MEASURE_OF_LIST, last);
}

static void add_counts(struct ledger *ledger, struct author *author, struct inquiry *inquiry,
		       size_t access, const struct byte_source *output)
{
	const struct access *range = &inquiry->specimen.command.accesses[access];
	bool is_made = !content_equal(&output->content, &range->before);
	const uint8_t *bytes = output->data;
	uint64_t size = output->content.size;
	struct subject subject;

	if (access == author->access) {
		if (size >= COUNT_SIZE)
			add_number(ledger, author, MEASURE_OF_HEADED_LIST,
				   load_word(bytes, COUNT_SIZE));
		return;
	}
	for (uint64_t at = 0; is_made && size <= COUNTER_SIZE && at + COUNT_SIZE <= size;
	     at += COUNT_SIZE)
		add_number(ledger, author, MEASURE_OF_COUNTER, load_word(bytes + at, COUNT_SIZE));
	if (unwritten_subject(inquiry, access, &subject))
		add_sum(ledger, author, is_made ? MEASURE_OF_ALL : MEASURE_OF_LIST, &subject,
			bytes);
}

/* A scalar argument may give a length; two may give a width and a height. */
static void add_scalars(struct ledger *ledger, struct author *author, const struct command *command)
{
	size_t first = author->number_count;

	for (size_t i = 0; i < command->argument_count; i++) {
		struct bytes value = command->arguments[i].value;

		for (uint64_t at = 0; command->arguments[i].kind == ARG_VALUE &&
				      at + COUNT_SIZE <= MIN(value.size, COUNTER_SIZE);
		     at += COUNT_SIZE)
			add_number(ledger, author, MEASURE_OF_EXTENT,
				   load_word((const uint8_t *)value.data + at, COUNT_SIZE));
	}
	for (size_t i = first, end = author->number_count; i < end; i++)
		for (size_t j = first; j < i; j++)
			add_number(ledger, author, MEASURE_OF_LIST,
				   author->numbers[i].value * author->numbers[j].value);
}

const struct author *author_describe(struct ledger *ledger, struct inquiry *inquiry, size_t access,
				     const struct byte_source *outputs)
{
	const struct command *command = &inquiry->specimen.command;
	struct author *author = must(arena_alloc(&ledger->arena, 1, sizeof *author));
	struct subject subject = {.type = type_byte()};
	struct error err;
	int is_guarded = reads_guard_last_item(&ledger->reads, command, access, &err);

	if (is_guarded < 0)
		lab_fail(inquiry->lab, &err);
	unwritten_subject(inquiry, access, &subject);

	const struct type *leaf = type_uniform(subject.type);
	*author = (struct author){(uint64_t)command->launch.number,
				  access,
				  subject.type->size,
				  .value_size = leaf ? leaf->size : 1,
				  .range_width = command->launch.global[0],
				  .has_rows = command->launch.dimensions > 1,
				  .is_guarded = is_guarded > 0};
	if (range_items(command->launch.local, command->launch.dimensions) > 1)
		add_number(ledger, author, MEASURE_OF_ALL, range_groups(&command->launch));
	for (size_t i = 0; i < command->access_count; i++)
		add_counts(ledger, author, inquiry, i, &outputs[i]);
	add_scalars(ledger, author, command);
	return author;
}

/* The written bytes among those that the host reads. */
struct shape {
	uint64_t runs, total, last_length;
	bool starts_written, has_alike_runs;
};

static struct shape shape_of(const uint8_t *states, uint64_t size)
{
	struct shape shape = {.starts_written = states[0] != BYTE_UNWRITTEN,
			      .has_alike_runs = true};

	for (uint64_t at = 0; at < size; at++) {
		uint64_t start = at;

		while (at < size && states[at] != BYTE_UNWRITTEN)
			at++;
		if (at == start)
			continue;
		shape.has_alike_runs &= !shape.runs++ || at - start == shape.last_length;
		shape.total += shape.last_length = at - start;
	}
	return shape;
}

static bool touches_every_element(const struct author *author, const uint8_t *states, uint64_t size)
{
	for (uint64_t at = 0; at < size; at += author->element_size) {
		uint64_t end = MIN(size, at + author->element_size), i = at;

		while (i < end && states[i] == BYTE_UNWRITTEN)
			i++;
		if (i == end)
			return false;
	}
	return true;
}

static bool counts(const struct author *author, uint64_t number, uint64_t bytes)
{
	return number == bytes || number * author->value_size == bytes ||
	       number * author->element_size == bytes;
}

static bool counts_records(const struct author *author, uint64_t number, uint64_t bytes)
{
	uint64_t least = number * author->value_size;

	return counts(author, number, bytes) ||
	       (least && bytes && bytes % least == 0 && bytes / least <= MOST_VALUES_IN_RECORD);
}

static bool describes(const struct author *author, struct stated_number number,
		      const struct shape *shape)
{
	bool is_list = shape->starts_written && shape->runs == 1;
	bool is_row = shape->starts_written && shape->runs > 1 && shape->has_alike_runs &&
		      shape->last_length > author->element_size &&
		      counts(author, number.value, shape->last_length);

	switch (number.what) {
	case MEASURE_OF_ALL:
		return is_row || counts(author, number.value, shape->total);
	case MEASURE_OF_COUNTER:
		return is_row ||
		       (is_list ? counts_records : counts)(author, number.value, shape->total);
	case MEASURE_OF_LIST:
		return is_list && counts(author, number.value, shape->total);
	case MEASURE_OF_HEADED_LIST:
		return is_list && counts_records(author, number.value, shape->total - COUNT_SIZE);
	default:
		return is_row || (is_list && counts(author, number.value, shape->total));
	}
}

/*
 * The guard may be a constant or a formula. But the unwritten bytes are no mere tail if a scalar
 * argument asks for more elements than were written, or if the rows end where the range does.
 */
static bool is_guarded_tail(const struct author *author, const struct shape *shape, uint64_t size)
{
	if (!author->is_guarded || !shape->starts_written || !shape->has_alike_runs ||
	    (shape->runs > 1 && (!author->has_rows ||
				 shape->last_length == author->range_width * author->element_size)))
		return false;
	for (size_t i = 0; i < author->number_count; i++) {
		uint64_t asked = author->numbers[i].value * author->element_size;

		if (author->numbers[i].what == MEASURE_OF_EXTENT && asked > shape->last_length &&
		    asked <= size / shape->runs)
			return false;
	}
	return true;
}

bool author_meant_it(const struct author *author, const uint8_t *states, uint64_t size)
{
	struct shape shape = shape_of(states, size);

	for (size_t i = 0; i < author->number_count; i++)
		if (describes(author, author->numbers[i], &shape))
			return true;
	return !shape.runs || is_guarded_tail(author, &shape, size) ||
	       touches_every_element(author, states, size);
}
