#include "replay/program/sources.h"

#include <string.h>
#include <strings.h>

#include "base/opencl.h"
#include "driver/describe.h"
#include "replay/audit/account.h"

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

struct bytes build_source(const struct build *build)
{
	return build->swapped_code.data ? build->swapped_code : build->code;
}

static const char *file_name(const struct build_input *input)
{
	return input->role == INPUT_FILE || input->role == INPUT_HEADER ? basename(input->name)
									: NULL;
}

const struct build_input *changed_namesake(const struct build_input *input,
					   const struct build *other)
{
	const struct build_input *namesake = NULL;
	const char *name = file_name(input);

	for (size_t i = 0; name && i < other->input_count; i++) {
		const struct build_input *candidate = &other->inputs[i];

		if (!file_name(candidate) || strcmp(file_name(candidate), name) != 0)
			continue;
		if (bytes_equal(input->data, candidate->data))
			return NULL;
		namesake = candidate;
	}
	return namesake;
}

bool flags_contain(const struct flags *flags, const struct flag *flag)
{
	for (size_t i = 0; i < flags->count; i++)
		if (flag_equal(&flags->items[i], flag))
			return true;
	return false;
}

struct flags build_flags(const struct run *run, const struct device *device,
			 const struct build *build, struct arena *arena)
{
	return build_account(run, device, build, arena).effective;
}
