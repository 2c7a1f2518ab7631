/*
 * The JSON value that the page is drawn from, while it is gathered.
 *
 * The calls come in this order: page_data_begin_launches(), page_data_add_launch() for each launch,
 * page_data_end_launches(), page_data_finish(), and then page_data_add_processes() and
 * page_data_headline(). Items can be added to a part at any time before page_data_finish().
 */
#pragma once

#include "tools/processes/process_loop.h"
#include "tools/report/detail_sampler.h"
#include "tools/report/launch_rows.h"
#include "tools/report/listings.h"

/* The arrays in the root object. Each has a size limit of its own. */
enum page_part {
	PART_COMMAND,
	PART_SIDES,
	/* What was not compared, other than launches that failed or were skipped. */
	PART_GAPS,
	PART_NOTES,
	PART_REASONS,
	PART_KERNELS,
	PART_READS,
	PART_FINDINGS,
	PART_UNEXAMINED,
	PART_PROGRAMS,
	PART_AUDITS,
	PART_LOGS,
	PART_ORDERS,
	PART_FAILED_CALLS,
	PART_WORDS,
	PARTS,
};

struct page_data {
	json_t *root;
	const struct selection *selection;
	struct launch_rows launch_rows;
	struct detail_sampler sampler;
	struct listings listings;
	/* The sampled details, between page_data_end_launches() and page_data_finish(). */
	json_t *details;
	/* Only a diff has reads. */
	struct verdict_counts counts, reads;
	/* The verdict on the whole run. */
	enum verdict conclusion;
	/* There is a finding, or an unordered access that is certain. */
	bool has_fault;
	/* Set by page_data_end_launches(). */
	struct bytes rows_json;
	struct arena arena;
};

struct page_data *page_data_open(void);
void page_data_close(struct page_data *page_data);

/* Appends the item to a part, and takes ownership of it. */
void page_data_add(struct page_data *page_data, enum page_part part, json_t *item);
void page_data_printf(struct page_data *page_data, enum page_part part, const char *format, ...)
	PRINTF(3, 4);
json_t *page_data_part(const struct page_data *page_data, enum page_part part);

void page_data_begin_launches(struct page_data *page_data, uint64_t expected);
/*
 * Returns 0 if the launch gets no details. Otherwise returns the number of cells that its heatmaps
 * may have, and the caller passes its details to detail_sampler_store().
 */
size_t page_data_add_launch(struct page_data *page_data, const struct launch_result *result);
/* The summary must be sorted. */
int page_data_end_launches(struct page_data *page_data, const struct summary *summary,
			   struct types *types, struct error *err);
/* Cuts every part to its limit. The readers must still be open. */
void page_data_finish(struct page_data *page_data, enum verdict conclusion);
/* Names the other processes. A pass becomes "skipped" if one of them could not be compared. */
void page_data_add_processes(struct page_data *page_data, const struct process_loop *loop);
/* Such as "The results differ". The headline never holds text from a capture. */
const char *page_data_headline(const struct page_data *page_data);
