/*
 * Goes over all commands once, when a capture is opened. A record's checksum cannot show that the
 * record is lost, or that an index passes it by, and either would let a replay end in a false pass.
 */
#pragma once

#include "lib/store/reader.h"

/* The kernel and state of launches 0, 1 and so on. If it has them all, it saves later scans. */
struct launch_cache {
	uint32_t *entries;
	size_t count, capacity;
};

/* Fills in the reader's counts, roll and traffic. */
int command_scan_run(struct reader *reader, struct error *err);
