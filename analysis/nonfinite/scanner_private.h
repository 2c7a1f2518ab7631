/* The state of a scan, shared by scan.c, which follows transfers, and scan_launch.c. */
#pragma once

#include "analysis/nonfinite/content_census.h"
#include "analysis/nonfinite/scan.h"

/* A set of sources is a mask, with a bit for each index in the scan's `sources`. */
#define MAX_SOURCES 64

struct memory_state {
	uint64_t memory;
	struct last_writer writer;
	/* How many launches have had the memory. */
	uint64_t launches;
	/* The sources that its NaNs and infinities may stem from, and the type that they have. */
	uint64_t sources;
	struct census_range range;
};

/* Counters that go on after a source's launch: that of its kernel, and those of its memory. */
struct source_uses {
	const uint64_t **launch_counts;
	size_t count;
};

struct run_scanner {
	struct non_finite_scan *scan;
	struct types *types;
	const struct scan_settings *settings;
	struct census_cache cache;
	/* A struct memory_state for each root memory object. */
	struct map memories;
	/* What scan_launch.c knows of builds, kernels and parameters, and their series of peaks. */
	struct map builds, kernels, parameters, series;
	uint64_t build_count;
	struct source_uses uses[MAX_SOURCES];
	struct arena *arena;
	struct error *err;
};

/* Returns 1, or 0 if the launch would exceed the limit on builds, or -1. */
int scan_launch(struct run_scanner *scanner, const struct command *launch);
