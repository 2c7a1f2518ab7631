/*
 * A hash map from keys of any bytes to values. A value keeps its address until the map is freed,
 * and cannot be removed. A zeroed map is empty.
 */
#pragma once

#include "lib/base/arena.h"

struct map {
	struct map_entry *entries;
	/* Holds the entries. Callers may also use it for what the values point to. */
	struct arena arena;
};

/* NULL if the key has no value. */
void *map_find(const struct map *map, const void *key, size_t key_size);
/* Returns the key's value. A new key gets a zeroed value of `size` bytes. */
void *map_get(struct map *map, const void *key, size_t key_size, size_t size);

/* For a key that is an object without padding: a digest, an id, a pointer. */
#define MAP_FIND(map, key) map_find(map, &(key), sizeof(__typeof__(key)))
#define MAP_GET(map, key, type) \
	((type *)map_get(map, &(key), sizeof(__typeof__(key)), sizeof(type)))
/* Uses the map as a set: adds the key, and returns whether it is new. */
#define MAP_MARK(map, key) map_mark(map, &(key), sizeof(__typeof__(key)))
_Bool map_mark(struct map *map, const void *key, size_t key_size);

/* Iterate over the values in the order of insertion. Keys may be added meanwhile. */
void *map_first(const struct map *map);
void *map_next(const void *value);

void map_free(struct map *map);
