/* Brings one target's bytes from the device or from a staging into the capture. */
#pragma once

#include "shim/snapshots/chunker.h"
#include "shim/snapshots/digest_cache.h"

struct snapshot_reader {
	struct command_object *cmd;
	/* A copy, since following pointers adds targets and so may move them. */
	struct tracked_access access;
	struct event_args events;
	bool follows_pointers, is_result;
	struct digest_cache *digest_cache;
	struct chunker chunker;
};

/* Reads wait for the events in `events`. */
void snapshot_reader_begin(struct snapshot_reader *reader, struct command_object *cmd, size_t index,
			   enum moment moment, const struct event_args *events);
/* One of these two gives it all the bytes. The first reads them now. */
cl_int snapshot_reader_from_device(struct snapshot_reader *reader, struct region region);
/* A synchronous operation also reads the chunks that the staging has only new digests of. */
cl_int snapshot_reader_from_staging(struct snapshot_reader *reader, const struct staging *staging);
/* Unknown unless `status` is CL_SUCCESS. */
struct content snapshot_reader_end(struct snapshot_reader *reader, cl_int status);
