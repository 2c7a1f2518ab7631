/* The census of recorded contents. A chunk that recurs is read only once. */
#pragma once

#include "lib/compare/census.h"
#include "lib/store/reader.h"
#include "lib/util/map.h"

/* Set `reader` and zero the rest; free `known` afterwards. */
struct census_cache {
	struct reader *reader;
	struct map known;
	uint64_t bytes_read;
};

/* Bytes of a content that hold elements of one type. */
struct census_range {
	/* NULL if the range has no floats. */
	const struct type *type;
	uint64_t offset, size;
	/* How far into an element the range begins. */
	uint64_t phase;
	bool takes_integers;
};

/* These return 1, or 0 if a light capture lacks the bytes, or -1. */
int content_census(struct census_cache *cache, const struct content *content,
		   const struct census_range *range, struct census *census, struct error *err);
/* Counts only the NaNs and infinities that `before` does not have in the same place. */
int content_census_of_new(struct census_cache *cache, const struct access *access,
			  const struct census_range *range, struct census *census,
			  struct error *err);
