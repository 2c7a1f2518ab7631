/* Whether two runs lost the same work to calls that returned an error. */
#pragma once

#include "lib/store/reader.h"

/*
 * True if a function, with the same kernel if any, has unrecovered failures in one run only.
 * Statuses and arguments are not compared: drivers differ in which error they report.
 */
bool failed_calls_differ(const struct reader *first, const struct reader *second);
