/* A small capture made by hand, with every kind of record and list that format 1 had. */
#pragma once

#include "lib/store/writer.h"

#define SAMPLE_LAUNCHES 3

struct sample_record {
	enum record_kind kind;
	const void *record;
};

extern const struct run sample_run;

static inline int put_content(struct writer *writer, const void *data, uint64_t size,
			      struct content *content, struct error *err)
{
	*content = content_of(data, size, writer_sink, writer);
	return writer_status(writer, err);
}

/* Stores the data, and returns the records that go with it. The last entry has no record. */
const struct sample_record *sample_records(struct writer *writer, struct error *err);
/* Writes the whole capture, and seals it. */
int sample_write(const char *path, struct error *err);
