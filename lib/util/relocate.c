#include "lib/util/relocate.h"

#include <stdlib.h>
#include <string.h>

/* Where one allocation ends just as the next begins, the address belongs to the next. */
static const struct move *find(uint64_t word, const struct move *moves, size_t count)
{
	if (!count || word < moves[0].from)
		return NULL;
	while (count > 1) {
		size_t half = count / 2;

		if (moves[half].from <= word)
			moves += half;
		count -= half;
	}
	return word - moves->from <= moves->size ? moves : NULL;
}

bool holds_pointers(const void *data, uint64_t size, const struct move *moves, size_t count)
{
	uint64_t word;

	for (uint64_t at = 0; count && at + sizeof word <= size; at += sizeof word) {
		memcpy(&word, (const char *)data + at, sizeof word);
		if (find(word, moves, count))
			return true;
	}
	return false;
}

void relocate(void *data, uint64_t size, const struct move *moves, size_t count)
{
	uint64_t word;

	for (uint64_t at = 0; count && at + sizeof word <= size; at += sizeof word) {
		memcpy(&word, (char *)data + at, sizeof word);

		const struct move *move = find(word, moves, count);
		if (move)
			memcpy((char *)data + at, &(uint64_t){word - move->from + move->to},
			       sizeof word);
	}
}

static int by_origin(const void *a, const void *b)
{
	const struct move *left = a, *right = b;

	return (left->from > right->from) - (left->from < right->from);
}

void moves_sort(struct move *moves, size_t count)
{
	if (count)
		qsort(moves, count, sizeof *moves, by_origin);
}

void moves_reverse(struct move *moves, size_t count)
{
	for (size_t i = 0; i < count; i++)
		moves[i] = (struct move){moves[i].to, moves[i].from, moves[i].size};
	moves_sort(moves, count);
}
