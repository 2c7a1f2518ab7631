/* The devices of this machine, and the choice among them. */
#pragma once

#include "lib/base/error.h"
#include "lib/store/records.h"
#include "lib/util/child.h"
#include "replay/runner/device/icd.h"

/* A position that stands for the first device for which device_is_same() holds. */
#define TARGET_ANY_POSITION SIZE_MAX

struct target {
	/* The number that `devices` prints and --device takes. */
	size_t index;
	/* The name to load, which a driver may need to find its parts, and its real path. */
	const char *library, *path;
	/* Among the library's devices. */
	size_t position;
	bool registered;
	struct device device;
	/* The process that asked its driver. It has a pid while it waits for more work. */
	struct child *process;
};

struct catalog {
	struct target *targets;
	size_t count;
	/* All that were tried; those that gave no device have a problem. */
	struct icds icds;
	/* Whether the only device is the default, whatever was recorded; as after --icd. */
	bool allows_any_platform;
};

/* Asks each driver in a process of its own. With `icd`, asks only that one, which must work. */
int catalog_load(struct catalog *catalog, const char *icd, struct arena *arena, struct error *err);
/*
 * The same, but each process then goes on to `continuation` with its library's name, since starting
 * a driver can take longer than a replay. catalog_stop_processes() ends those that nobody has taken
 * over.
 */
int catalog_load_keep_processes(struct catalog *catalog, const char *icd, child_main *continuation,
				struct arena *arena, struct error *err);
void catalog_stop_processes(struct catalog *catalog);

/* By its index, UUID or PCI address, or part of its platform's or its own name; else NULL. */
const struct target *catalog_find(const struct catalog *catalog, const char *wanted,
				  struct error *err);
/* The recorded model under the recorded driver, and of several the recorded card; else NULL. */
const struct target *catalog_recorded(const struct catalog *catalog, const struct device *recorded);
/* Where launches that ran on `recorded` go if nobody says. NULL on failure. */
const struct target *catalog_default(const struct catalog *catalog, const struct device *recorded,
				     struct error *err);
/* Sets `allows_any_platform`, unless the run's device should be here, or its driver may be broken.
 */
void catalog_allow_substitute(struct catalog *catalog, const struct run *run);
/* A word for which catalog_find() gives the target: its index if no name will do. */
const char *catalog_short_name(const struct catalog *catalog, const struct target *target,
			       struct arena *arena);

/* The same model under the same version of the same driver. */
bool device_is_same(const struct device *a, const struct device *b);
/* Whether their UUIDs or PCI addresses are known to differ. */
bool device_is_another_card(const struct device *a, const struct device *b);
