/* Fills in an audit's `levels`. */
#pragma once

#include "analysis/audit/audit.h"

/* Needs the devices. May probe them, and so comes before the builds. */
void coverage_of_driver(struct audit *audit, struct audit_options options, struct arena *arena);
/* The other levels. Needs the builds. */
void coverage_of_process(struct audit *audit, struct arena *arena);
