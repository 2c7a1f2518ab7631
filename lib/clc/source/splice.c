#include "lib/clc/source/splice.h"

#include <assert.h>

#include "lib/util/text_buffer.h"

void splice_replace(struct splices *splices, size_t begin, size_t end, const char *text)
{
	struct splice splice = {begin, end, splices->count, must(text)};

	*APPEND(splices->arena, splices->items, splices->count) = splice;
}

void splice_token(const struct syntax *syntax, struct splices *splices, struct token word,
		  const char *text)
{
	size_t begin = syntax_offset(syntax, word.text);

	splice_replace(splices, begin, begin + word.length, text);
}

void splice_insert(struct splices *splices, size_t offset, const char *text)
{
	splice_replace(splices, offset, offset, text);
}

/* At one offset, insertions come before a replacement. */
static int splice_order(const void *first, const void *second)
{
	const struct splice *a = first, *b = second;

	if (a->begin != b->begin)
		return a->begin < b->begin ? -1 : 1;
	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

struct bytes splices_apply(struct splices *splices, struct bytes text, size_t begin, size_t end)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);
	const char *start = text.data;

	assert(end <= text.size);
	if (splices->count)
		qsort(splices->items, splices->count, sizeof *splices->items, splice_order);
	for (size_t i = 0; i < splices->count; i++) {
		const struct splice *splice = &splices->items[i];

		if (splice->begin < begin || splice->end > end)
			continue;
		fwrite(start + begin, 1, splice->begin - begin, out);
		fputs(splice->text, out);
		begin = splice->end;
	}
	fwrite(start + begin, 1, end - begin, out);
	return text_buffer_close(&buffer, splices->arena);
}
