/* The names of OpenCL's error codes. */
#pragma once

#include <stdint.h>

struct status_text {
	char text[64];
};

/* "CL_INVALID_VALUE (-30)" */
struct status_text status_describe(int64_t status);
