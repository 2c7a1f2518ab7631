/*
 * One process of a run may build a program and cache its binary, and a later process may load that
 * binary. The later capture then gets a copy of the earlier build as the binary's origin, so that
 * it has the source.
 */
#pragma once

#include <stddef.h>

/*
 * Takes the captures of one recording. A binary whose origin is not found, or whose capture cannot
 * be written, stays a plain binary, and replay says so.
 */
void binary_origins_link(const char *const *paths, size_t count);
