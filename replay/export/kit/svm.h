/* Shared virtual memory, which has other addresses now than when it was recorded. */
#pragma once

#include "support.h"

/* `address` is where it was recorded, or 0 if no data points into it. */
char *svm_allocate(size_t size, cl_ulong address);
/* Lets the kernel follow pointers into all allocations. */
void svm_declare(cl_kernel kernel);
void svm_write(void *memory, const void *bytes, size_t size);
void *svm_read(void *memory, size_t size);

/*
 * Both change every aligned 8-byte word that points into an allocation, or just past its end, and
 * return `bytes`.
 */
void *to_present_addresses(void *bytes, size_t size);
void *to_recorded_addresses(void *bytes, size_t size);
