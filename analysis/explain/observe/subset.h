/* Finds a minimal subset that passes a test, as delta debugging does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * `chosen` marks a set that passes the test. Reduces it to a subset that passes, and from which no
 * single member can be dropped. The last test that passed was of that subset, unless nothing could
 * be dropped.
 */
void subset_minimise(bool *chosen, size_t count, bool (*passes)(void *context, const bool *chosen),
		     void *context);
