/* Looks up each word of the data in the sorted relocations. */
#include "lib/util/relocate.h"

#include <stdlib.h>
#include <string.h>

/* Where one allocation ends just as the next begins, the address belongs to the next. */
static const struct relocation *find_relocation(uint64_t word, const struct relocation *relocations,
						size_t count)
{
	if (!count || word < relocations[0].from)
		return NULL;
	while (count > 1) {
		size_t half = count / 2;

		if (relocations[half].from <= word)
			relocations += half;
		count -= half;
	}
	return word - relocations->from <= relocations->size ? relocations : NULL;
}

bool holds_pointers(const void *data, uint64_t size, const struct relocation *relocations,
		    size_t count)
{
	uint64_t word;

	for (uint64_t at = 0; count && at + sizeof word <= size; at += sizeof word) {
		memcpy(&word, (const char *)data + at, sizeof word);
		if (find_relocation(word, relocations, count))
			return true;
	}
	return false;
}

void relocate(void *data, uint64_t size, const struct relocation *relocations, size_t count)
{
	uint64_t word;

	for (uint64_t at = 0; count && at + sizeof word <= size; at += sizeof word) {
		memcpy(&word, (char *)data + at, sizeof word);

		const struct relocation *relocation = find_relocation(word, relocations, count);
		if (relocation)
			memcpy((char *)data + at,
			       &(uint64_t){word - relocation->from + relocation->to}, sizeof word);
	}
}

static int by_origin(const void *a, const void *b)
{
	const struct relocation *left = a, *right = b;

	return (left->from > right->from) - (left->from < right->from);
}

void relocations_sort(struct relocation *relocations, size_t count)
{
	if (count)
		qsort(relocations, count, sizeof *relocations, by_origin);
}

void relocations_reverse(struct relocation *relocations, size_t count)
{
	for (size_t i = 0; i < count; i++)
		relocations[i] = (struct relocation){relocations[i].to, relocations[i].from,
						     relocations[i].size};
	relocations_sort(relocations, count);
}
