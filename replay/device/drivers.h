/* What is known of particular drivers: their names, and how they take or ignore flags. */
#pragma once

#include "base/flags.h"
#include "store/records.h"

/* An environment variable through which a driver takes build flags. */
struct flag_variable {
	/* Part of the platform's name, and the kinds of device there that heed it. */
	const char *platform;
	uint64_t device_types;
	const char *name;
	/* A bit for each build_step that it applies to. */
	unsigned steps;
	/* For a switch, the flag that it turns on. NULL if the value holds the flags. */
	const char *flag;
	/* For a switch, the driver's file in which it can be set as well. */
	const char *file;
};

/* Ends in an entry without a name. */
extern const struct flag_variable flag_variables[];

/* The flags that the variable adds on a device when it has `value`; NULL for none. */
const char *flag_variable_adds(const struct flag_variable *variable, const struct device *device,
			       const char *value);

/* The switch that turns a flag on for a device, or NULL. */
const struct flag_variable *flag_switch(const struct device *device, const struct flag *flag);

#define PLATFORM_POCL "Portable Computing Language"
#define PLATFORM_OCLGRIND "Oclgrind"

bool device_is_from(const struct device *device, const char *platform);
/* Whether its driver accepts the flag, and even reports it, but compiles without. */
bool device_ignores(const struct device *device, const struct flag *flag);
