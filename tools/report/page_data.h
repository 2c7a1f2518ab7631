/* All that a page says, as it is gathered. No capture can make it larger than a page may be. */
#pragma once

#include "tools/processes/process_loop.h"
#include "tools/report/detail_sampler.h"
#include "tools/report/launch_rows.h"
#include "tools/report/listings.h"

/* The parts that are cut to a size of their own. */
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
	/* Once the launches are over. */
	json_t *details;
	/* Only a diff has reads. */
	struct verdict_counts counts, reads;
	/* As diff_conclusion() gives it. */
	enum verdict conclusion;
	/* A finding, or certain unordered access. */
	bool has_fault;
	struct bytes rows;
	struct arena arena;
};

struct page_data *page_data_open(void);
void page_data_close(struct page_data *page_data);

/* Each part is a list. This takes over the item. */
void page_data_add(struct page_data *page_data, enum page_part part, json_t *item);
void page_data_printf(struct page_data *page_data, enum page_part part, const char *format, ...)
	PRINTF(3, 4);
json_t *page_data_part(const struct page_data *page_data, enum page_part part);

void page_data_begin_launches(struct page_data *page_data, uint64_t expected);
/* Returns 0; or the cells that its pictures may have, if it wants detail_sampler_store() for the
 * launch. */
size_t page_data_add_launch(struct page_data *page_data, const struct launch_result *result);
/* The summary has been sorted. */
int page_data_end_launches(struct page_data *page_data, const struct summary *summary,
			   struct types *types, struct error *err);
/* Cuts all to size. The readers must still be open. */
void page_data_finish(struct page_data *page_data, enum verdict conclusion);
/* Then: names the other processes, and takes back a pass if one of them was not compared. */
void page_data_add_processes(struct page_data *page_data, const struct process_loop *loop);
/* Then: "The results differ". It has no text from a capture. */
const char *page_data_headline(const struct page_data *page_data);
