/* Cuts bytes into chunks, stores those that the capture needs, and makes a content of them. */
#pragma once

#include "lib/store/records.h"

struct intake {
	/* If not, only digests are kept. */
	bool keeps_data;
	/* NULL, or for each chunk a digest that needs no storing there. Gets the new digests. */
	struct digest *spared;
	struct content_builder builder;
};

void intake_begin(struct intake *intake, bool keeps_data, struct digest *spared);
/* Every piece but the last is a multiple of CHUNK_SIZE. */
void intake_add(struct intake *intake, const void *data, uint64_t size);
/* Whether the capture needs the bytes of the chunk so many after the next. */
bool intake_needs(const struct intake *intake, struct digest digest, uint64_t ahead);
/* Adds a chunk without its bytes. */
void intake_add_digest(struct intake *intake, struct digest digest, size_t size);
struct content intake_end(struct intake *intake);

/* Stores a region of host memory, without its gaps. */
struct content intake_of_host(const void *host, struct region region);
