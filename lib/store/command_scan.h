/*
 * One pass over all commands when a capture is opened.
 *
 * A checksum cannot show that a whole record is lost, or that the index of launches omits it, and
 * either could make a replay end in a false pass. So the scan compares the command table with the
 * run's counts and with the index. It also gathers statistics that would otherwise need another
 * pass.
 */
#pragma once

#include "lib/store/reader.h"

/*
 * The kernel and state of launches 0, 1 and so on, packed into one word each. If it holds every
 * launch, reader_scan_launches() needs no query.
 */
struct launch_index {
	uint32_t *entries;
	size_t count, capacity;
};

/* Fills in the reader's `counts`, `launch_index` and `stats`. */
int command_scan_run(struct reader *reader, struct error *err);
