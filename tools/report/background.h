/* What a capture tells about itself: its run, its builds' flags and logs, and its order. */
#pragma once

#include "tools/report/dossier.h"

/* `reader` is NULL for a replay. `device` may be NULL too. */
void add_side(struct dossier *dossier, const char *name, const struct reader *reader,
	      const struct device *device);
/* An empty log is left out. */
void add_log(struct dossier *dossier, const char *side, uint64_t program, enum build_step step,
	     bool has_failed, const char *log);
void add_notes(struct dossier *dossier, const struct notes *notes);
/* For one capture, or two of which the first is the other's baseline. */
int add_background(struct dossier *dossier, struct reader *const *readers, const char *const *names,
		   size_t count, struct error *err);
