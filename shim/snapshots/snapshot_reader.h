/* Brings the bytes of one access into the capture, from the device or from a staging. */
#pragma once

#include "shim/snapshots/chunker.h"
#include "shim/snapshots/digest_cache.h"

struct snapshot_reader {
	struct command_object *cmd;
	/* A copy, since following pointers adds accesses and so may move the array. */
	struct tracked_access access;
	struct event_args events;
	bool follows_pointers, is_result;
	struct digest_cache *digest_cache;
	struct chunker chunker;
};

/* The reads will wait for `events`. */
void snapshot_reader_begin(struct snapshot_reader *reader, struct command_object *cmd, size_t index,
			   enum moment moment, const struct event_args *events);
/* Call one of these two, which supplies all the bytes. The first reads them from the device now. */
cl_int snapshot_reader_from_device(struct snapshot_reader *reader, struct region region);
/*
 * Where the staging has digests of new chunks, a synchronous command reads those from the device.
 */
cl_int snapshot_reader_from_staging(struct snapshot_reader *reader, const struct staging *staging);
/* Returns the snapshot's content, which is unknown unless `status` is CL_SUCCESS. */
struct content snapshot_reader_end(struct snapshot_reader *reader, cl_int status);
