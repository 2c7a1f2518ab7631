/* Fills in the template, and writes the page to its file. */
#pragma once

#include "tools/report/page_data.h"

/* The room for the page data and the rows, so that the whole file stays under 10 MB. */
#define PAGE_ROOM ((size_t)9700000)

/* Made by embed.sh from the files in page/. It ends in a NUL. */
extern const unsigned char page_template[];

/* Fails if the page could not be written there. Call it before the long work begins. */
int page_check_path(const char *path, bool force, struct error *err);
/* Sets *size to the bytes that were written. */
int page_write(const char *path, bool force, const struct page_data *page_data, size_t *size,
	       struct error *err);
