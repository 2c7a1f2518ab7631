/*
 * The shim's layer lies next to the driver. Where the user has layers too, a second one encloses
 * them, so that what they change can be told from what the application or a preloaded library did.
 */
#pragma once

#include <stdbool.h>

/* A loader takes each library once, so the second layer has a small one of its own. */
#define OUTER_LAYER_NAME "libcldiverge-outer.so"
/* The property with which it has the shim's clInitLayerWithProperties() set it up. */
#define OUTER_LAYER_PROPERTY 0x434c4456

bool layers_are_enclosed(void);
/* The clBuildProgram that the inner layer calls; NULL without that layer. */
const void *layer_next_build_program(void);
