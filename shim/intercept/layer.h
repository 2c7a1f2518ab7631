/*
 * The shim's inner layer lies next to the driver. Where the user has layers too, an outer layer
 * encloses them, so that their changes can be told from those of the application or of a preloaded
 * library.
 */
#pragma once

#include <stdbool.h>

/* A loader takes each library only once, so the outer layer has a small library of its own. */
#define OUTER_LAYER_NAME "libcldiverge-outer.so"
/* The property that makes the shim's clInitLayerWithProperties() set up the outer layer. */
#define OUTER_LAYER_PROPERTY 0x434c4456

bool layers_are_enclosed(void);
/* The clBuildProgram that the inner layer calls; NULL without that layer. */
const void *layer_next_build_program(void);
