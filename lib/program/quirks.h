/* What is known of particular drivers: their names, and how they take or ignore flags. */
#pragma once

#include "lib/base/flags.h"
#include "lib/store/records.h"

/* An environment variable through which a driver takes build flags. */
struct flag_variable {
	/* Part of the platform's name, and the types of device on which the variable acts. */
	const char *platform;
	uint64_t device_types;
	const char *name;
	/* Has the bit 1 << step for each build_step to which the variable applies. */
	unsigned steps;
	/* If the variable is a switch, the flag that it turns on. NULL if its value holds flags. */
	const char *flag;
	/* The driver's configuration file in which a switch can be set as well. */
	const char *file;
};

/* Ends in an entry without a name. */
extern const struct flag_variable flag_variables[];

/* The flags that the variable stands for when it has `value`; NULL for none. */
const char *flag_variable_options(const struct flag_variable *variable, const char *value);
/* The same, but also NULL if the variable does not act on this device. */
const char *flag_variable_options_for(const struct flag_variable *variable,
				      const struct device *device, const char *value);

/* The switch that turns a flag on for a device, or NULL. */
const struct flag_variable *flag_variable_for_switch(const struct device *device,
						     const struct flag *flag);

#define PLATFORM_POCL "Portable Computing Language"
#define PLATFORM_OCLGRIND "Oclgrind"
#define PLATFORM_AMD "AMD"

bool device_is_from(const struct device *device, const char *platform);

/* What becomes of a flag that a driver accepts, and even reports. */
enum flag_handling {
	HANDLING_NORMAL,
	/* The compiler never gets the flag. */
	HANDLING_DISCARDED,
	/* Discarded from a build's options, but honoured if it comes from a variable. */
	HANDLING_ONLY_BY_VARIABLE,
	/* The compiler gets the flag, but kernels run as they do without it. */
	HANDLING_NO_EFFECT,
};

enum flag_handling flag_handling(const struct device *device, const struct flag *flag);
/* Whether the flag makes no difference on this device, however it is given. */
bool device_ignores_flag(const struct device *device, const struct flag *flag);
/* The options to pass to a build so that the device's compiler gets these flags. */
const char *options_for_device(const struct device *device, struct flags flags,
			       struct arena *arena);
