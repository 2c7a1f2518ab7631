/* What the recorded driver really compiled: the text and the flags, whoever supplied them. */
#pragma once

#include "base/flags.h"
#include "store/records.h"

/* The source that took effect; for other forms, the code as it is. */
struct bytes build_source(const struct build *build);
/* The flags that took effect, including those that `device`'s driver took from the environment. */
struct flags build_flags(const struct run *run, const struct device *device,
			 const struct build *build, struct arena *arena);
bool flags_contain(const struct flags *flags, const struct flag *flag);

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
};

/* Ends in an entry without a name. */
extern const struct flag_variable flag_variables[];

/* The flags that the variable adds on a device when it has `value`; NULL for none. */
const char *flag_variable_adds(const struct flag_variable *variable, const struct device *device,
			       const char *value);

#define PLATFORM_POCL "Portable Computing Language"
#define PLATFORM_OCLGRIND "Oclgrind"

bool device_is_from(const struct device *device, const char *platform);
