/* Brings one target's bytes from the device or from a staging into the capture. */
#pragma once

#include "shim/snapshots/intake.h"
#include "shim/snapshots/ledger.h"

struct reading {
	struct operation *op;
	/* A copy, since following pointers adds targets and so may move them. */
	struct target target;
	struct order order;
	bool scans, is_result;
	struct ledger *ledger;
	struct intake intake;
};

/* Reads wait for the events in `order`. */
void reading_begin(struct reading *reading, struct operation *op, size_t index, enum moment moment,
		   const struct order *order);
/* One of these two gives it all the bytes. The first reads them now. */
cl_int reading_fetch(struct reading *reading, struct region region);
/* A synchronous operation also reads the chunks that the staging has only new digests of. */
cl_int reading_absorb(struct reading *reading, const struct staging *staging);
/* Unknown unless `status` is CL_SUCCESS. */
struct content reading_end(struct reading *reading, cl_int status);
