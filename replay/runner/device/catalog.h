/*
 * The devices of this machine, called targets, and the choice among them.
 *
 * icd.h finds the drivers' libraries, and catalog.c asks each for its devices in a child process,
 * which loads the library through loaded_driver.h. The main process never loads a driver.
 * catalog_choose.c picks a target for --device or for a recorded device.
 */
#pragma once

#include "lib/base/error.h"
#include "lib/program/device_model.h"
#include "lib/util/child.h"
#include "replay/runner/device/icd.h"

/* A position that stands for the first device for which device_is_same() holds. */
#define TARGET_ANY_POSITION SIZE_MAX

struct target {
	/* The number that `devices` prints and --device takes. */
	size_t index;
	/* The name for dlopen(), by which a driver may find its other files; and its real path. */
	const char *library, *path;
	/* The index among the library's devices. */
	size_t position;
	bool registered;
	struct device device;
	/*
	 * The process that listed the driver's devices. It has a pid while it waits to become a
	 * worker.
	 */
	struct child *process;
};

struct catalog {
	struct target *targets;
	size_t count;
	/* All drivers that were tried. Those that gave no device have a `reason`. */
	struct icds icds;
	/* Whether a sole device is the default whatever was recorded, as it is with --icd. */
	bool allows_any_platform;
};

/*
 * Lists the devices of all drivers. With `icd`, lists only that driver's, and fails if it has none.
 */
int catalog_load(struct catalog *catalog, const char *icd, struct arena *arena, struct error *err);
/*
 * The same, but each process then calls `continuation` with its library's name, because starting a
 * driver can take longer than a replay. catalog_stop_processes() ends the processes that no worker
 * has taken over.
 */
int catalog_load_keep_processes(struct catalog *catalog, const char *icd, child_main *continuation,
				struct arena *arena, struct error *err);
void catalog_stop_processes(struct catalog *catalog);

/*
 * Finds a target by index, UUID, PCI address, or part of its platform's or its own name. NULL on
 * failure.
 */
const struct target *catalog_find(const struct catalog *catalog, const char *wanted,
				  struct error *err);
/* The target with the recorded model and driver version, preferring the recorded card; or NULL. */
const struct target *catalog_recorded(const struct catalog *catalog, const struct device *recorded);
/* The target for launches that ran on `recorded`, in the absence of --device. NULL on failure. */
const struct target *catalog_default(const struct catalog *catalog, const struct device *recorded,
				     struct error *err);
/* Sets `allows_any_platform`, unless the recorded device should be here or a driver is broken. */
void catalog_allow_substitute(struct catalog *catalog, const struct run *run);
/* A word for which catalog_find() gives the target. It is the index if no name is unique. */
const char *catalog_short_name(const struct catalog *catalog, const struct target *target,
			       struct arena *arena);

/* Whether their UUIDs or PCI addresses are known to differ. */
bool device_is_another_card(const struct device *a, const struct device *b);
