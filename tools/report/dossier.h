/* All that a page says, as it is gathered. No capture can make it larger than a page may be. */
#pragma once

#include "tools/processes/examine.h"
#include "tools/report/choice.h"
#include "tools/report/listings.h"
#include "tools/report/series.h"

/* The parts that are cut to a size of their own. */
enum part {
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

struct dossier {
	json_t *root;
	const struct selection *selection;
	struct series series;
	struct choice choice;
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

struct dossier *dossier_open(void);
void dossier_close(struct dossier *dossier);

/* Each part is a list. This takes over the item. */
void dossier_add(struct dossier *dossier, enum part part, json_t *item);
void dossier_say(struct dossier *dossier, enum part part, const char *format, ...) PRINTF(3, 4);
json_t *dossier_part(const struct dossier *dossier, enum part part);

void dossier_begin_launches(struct dossier *dossier, uint64_t expected);
/* Returns 0; or the cells that its pictures may have, if it wants choice_seat() for the launch. */
size_t dossier_add_launch(struct dossier *dossier, const struct launch_result *result);
/* The summary has been sorted. */
int dossier_end_launches(struct dossier *dossier, const struct summary *summary,
			 struct types *types, struct error *err);
/* Cuts all to size. The readers must still be open. */
void dossier_finish(struct dossier *dossier, enum verdict conclusion);
/* Then: names the other processes, and takes back a pass if one of them was not compared. */
void dossier_add_processes(struct dossier *dossier, const struct examination *examination);
/* Then: "The results differ". It has no text from a capture. */
const char *dossier_headline(const struct dossier *dossier);
