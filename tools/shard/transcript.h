/* The file of `replay --results`: a shard's setting and events, for `combine` to show. */
#pragma once

#include "tools/replay/event.h"
#include "tools/replay/report.h"
#include "tools/shard/codec.h"

struct transcriber;

/* Removes earlier results of that name, lest they pass for this run's, but no other file. */
int transcript_make_way(const char *path, struct error *err);
/* Does that first. NULL on failure. */
struct transcriber *transcriber_open(const struct request *request, const struct split *split,
				     struct error *err);
void transcriber_take(struct transcriber *transcriber, struct event *event);
/* Writes the file and frees the transcriber. */
int transcriber_close(struct transcriber *transcriber, struct error *err);

struct saved_route {
	struct device recorded;
	struct target target;
	/* What events point to. A reader may put an equal target of another shard here. */
	const struct target *shown;
};

struct transcript {
	const char *path;
	struct request request;
	struct split split;
	/* Of the options that bear on results, except for the choice of the device. */
	struct digest options;
	struct saved_route *routes;
	size_t route_count;
	/* The rest of the file, and the kernels that it has named. */
	struct codec events;
	struct map kernels;
	struct arena arena;
};

/* Needs transcript_free() even after a failure. */
int transcript_read(struct transcript *transcript, const char *path, struct error *err);
/* Returns 1, or 0 at the end, or -1. The event needs its own arena and the transcript. */
int transcript_next(struct transcript *transcript, struct event *event, struct error *err);
void transcript_free(struct transcript *transcript);
