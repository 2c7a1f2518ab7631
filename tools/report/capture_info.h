/*
 * What the page takes from a capture without comparing it: the audit, logs, failed calls and order.
 */
#pragma once

#include "lib/util/notes.h"
#include "tools/report/page_data.h"

/* `reader` is NULL for a replay. `device` may be NULL too. */
void page_add_side(struct page_data *page_data, const char *name, const struct reader *reader,
		   const struct device *device);
/* An empty log is left out. */
void page_add_log(struct page_data *page_data, const char *side, uint64_t program,
		  enum build_step step, bool has_failed, const char *log);
void page_add_notes(struct page_data *page_data, const struct notes *notes);
/* `count` is 1, or 2 if the second capture is audited against the first as its baseline. */
int page_add_capture_info(struct page_data *page_data, struct reader *const *readers,
			  const char *const *names, size_t count, struct error *err);
