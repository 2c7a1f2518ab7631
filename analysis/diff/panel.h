/* Two or more captures, each compared with every other: which of them agree with which. */
#pragma once

#include "analysis/diff/diff.h"

/* What the captures make of one launch of the first. Valid until the next one. */
struct panel_launch {
	/* By capture, from 1: the launch as compared with the first. */
	const struct diff_launch **against;
	/* The capture whose verdict is the worst. */
	size_t worst;
	/* By capture: the first that it agrees with here; PANEL_NO_GROUP if not compared. */
	size_t *groups;
};

#define PANEL_NO_GROUP SIZE_MAX

struct panel {
	struct timeline **timelines;
	size_t count;
	/* The worst verdict of each selected launch of the first capture. */
	struct verdict_counts counts;
	/* At the end, by capture: the first of a group in which all agree in everything. */
	size_t *groups;

	struct diff **diffs;
	struct panel_launch launch;
	struct arena arena;
};

/* Needs panel_close() even after a failure. */
int panel_open(struct panel *panel, char *const *paths, size_t count, struct diff_settings settings,
	       struct error *err);
void panel_close(struct panel *panel);

/* Returns 1, or 0 after the last launch, or -1. */
int panel_next(struct panel *panel, const struct panel_launch **launch, struct error *err);

/* For first < second. */
static inline struct diff *panel_diff(const struct panel *panel, size_t first, size_t second)
{
	return panel->diffs[first * panel->count + second];
}

/* At the end: the worst conclusion about two captures, as for diff_conclusion(). */
enum verdict panel_conclusion(const struct panel *panel);
/* At the end: the capture that diverges from the first the earliest; else the least alike. */
size_t panel_most_telling(const struct panel *panel);
