/* Seeded properties of contents: what goes in comes out, once, at any size and from any offset. */
#include "tests/support/capture.h"

#include <stdlib.h>

#define PATH "chunks.db"
#define LIST_SPAN (CHUNK_SIZE * CONTENT_FANOUT)

static char data[2 * LIST_SPAN + 2 * CHUNK_SIZE], copy[sizeof data];

/* Runs of noise, zeros and small numbers, so that raw and compressed chunks alternate. */
static void fill_mixed(char *bytes, size_t size, uint64_t *seed)
{
	for (size_t at = 0, length; at < size; at += length) {
		uint64_t longest = 1 + random_below(seed, 3 * CHUNK_SIZE),
			 kind = random_below(seed, 3);

		length = MIN(longest, size - at);
		fill_with_noise(bytes + at, length, seed);
		for (size_t i = 0; kind && i < length; i++)
			bytes[at + i] &= kind == 1 ? 0 : 3;
	}
}

static uint64_t near_multiple(uint64_t *seed, uint64_t unit, uint64_t limit)
{
	uint64_t value = unit * random_below(seed, limit / unit + 1) + random_below(seed, 5);

	return MIN(value < 2 ? 0 : value - 2, limit);
}

/* Mostly within two bytes of a boundary between chunks or lists. */
static uint64_t random_place(uint64_t *seed, uint64_t limit)
{
	const uint64_t units[] = {1, CHUNK_SIZE, CHUNK_SIZE, LIST_SPAN, content_span(2)};

	return near_multiple(seed, units[random_below(seed, COUNT_OF(units))], limit);
}

static struct check_totals store_and_count(const void *bytes, size_t size)
{
	struct writer *writer = create_capture(PATH, 0);
	struct check_totals totals;
	struct content content;

	assert_done(put_content(writer, bytes, size, &content, &err));
	assert_done(writer_close(writer, NULL, &err));
	reader_close(open_capture(PATH, &totals));
	return totals;
}

static void any_size_and_range_reads_back(void **state)
{
	uint64_t sizes[40] = {
		1,	   CHUNK_SIZE - 1, CHUNK_SIZE,	     CHUNK_SIZE + 1, LIST_SPAN - 1,
		LIST_SPAN, LIST_SPAN + 1,  2 * LIST_SPAN + 1};
	struct content contents[COUNT_OF(sizes)];
	struct writer *writer = create_capture(PATH, 0);
	uint64_t seed = 1;

	fill_mixed(data, sizeof data, &seed);
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		if (!sizes[i])
			sizes[i] = 1 + random_place(&seed, 9 * CHUNK_SIZE);
		assert_done(put_content(writer, data + i % 2, sizes[i], &contents[i], &err));
		if (random_below(&seed, 4) == 0)
			assert_done(writer_commit(writer, &err));
	}
	assert_done(writer_close(writer, NULL, &err));

	struct reader *reader = open_capture(PATH, NULL);
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		assert_int_equal(contents[i].size, sizes[i]);
		assert_done(reader_read(reader, &contents[i], 0, copy, sizes[i], &err));
		assert_int_equal(memcmp(copy, data + i % 2, sizes[i]), 0);
	}
	for (int trial = 0; trial < 2000; trial++) {
		size_t i = random_below(&seed, COUNT_OF(sizes));
		uint64_t offset = random_place(&seed, sizes[i]);
		uint64_t size = random_place(&seed, MIN(sizes[i] - offset, 3 * CHUNK_SIZE));

		copy[size] = 'x';
		assert_done(reader_read(reader, &contents[i], offset, copy, size, &err));
		assert_int_equal(memcmp(copy, data + i % 2 + offset, size), 0);
		assert_int_equal(copy[size], 'x');
	}
	reader_close(reader);
}

static struct digest keep(void *writer, const void *chunk, size_t size)
{
	struct digest digest = digest_of(chunk, size);

	assert_done(writer_put_chunk(writer, digest, chunk, size, &err));
	return digest;
}

/* A huge content is a pattern of a few different chunks, with a period that fits no list. */
#define PERIOD 7

static const char *chunk_at(uint64_t offset)
{
	return data + offset / CHUNK_SIZE % PERIOD * CHUNK_SIZE;
}

static struct content store_pattern(struct writer *writer, uint64_t size)
{
	static struct content_builder builder;
	struct digest digests[PERIOD];
	uint64_t at = 0;

	for (size_t i = 0; i < PERIOD; i++)
		digests[i] = keep(writer, chunk_at(i * CHUNK_SIZE), CHUNK_SIZE);
	content_begin(&builder, keep, writer);
	for (; size - at >= CHUNK_SIZE; at += CHUNK_SIZE)
		content_add_digest(&builder, digests[at / CHUNK_SIZE % PERIOD], CHUNK_SIZE);
	content_add(&builder, chunk_at(at), size - at);
	return content_end(&builder);
}

