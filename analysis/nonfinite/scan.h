/*
 * Finds where a run's NaNs and infinities begin, from the capture alone.
 *
 * The scan goes through the commands in order. A launch that changes a value into a NaN or an
 * infinity is a *source*. Each memory object carries the sources that its values may stem from:
 * launches and copies pass them on, and a read by the host marks them as having reached it.
 *
 * The bytes cannot show whether arithmetic made a value. The kernel may have stored a *marker*,
 * such as INFINITY for "no path", or passed on a NaN that the host uploaded for missing data. So a
 * source is certain only if neither its inputs nor its code have such a value, and if the values
 * are not all in fourth lanes. The others are left to an experiment, which analysis/explain makes.
 *
 *   scan            follows the commands
 *   content_census  counts the values of recorded contents, and reads each chunk once
 *   markers         whether a kernel's text has a NaN or an infinity as a constant
 *   blow_up         where a series of peaks starts to grow without bound
 */
#pragma once

#include "lib/compare/census.h"
#include "lib/compare/compare_options.h"

/* An argument of a launch. The names last as long as the reader and its types. */
struct launch_argument {
	uint64_t launch;
	const char *kernel;
	size_t index;
	/* "" if unknown. */
	const char *name;
};

/* The last command that changed a memory object. A copy hands on that of its source. */
struct last_writer {
	/* 0 if no recorded command has written there. */
	uint64_t command;
	/* NULL if the host wrote the memory. */
	const char *kernel;
	uint64_t launch;
};

struct non_finite_source {
	/* The first argument that has new NaNs or infinities; their count, and the first's index.
	 */
	struct launch_argument argument;
	struct census made;
	uint64_t element;
	/* Neither the launch's inputs nor its code have a value of that kind. */
	bool is_certain;
	/* Also true if the capture cannot tell what the host read. False for a probe; see scan.c.
	 */
	bool reaches_host;
	/* The read or map by which the host got such a value, or 0. */
	uint64_t read;
	/* One for each argument of the launch. */
	struct last_writer *writers;
	size_t writer_count;
};

struct blow_up {
	/* The first launch that takes the peak beyond its usual level. */
	struct launch_argument argument;
	double usual_peak, top_peak;
	uint64_t top_launch;
};

struct scan_settings {
	const struct compare_options *compare_options;
	/* How many launches to scan, bytes to read and builds to parse at most. */
	uint64_t launches, bytes, builds;
	/* If set, is called before each launch, and may make its bytes readable. False ends the
	 * scan. */
	bool (*prepare)(void *context, const struct command *launch);
	void *context;
};

struct non_finite_scan {
	/* In the order of their launches, with only a few for each kernel. */
	struct non_finite_source *sources;
	size_t source_count;
	/* The earliest, or NULL. */
	const struct blow_up *blow_up;
	/* The launch before which a limit ended the scan, or -1. */
	int64_t stopped_at;
	/* Launches with a changed argument whose bytes the capture lacks, or whose type is unknown.
	 */
	uint64_t unreadable, untyped;
};

/* Fails only if the capture is damaged. */
int non_finite_scan_run(struct non_finite_scan *scan, struct types *types,
			const struct scan_settings *settings, struct arena *arena,
			struct error *err);
/* The first source that is certain and reaches the host, or NULL. */
const struct non_finite_source *non_finite_scan_first(const struct non_finite_scan *scan);
