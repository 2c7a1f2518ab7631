/* A place in the host program, as text and as JSON. Each function accepts a NULL place. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "lib/program/host_place.h"

/*
 * "at main.c:12 in step (record --break-at 7)". `break_at` is the option's value. NULL if both it
 * and the place are.
 */
const char *host_place_line(const struct host_place *place, const char *break_at,
			    struct arena *arena);
/* Prints a line for each frame, without a label. */
void print_host_stack(FILE *out, const struct host_place *place);
json_t *host_place_json(const struct host_place *place);
