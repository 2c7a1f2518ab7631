/*
 * Flags that a driver applies without reporting them. A small kernel, built with no options and
 * without the driver's variables in a process of its own, shows those that bear on arithmetic.
 */
#pragma once

#include "lib/base/error.h"
#include "lib/store/records.h"
#include "replay/runner/device/icd.h"

/* Why a device's driver needs no probe, or NULL if it does. */
const char *hidden_flags_ruled_out(const struct device *device);
/*
 * The registered drivers that `device` may belong to, for `record` to probe. The list is empty if
 * the device belongs to a driver that is known to have no hidden setting.
 */
struct icds hidden_flags_candidates(const struct device *device, struct arena *arena);
/*
 * Probes the first of `icds` that has the device, under the same version of its driver. Returns the
 * flags, which may be "", or NULL on failure.
 */
const char *hidden_flags_probe(struct icds icds, const struct device *device, struct arena *arena,
			       struct error *err);
