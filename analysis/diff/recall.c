#include "analysis/diff/recall.h"

#include <stdlib.h>

#define COMMANDS 64
#define PAGES 8

/* One chunk of a content. */
struct page {
	struct digest content, digest;
	uint64_t start, size, last_use;
	bool is_there;
	uint8_t data[CHUNK_SIZE];
};

struct recall {
	struct kept_command {
		uint32_t step;
		struct command command;
		struct arena arena;
	} commands[COMMANDS];
	struct page pages[PAGES];
	uint64_t clock;
	bool has_failed;
	struct error error;
};

struct recall *recall_new(void)
{
	return must(calloc(1, sizeof(struct recall)));
}

void recall_free(struct recall *recall)
{
	for (size_t i = 0; i < COMMANDS; i++)
		arena_free(&recall->commands[i].arena);
	free(recall);
}

int recall_check(const struct timeline *timeline, struct error *err)
{
	return timeline->recall->has_failed ? fail(err, "%s", timeline->recall->error.text) : 0;
}

static bool succeeds(struct recall *recall, int status)
{
	recall->has_failed |= status < 0;
	return status >= 0;
}

const struct command *recall_command(struct timeline *timeline, uint32_t step)
{
	struct recall *recall = timeline->recall;
	struct kept_command *kept = &recall->commands[step % COMMANDS];

	if (kept->step != step) {
		arena_free(&kept->arena);
		kept->step = step;
		if (!succeeds(recall,
			      reader_command(timeline->reader, timeline->steps[step].command,
					     &kept->command, &kept->arena, &recall->error)))
			kept->command = (struct command){0};
	}
	return &kept->command;
}

struct access recall_access(struct timeline *timeline, uint32_t step, size_t index)
{
	const struct command *command = recall_command(timeline, step);

	return index < command->access_count ? command->accesses[index]
					     : (struct access){.region = region_range(0, 0)};
}

struct digest recall_digest(struct timeline *timeline, const struct content *content,
			    uint64_t offset)
{
	struct digest digest = {0};

	if (content_known(content) && offset < content->size)
		succeeds(timeline->recall, reader_chunk_digest(timeline->reader, content, offset,
							       &digest, &timeline->recall->error));
	return digest;
}

bool recall_has(struct timeline *timeline, const struct content *content, uint64_t offset,
		uint64_t size)
{
	if (!content_known(content))
		return false;

	int held =
		reader_can_read(timeline->reader, content, offset, size, &timeline->recall->error);
	return succeeds(timeline->recall, held) && held;
}

static const struct page *page_of(struct timeline *timeline, const struct content *content,
				  uint64_t offset)
{
	struct recall *recall = timeline->recall;
	struct page *page = recall->pages;
	uint64_t start = offset - offset % CHUNK_SIZE,
		 size = MIN(CHUNK_SIZE, content->size - start);

	for (struct page *at = page; at < recall->pages + PAGES; at++) {
		if (at->start == start && at->size == size &&
		    digest_equal(at->content, content->digest)) {
			at->last_use = ++recall->clock;
			return at;
		}
		page = at->last_use < page->last_use ? at : page;
	}
	page->content = content->digest;
	page->digest = recall_digest(timeline, content, start);
	page->start = start;
	page->size = size;
	page->last_use = ++recall->clock;
	page->is_there = recall_has(timeline, content, start, size) &&
			 succeeds(recall, reader_read(timeline->reader, content, start, page->data,
						      size, &recall->error));
	return page;
}

bool recall_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
		  void *data, size_t size)
{
	if (offset > content->size || size > content->size - offset)
		return false;
	for (uint64_t done = 0, length; done < size; done += length) {
		const struct page *page = page_of(timeline, content, offset + done);
		uint64_t skip = offset + done - page->start;

		if (!page->is_there)
			return false;
		length = MIN(size - done, page->size - skip);
		memcpy((char *)data + done, page->data + skip, length);
	}
	return true;
}

bool recall_changed(struct timeline *timeline, const struct content *before,
		    const struct content *after, uint64_t offset, size_t size)
{
	uint64_t old = 0, new = 0;

	if (before->size != after->size || offset >= after->size || !content_known(before))
		return true;
	if (content_equal(before, after))
		return false;
	if (size <= sizeof old && recall_bytes(timeline, before, offset, &old, size) &&
	    recall_bytes(timeline, after, offset, &new, size))
		return old != new;

	struct digest digest = page_of(timeline, before, offset)->digest;
	return !digest_equal(digest, page_of(timeline, after, offset)->digest);
}

uint64_t recall_change_end(struct timeline *timeline, const struct content *before,
			   const struct content *after, uint64_t offset, uint64_t size)
{
	for (uint64_t end = offset + size; end > offset && !timeline->recall->has_failed;) {
		uint64_t start = MAX(offset, (end - 1) - (end - 1) % CHUNK_SIZE);

		if (digest_equal(recall_digest(timeline, before, start),
				 recall_digest(timeline, after, start)))
			end = start;
		for (; end > start; end--)
			if (recall_changed(timeline, before, after, end - 1, 1))
				return end - offset;
	}
	return 0;
}
