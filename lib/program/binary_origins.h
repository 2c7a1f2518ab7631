/*
 * One process of a run may build a program and cache its binary, and a later one load it. The
 * later capture then gets a copy of the earlier build, as the binary's origin.
 */
#pragma once

#include <stddef.h>

/* What cannot be linked stays a plain binary, and replay says so. */
void binary_origins_link(const char *const *paths, size_t count);
