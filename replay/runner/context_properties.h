/* The properties of the recorded contexts, as far as they bear on results. */
#pragma once

#include "lib/store/reader.h"

/* A worker has one context, so this combines the properties of all contexts of a capture. */
struct context_properties {
	/* CL_CONTEXT_MEMORY_INITIALIZE_KHR: whether local and private memory start as zeros. */
	uint64_t initialized_memory;
	/* The name of a property whose meaning is not known; 0 if there is none. */
	uint64_t unknown_property;
};

/* Ignores a damaged queue, which is reported at the launch that uses it. */
struct context_properties context_properties_read(struct reader *reader);
/*
 * Why a difference on `device` proves nothing, if the launch's context had a property that the
 * worker's context lacks; else NULL.
 */
const char *context_doubt(struct reader *reader, const struct command *launch,
			  const struct device *device, struct arena *arena);
