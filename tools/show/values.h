/* Where a run's NaNs and infinities begin, and where its values blow up. */
#pragma once

#include "analysis/nonfinite/scan.h"

/* Without `all`, the scan of a large capture ends early. */
int scan_values(struct non_finite_scan *scan, struct types *types, bool all, struct arena *arena,
		struct error *err);
/* Prints nothing if the whole capture was scanned and is in order. */
void print_scanned_values(const struct non_finite_scan *scan);
/* Writes members of the JSON object on stdout. */
void put_values_json(const struct non_finite_scan *scan);
