/* Captures in the current folder, for tests that expect the store to succeed. */
#pragma once

#include "tests/support/unit.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/store/check.h"
#include "tests/support/sample.h"

static struct error err;

#define assert_done(call) ((call) < 0 ? fail_msg("%s: %s", #call, err.text) : (void)0)
#define assert_error(words) \
	(strstr(err.text, words) ? (void)0 : fail_msg("'%s' lacks '%s'", err.text, words))

static inline struct writer *create_capture(const char *path, uint64_t max_size)
{
	unlink(path);

	struct writer *writer =
		writer_create(path, &sample_run, (struct writer_options){max_size}, &err);
	assert_done(writer ? 0 : -1);
	return writer;
}

/* Opens a capture and checks all of it. `totals` may be NULL. */
static inline struct reader *open_capture(const char *path, struct check_totals *totals)
{
	struct reader *reader = reader_open(path, &err);
	struct check_totals ignored;

	assert_done(reader ? 0 : -1);
	assert_done(check_capture(reader, totals ? totals : &ignored, NULL, NULL, &err));
	return reader;
}

static inline uint64_t file_size(const char *path)
{
	struct stat info;

	assert_int_equal(stat(path, &info), 0);
	return (uint64_t)info.st_size;
}

static inline void fill_with_noise(void *data, size_t size, uint64_t *seed)
{
	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t bits = random_next(seed);

		memcpy((char *)data + at, &bits, MIN(sizeof bits, size - at));
	}
}
