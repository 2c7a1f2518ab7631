#pragma once

#include <stddef.h>

/*
 * Adds to each capture the flags that its devices' drivers apply without reporting them. Only now
 * are the drivers sure to be set up as the application found them. Changes the environment.
 */
void recording_probe(const char *const *paths, size_t count);
