/* Whether two runs lost the same work to calls that returned an error. */
#pragma once

#include "lib/store/reader.h"

/*
 * True if only one run has unrecovered failures of some function, for some kernel. Statuses and
 * arguments are not compared, because drivers differ in which error they report.
 */
bool failed_calls_differ(const struct reader *first, const struct reader *second);
