/* Text that is written piece by piece with stdio, and ends up in an arena. */
#pragma once

#include <stdlib.h>

#include "lib/base/arena.h"
#include "lib/base/bytes.h"
#include "lib/util/util.h"

struct text_buffer {
	FILE *out;
	char *data;
	size_t size;
};

static inline FILE *text_buffer_open(struct text_buffer *buffer)
{
	return buffer->out = must(open_memstream(&buffer->data, &buffer->size));
}

/* A NUL follows the bytes. */
static inline struct bytes text_buffer_close(struct text_buffer *buffer, struct arena *arena)
{
	must_succeed(fclose(buffer->out) == 0);

	struct bytes bytes = {must(arena_copy(arena, buffer->data, buffer->size)), buffer->size};
	free(buffer->data);
	return bytes;
}
