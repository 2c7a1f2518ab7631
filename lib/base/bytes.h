/* A string of bytes that is owned elsewhere, and searches in text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* `data` is NULL if the bytes are absent, which is not the same as empty. */
struct bytes {
	const void *data;
	size_t size;
};

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
	return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_contain(struct bytes text, const char *word)
{
	return text.data && memmem(text.data, text.size, word, strlen(word));
}

/* Whether `word` is an item of a list that is separated by spaces. */
static inline bool has_word(const char *list, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = list; length && (at = strstr(at, word)); at += length)
		if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
			return true;
	return false;
}