static void contents_up_to_the_largest_read_back(void **state)
{
	const uint64_t sizes[] = {GIB(4) - 1,		GIB(4),
				  GIB(4) + 1,		GIB(4) + LIST_SPAN,
				  GIB(12) + CHUNK_SIZE, CONTENT_MAX_SIZE};
	struct content contents[COUNT_OF(sizes)];
	struct writer *writer = create_capture(PATH, 0);
	uint64_t seed = 2;

	fill_with_noise(data, PERIOD * CHUNK_SIZE, &seed);
	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		contents[i] = store_pattern(writer, sizes[i]);
	assert_done(writer_close(writer, NULL, &err));
	assert_true(file_size(PATH) < MIB(3));

	struct reader *reader = open_capture(PATH, NULL);
	for (size_t trial = 0; trial < 1200; trial++) {
		const struct content *content = &contents[trial % COUNT_OF(sizes)];
		uint64_t last = content->size - 4;
		uint64_t offset = trial < COUNT_OF(sizes) ? last : random_place(&seed, last);

		assert_done(reader_read(reader, content, offset, copy, 4, &err));
		for (uint64_t at = offset; at < offset + 4; at++)
			assert_int_equal(copy[at - offset], chunk_at(at)[at % CHUNK_SIZE]);
	}
	reader_close(reader);
}

static void any_changed_bit_changes_the_content(void **state)
{
	uint64_t seed = 3;

	fill_mixed(data, LIST_SPAN + CHUNK_SIZE, &seed);
	for (int trial = 0; trial < 100; trial++) {
		uint64_t size = trial < 4 ? LIST_SPAN + 3 : 1 + random_place(&seed, 4 * CHUNK_SIZE);
		uint64_t at = trial % 2 ? size - 1 : random_place(&seed, size - 1);
		struct content before = content_of(data, size, NULL, NULL);

		data[at] = (char)(data[at] ^ 1 << random_below(&seed, 8));

		struct content after = content_of(data, size, NULL, NULL);
		assert_false(content_equal(&before, &after));
	}
}

static void pieces_give_the_content_of_the_whole(void **state)
{
	static struct content_builder builder;
	uint64_t seed = 4, size = LIST_SPAN + CHUNK_SIZE + 5;

	fill_mixed(data, size, &seed);
	content_begin(&builder, NULL, NULL);
	for (uint64_t at = 0, piece; at < size; at += piece) {
		piece = CHUNK_SIZE * random_below(&seed, 40);
		content_add(&builder, data + at, MIN(piece, size - at));
	}

	struct content whole = content_of(data, size, NULL, NULL), pieced = content_end(&builder);
	assert_true(content_equal(&whole, &pieced));
}

static void a_small_change_costs_one_chunk_for_each_level(void **state)
{
	struct writer *writer = create_capture(PATH, 0);
	uint64_t seed = 5, size = 2 * LIST_SPAN, changes = 3;
	struct check_totals totals;
	struct content content;

	fill_with_noise(data, size, &seed);
	for (uint64_t round = 0; round < 2 * (changes + 1); round++) {
		if (round % 2 == 0)
			data[random_below(&seed, size)]++;
		assert_done(put_content(writer, data, size, &content, &err));
	}
	assert_done(writer_close(writer, NULL, &err));
	reader_close(open_capture(PATH, &totals));
	assert_int_equal(totals.chunks, size / CHUNK_SIZE + 3 + changes * 3);
	assert_true(file_size(PATH) < size + size / 10);
}

static void compresses_only_where_it_pays(void **state)
{
	uint64_t seed = 6, size = 8 * CHUNK_SIZE;

	fill_with_noise(data, size, &seed);
	struct check_totals totals = store_and_count(data, size);
	assert_int_equal(totals.stored_bytes, totals.bytes);

	/* Floats between 1 and 2, of which zstd saves less than a quarter. */
	for (uint64_t at = 0; at < size; at += 4)
		data[at + 3] = 0x3f, data[at + 2] |= (char)0x80;
	totals = store_and_count(data, size);
	assert_int_equal(totals.stored_bytes, totals.bytes);

	for (uint64_t at = 0; at < size; at++)
		data[at] = (char)(at % 4 ? 0 : data[at]);
	totals = store_and_count(data, size);
	assert_true(totals.stored_bytes < totals.bytes * 2 / 3);
}

static void refuses_what_was_not_recorded(void **state)
{
	struct writer *writer = create_capture(PATH, 0);
	struct content content, unknown = {.size = 4}, absent = content_of("none", 4, NULL, NULL);

	assert_done(put_content(writer, "data", 4, &content, &err));
	assert_done(writer_close(writer, NULL, &err));

	struct reader *reader = open_capture(PATH, NULL);
	assert_int_equal(reader_read(reader, &content, 1, copy, 4, &err), -1);
	assert_int_equal(reader_read(reader, &content, UINT64_MAX, copy, 2, &err), -1);
	assert_int_equal(reader_read(reader, &unknown, 0, copy, 4, &err), -1);
	assert_error("not recorded");
	assert_int_equal(reader_read(reader, &absent, 0, copy, 4, &err), -1);
	assert_error("missing");
	content.size = 3;
	assert_int_equal(reader_read(reader, &content, 0, copy, 3, &err), -1);
	assert_error("impossible size");
	reader_close(reader);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_size_and_range_reads_back),
		cmocka_unit_test(contents_up_to_the_largest_read_back),
		cmocka_unit_test(any_changed_bit_changes_the_content),
		cmocka_unit_test(pieces_give_the_content_of_the_whole),
		cmocka_unit_test(a_small_change_costs_one_chunk_for_each_level),
		cmocka_unit_test(compresses_only_where_it_pays),
		cmocka_unit_test(refuses_what_was_not_recorded),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
