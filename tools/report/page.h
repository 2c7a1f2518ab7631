/* The page as a file. */
#pragma once

#include "tools/report/page_data.h"

/* For the dossier, so that the whole stays under 10 MB. */
#define PAGE_ROOM ((size_t)9700000)

/* Made by embed.sh from the files in page/. It ends in a NUL. */
extern const unsigned char page_template[];

/* Finds what would keep the page from being written, before the work is done. */
int page_check_path(const char *path, bool force, struct error *err);
/* Sets *size to the bytes that were written. */
int page_write(const char *path, bool force, const struct page_data *page_data, size_t *size,
	       struct error *err);
