/*
 * What a record must satisfy beyond its checksum. Users of the reader can rely on all of this:
 *
 * - Sizes are at most CONTENT_MAX_SIZE, and an image's geometry gives exactly its size.
 * - Paths of embedded files and directories are normalized. A header's name is only for the
 *   driver, and can be anything that does not climb out of its folder with "..".
 * - A link's inputs are earlier builds. Following origins and inputs can still lead in a circle.
 * - Every access lies within a root memory object. Those of a launch are plain ranges, their
 *   contents have the range's size, and in STATE_DONE both contents are known.
 * - A launch has 1 to 3 dimensions, a queue, and an argument for each parameter of its kernel.
 *   Each argument with memory lies within its access, and that memory is of the argument's kind.
 */
#pragma once

#include "lib/store/reader.h"

int validate_record(struct reader *reader, enum record_kind kind, const void *record,
		    struct error *err);
