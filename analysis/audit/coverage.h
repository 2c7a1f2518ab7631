/* Fills in an audit's `levels`: whether each level could be observed, and what was found there. */
#pragma once

#include "analysis/audit/audit.h"

/* LEVEL_DRIVER. It may probe the audit's devices, so it must come before the builds are audited. */
void coverage_of_driver(struct audit *audit, struct audit_options options, struct arena *arena);
/* The other levels. The builds must have been audited. */
void coverage_of_process(struct audit *audit, struct arena *arena);
