/* An error is one line of text. Library code only stores it; the command or the shim prints it. */
#pragma once

#include "lib/base/base.h"

struct error {
	char text[1024];
};

/* The arguments may include err->text, to put context in front of an earlier message. */
void error_set(struct error *err, const char *format, ...) PRINTF(2, 3);

/* Stores a message and yields -1. */
#define fail(err, ...) (error_set(err, __VA_ARGS__), -1)
#define fail_no_memory(err) fail(err, "out of memory")
