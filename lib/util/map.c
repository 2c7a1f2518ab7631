/* uthash over entries in an arena. */
#include "lib/util/map.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

#include "lib/util/hash.h"

struct map_entry {
	UT_hash_handle hh;
	/* The key is stored after the value. */
	alignas(max_align_t) char value[];
};

static void *value_of(struct map_entry *entry)
{
	return entry ? entry->value : NULL;
}

void *map_find(const struct map *map, const void *key, size_t key_size)
{
	struct map_entry *entry;

	HASH_FIND(hh, map->entries, key, key_size, entry);
	return value_of(entry);
}

static void *add_entry(struct map *map, const void *key, size_t key_size, size_t size)
{
	struct map_entry *entry =
		must(arena_alloc(&map->arena, 1, sizeof *entry + size + key_size));

	memcpy(entry->value + size, key, key_size);
	HASH_ADD_KEYPTR(hh, map->entries, entry->value + size, key_size, entry);
	return entry->value;
}

void *map_get(struct map *map, const void *key, size_t key_size, size_t size)
{
	void *value = map_find(map, key, key_size);

	return value ? value : add_entry(map, key, key_size, size);
}

bool map_mark(struct map *map, const void *key, size_t key_size)
{
	if (map_find(map, key, key_size))
		return false;
	add_entry(map, key, key_size, 0);
	return true;
}

void *map_first(const struct map *map)
{
	return value_of(map->entries);
}

void *map_next(const void *value)
{
	const char *entry = (const char *)value - offsetof(struct map_entry, value);

	return value_of(((const struct map_entry *)entry)->hh.next);
}

void map_free(struct map *map)
{
	HASH_CLEAR(hh, map->entries);
	arena_free(&map->arena);
}
