/*
 * Room for chunks on their way to the writer. The heap would give its pages back and fault them in
 * again all the time. The caller locks.
 */
#pragma once

#include <stdbool.h>

#include "lib/store/content.h"

#define SLOTS_SIZE MIB(64)

/* Zeroed, it has none as yet. */
struct slots {
	char *area;
	size_t fresh;
	void *returned;
};

/* CHUNK_SIZE bytes, or NULL if all are taken. */
void *slots_take(struct slots *slots);
void slots_return(struct slots *slots, void *slot);
void slots_free(struct slots *slots);
