/* Numbers as users type and read them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads decimal digits and moves *text past them. False if there are none, or on overflow. */
bool number_scan(const char **text, uint64_t *value);
/* False unless the whole of `text` is a decimal number. */
bool number_parse(const char *text, uint64_t *value);
/* Parses N[K|M|G|T], in powers of 1024. */
bool number_parse_size(const char *text, uint64_t *bytes);

/* Compares two uint64_t for qsort(), in ascending order. */
int compare_uint64(const void *left, const void *right);

struct number_text {
	char text[32];
};

/* "12,345" */
struct number_text number_grouped(uint64_t value);
/* "512 B", "1.5 MiB" */
struct number_text number_size(uint64_t bytes);
