#include "shim/snapshots/intake.h"

#include <stdlib.h>

#include "shim/capture/crew.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"

#define BATCH_CHUNKS 512

struct batch {
	const struct intake *intake;
	const char *data;
	uint64_t size;
	struct digest digests[BATCH_CHUNKS];
};

void intake_begin(struct intake *intake, bool keeps_data, struct digest *spared)
{
	intake->keeps_data = keeps_data;
	intake->spared = spared;
	content_begin(&intake->builder, journal_chunk, NULL);
}

bool intake_needs(const struct intake *intake, struct digest digest, uint64_t ahead)
{
	uint64_t index = intake->builder.size / CHUNK_SIZE + ahead;

	return intake->keeps_data &&
	       !(intake->spared && digest_equal(intake->spared[index], digest)) &&
	       !journal_has_chunk(digest);
}

void intake_add_digest(struct intake *intake, struct digest digest, size_t size)
{
	if (intake->spared)
		intake->spared[intake->builder.size / CHUNK_SIZE] = digest;
	content_add_digest(&intake->builder, digest, size);
}

static void take_chunk(void *context, size_t index)
{
	struct batch *batch = context;
	const char *data = batch->data + index * CHUNK_SIZE;
	struct digest digest = digest_of(data, content_leaf_size(batch->size, index));

	if (intake_needs(batch->intake, digest, index))
		digest = journal_add_chunk(digest, data, content_leaf_size(batch->size, index));
	batch->digests[index] = digest;
}

void intake_add(struct intake *intake, const void *data, uint64_t size)
{
	struct batch batch;

	batch.intake = intake;
	for (uint64_t at = 0; at < size; at += batch.size) {
		batch.data = (const char *)data + at;
		batch.size = MIN(size - at, BATCH_CHUNKS * CHUNK_SIZE);

		size_t count = content_chunk_count(batch.size);
		crew_run(take_chunk, &batch, count);
		for (size_t i = 0; i < count; i++)
			intake_add_digest(intake, batch.digests[i],
					  content_leaf_size(batch.size, i));
	}
}

struct content intake_end(struct intake *intake)
{
	return content_end(&intake->builder);
}

static void add_rows(struct intake *intake, const char *start, struct region region, char *chunk)
{
	uint64_t size = region_bytes(&region);
	size_t used = 0;

	for (uint64_t at = 0; at < size;) {
		uint64_t row = at / region.width, column = at % region.width;
		size_t length = MIN(region.width - column, CHUNK_SIZE - used);

		memcpy(chunk + used,
		       start + row / region.height * region.slice_pitch +
			       row % region.height * region.row_pitch + column,
		       length);
		at += length;
		used += length;
		if (used == CHUNK_SIZE || at == size) {
			intake_add(intake, chunk, used);
			used = 0;
		}
	}
}

struct content intake_of_host(const void *host, struct region region)
{
	const char *start = (const char *)host + region.offset;
	struct intake intake;

	intake_begin(&intake, true, NULL);
	if (region_end(&region) - region.offset == region_bytes(&region)) {
		intake_add(&intake, start, region_bytes(&region));
		return intake_end(&intake);
	}

	char *chunk = checked(malloc(CHUNK_SIZE));
	if (!chunk)
		return (struct content){0};
	add_rows(&intake, start, region, chunk);
	free(chunk);
	return intake_end(&intake);
}
