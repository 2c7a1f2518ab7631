#include "replay/device/drivers.h"

#include <string.h>
#include <strings.h>

#include "base/opencl.h"
#include "driver/describe.h"

#define COMPILING (1u << STEP_BUILD | 1u << STEP_COMPILE)
#define ANY CL_DEVICE_TYPE_ALL

const struct flag_variable flag_variables[] = {
	{PLATFORM_POCL, ANY, "POCL_EXTRA_BUILD_FLAGS", COMPILING, NULL, NULL},
	{PLATFORM_OCLGRIND, ANY, "OCLGRIND_BUILD_OPTIONS", COMPILING, NULL, NULL},
	{"AMD", ANY, "AMD_OCL_BUILD_OPTIONS", COMPILING, NULL, NULL},
	{"AMD", ANY, "AMD_OCL_BUILD_OPTIONS_APPEND", COMPILING, NULL, NULL},
	{"AMD", ANY, "AMD_OCL_LINK_OPTIONS", 1u << STEP_LINK, NULL, NULL},
	{"AMD", ANY, "AMD_OCL_LINK_OPTIONS_APPEND", 1u << STEP_LINK, NULL, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_BUILD_OPTIONS", 1u << STEP_BUILD, NULL, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_COMPILE_OPTIONS", 1u << STEP_COMPILE, NULL, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_LINK_OPTIONS", 1u << STEP_LINK, NULL, NULL},
	{"Intel", CL_DEVICE_TYPE_GPU, "IGC_ExtraOCLOptions", COMPILING, NULL, NULL},
	{"Intel", CL_DEVICE_TYPE_CPU, "CL_CONFIG_USE_FAST_RELAXED_MATH", COMPILING,
	 "-cl-fast-relaxed-math", "cl.cfg"},
	{0},
};

bool device_is_from(const struct device *device, const char *platform)
{
	return strstr(device->platform, platform);
}

bool device_ignores(const struct device *device, const struct flag *flag)
{
	return device_is_from(device, PLATFORM_OCLGRIND) &&
	       has_word("-cl-fast-relaxed-math -cl-finite-math-only -cl-unsafe-math-optimizations "
			"-cl-single-precision-constant",
			flag->name);
}

static bool is_switched_off(const char *value)
{
	static const char *const words[] = {"0", "false", "f", "no", "n"};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strcasecmp(value, words[i]) == 0)
			return true;
	return false;
}

const char *flag_variable_adds(const struct flag_variable *variable, const struct device *device,
			       const char *value)
{
	if (!value || !*value || !device_is_from(device, variable->platform) ||
	    !(device->type & variable->device_types))
		return NULL;
	if (!variable->flag)
		return value;
	return is_switched_off(value) ? NULL : variable->flag;
}

const struct flag_variable *flag_switch(const struct device *device, const struct flag *flag)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		if (variable->flag && flag_variable_adds(variable, device, "1") &&
		    strcmp(variable->flag, flag->name) == 0)
			return variable;
	return NULL;
}
