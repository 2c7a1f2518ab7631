/* Values by key, which stay where they are until the whole map is freed. A zeroed map is empty. */
#pragma once

#include "lib/base/arena.h"

struct map {
	struct map_entry *entries;
	/* Also for what the values point to. */
	struct arena arena;
};

/* NULL if the key has no value. */
void *map_find(const struct map *map, const void *key, size_t key_size);
/* The same, but gives a new key a value of `size` zeros. */
void *map_get(struct map *map, const void *key, size_t key_size, size_t size);

/* For a key that is an object without padding: a digest, an id, a pointer. */
#define MAP_FIND(map, key) map_find(map, &(key), sizeof(__typeof__(key)))
#define MAP_GET(map, key, type) \
	((type *)map_get(map, &(key), sizeof(__typeof__(key)), sizeof(type)))
/* Returns whether the key is new. */
#define MAP_MARK(map, key) map_mark(map, &(key), sizeof(__typeof__(key)))
_Bool map_mark(struct map *map, const void *key, size_t key_size);

/* The values in the order of their adding, and then NULL. More may be added on the way. */
void *map_first(const struct map *map);
void *map_next(const void *value);

void map_free(struct map *map);
