/* Tables of drivers' variables and ignored flags, and ROCm's way of passing flags to Clang. */
#include "lib/program/quirks.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "lib/driver/driver.h"
#include "lib/program/flag_list.h"
#include "lib/util/util.h"

#define COMPILING (1u << STEP_BUILD | 1u << STEP_COMPILE)
#define ANY CL_DEVICE_TYPE_ALL

const struct flag_variable flag_variables[] = {
	{PLATFORM_POCL, ANY, "POCL_EXTRA_BUILD_FLAGS", COMPILING, NULL, NULL},
	{PLATFORM_OCLGRIND, ANY, "OCLGRIND_BUILD_OPTIONS", COMPILING, NULL, NULL},
	{PLATFORM_AMD, ANY, "AMD_OCL_BUILD_OPTIONS", COMPILING, NULL, NULL},
	{PLATFORM_AMD, ANY, "AMD_OCL_BUILD_OPTIONS_APPEND", COMPILING, NULL, NULL},
	{PLATFORM_AMD, ANY, "AMD_OCL_LINK_OPTIONS", 1u << STEP_LINK, NULL, NULL},
	{PLATFORM_AMD, ANY, "AMD_OCL_LINK_OPTIONS_APPEND", 1u << STEP_LINK, NULL, NULL},
	{PLATFORM_AMD, ANY, "AMD_COMGR_DRIVER_OPTIONS_APPEND", COMPILING, NULL, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_BUILD_OPTIONS", 1u << STEP_BUILD, NULL, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_COMPILE_OPTIONS", 1u << STEP_COMPILE, NULL, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_LINK_OPTIONS", 1u << STEP_LINK, NULL, NULL},
	{"Intel", CL_DEVICE_TYPE_GPU, "IGC_ExtraOCLOptions", COMPILING, NULL, NULL},
	{"Intel", CL_DEVICE_TYPE_CPU, "CL_CONFIG_USE_FAST_RELAXED_MATH", COMPILING,
	 "-cl-fast-relaxed-math", "cl.cfg"},
	{0},
};

static const struct {
	const char *platform, *flags;
	enum flag_handling handling;
} ignored_flags[] = {
	{PLATFORM_OCLGRIND,
	 "-cl-fast-relaxed-math -cl-finite-math-only -cl-unsafe-math-optimizations "
	 "-cl-single-precision-constant -cl-no-signed-zeros",
	 HANDLING_DISCARDED},
	{PLATFORM_OCLGRIND, "-cl-denorms-are-zero", HANDLING_NO_EFFECT},
	{"rusticl", "-cl-denorms-are-zero", HANDLING_NO_EFFECT},
	{PLATFORM_AMD, "-g", HANDLING_ONLY_BY_VARIABLE},
};

bool device_is_from(const struct device *device, const char *platform)
{
	return strstr(device->platform, platform);
}

enum flag_handling flag_handling(const struct device *device, const struct flag *flag)
{
	for (size_t i = 0; i < COUNT_OF(ignored_flags); i++)
		if (device_is_from(device, ignored_flags[i].platform) &&
		    has_word(ignored_flags[i].flags, flag->name))
			return ignored_flags[i].handling;
	return HANDLING_NORMAL;
}

bool device_ignores_flag(const struct device *device, const struct flag *flag)
{
	return flag_handling(device, flag) == HANDLING_DISCARDED ||
	       flag_handling(device, flag) == HANDLING_NO_EFFECT;
}

/*
 * ROCm removes -g from a build's options and rejects the other flags listed here. But it hands
 * whatever follows "-Wf," to Clang.
 */
static bool needs_forwarding(const struct device *device, const struct flag *flag)
{
	static const char clang_only[] =
		"@(-g|-isystem|-iquote|-include|-Xclang|-mllvm|-nostd*|-f*-math*|-ffp-*)";

	return device_is_from(device, PLATFORM_AMD) &&
	       fnmatch(clang_only, flag->name, FNM_EXTMATCH) == 0;
}

const char *options_for_device(const struct device *device, struct flags flags, struct arena *arena)
{
	struct flags spelled = {0};

	for (size_t i = 0; i < flags.count; i++) {
		struct flag flag = flags.items[i];

		if (needs_forwarding(device, &flag))
			flag.text = must(flag.value ? arena_printf(arena, "-Wf,%s -Wf,%s",
								   flag.name, flag.value)
						    : arena_printf(arena, "-Wf,%s", flag.name));
		flags_push(&spelled, flag, arena);
	}
	return must(flags_join(&spelled, arena));
}

static bool is_switched_off(const char *value)
{
	static const char *const words[] = {"0", "false", "f", "no", "n"};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strcasecmp(value, words[i]) == 0)
			return true;
	return false;
}

const char *flag_variable_options(const struct flag_variable *variable, const char *value)
{
	if (!value || !*value)
		return NULL;
	if (!variable->flag)
		return value;
	return is_switched_off(value) ? NULL : variable->flag;
}

const char *flag_variable_options_for(const struct flag_variable *variable,
				      const struct device *device, const char *value)
{
	if (!device_is_from(device, variable->platform) || !(device->type & variable->device_types))
		return NULL;
	return flag_variable_options(variable, value);
}

const struct flag_variable *flag_variable_for_switch(const struct device *device,
						     const struct flag *flag)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		if (variable->flag && flag_variable_options_for(variable, device, "1") &&
		    strcmp(variable->flag, flag->name) == 0)
			return variable;
	return NULL;
}
