#include "replay/program/sources.h"

#include <strings.h>

#include "base/must.h"
#include "base/opencl.h"
#include "driver/process.h"

#define COMPILING (1u << STEP_BUILD | 1u << STEP_COMPILE)
#define ANY CL_DEVICE_TYPE_ALL

const struct flag_variable flag_variables[] = {
	{PLATFORM_POCL, ANY, "POCL_EXTRA_BUILD_FLAGS", COMPILING, NULL},
	{PLATFORM_OCLGRIND, ANY, "OCLGRIND_BUILD_OPTIONS", COMPILING, NULL},
	{"AMD", ANY, "AMD_OCL_BUILD_OPTIONS", COMPILING, NULL},
	{"AMD", ANY, "AMD_OCL_BUILD_OPTIONS_APPEND", COMPILING, NULL},
	{"AMD", ANY, "AMD_OCL_LINK_OPTIONS", 1u << STEP_LINK, NULL},
	{"AMD", ANY, "AMD_OCL_LINK_OPTIONS_APPEND", 1u << STEP_LINK, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_BUILD_OPTIONS", 1u << STEP_BUILD, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_COMPILE_OPTIONS", 1u << STEP_COMPILE, NULL},
	{"Clover", ANY, "CLOVER_EXTRA_LINK_OPTIONS", 1u << STEP_LINK, NULL},
	{"Intel", CL_DEVICE_TYPE_GPU, "IGC_ExtraOCLOptions", COMPILING, NULL},
	{"Intel", CL_DEVICE_TYPE_CPU, "CL_CONFIG_USE_FAST_RELAXED_MATH", COMPILING,
	 "-cl-fast-relaxed-math"},
	{0},
};

bool device_is_from(const struct device *device, const char *platform)
{
	return strstr(device->platform, platform);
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

struct bytes build_source(const struct build *build)
{
	return build->swapped_code.data ? build->swapped_code : build->code;
}

bool flags_contain(const struct flags *flags, const struct flag *flag)
{
	for (size_t i = 0; i < flags->count; i++)
		if (flag_equal(&flags->items[i], flag))
			return true;
	return false;
}

static bool is_definition(const struct flag *flag)
{
	return flag->value && strcmp(flag->name, "-D") == 0;
}

static bool defines_same_macro(const struct flags *flags, const struct flag *flag)
{
	size_t length = strcspn(flag->value, "=");

	for (const struct flag *at = flags->items; at && at < flags->items + flags->count; at++)
		if (is_definition(at) && strcspn(at->value, "=") == length &&
		    strncmp(at->value, flag->value, length) == 0)
			return true;
	return false;
}

/* PoCL reports what it hands to Clang: some flags translated, and quoted text respaced. */
static bool is_pocl_rewriting(const struct flags *known, struct flag *flag)
{
	if (strcmp(flag->name, "-fdenormal-fp-math=positive-zero") == 0)
		flag->text = flag->name = "-cl-denorms-are-zero";
	if (is_definition(flag))
		return defines_same_macro(known, flag);
	return strncmp(flag->name, "-cl-", strlen("-cl-")) != 0;
}

static void add_reported(struct flags *flags, const struct device *device, const char *options,
			 struct arena *arena)
{
	struct flags reported = {0};

	must_succeed(flags_parse(&reported, options, arena));
	for (size_t i = 0; i < reported.count; i++) {
		struct flag flag = reported.items[i];

		if (device_is_from(device, PLATFORM_POCL) && is_pocl_rewriting(flags, &flag))
			continue;
		if (!flags_contain(flags, &flag))
			must_succeed(flags_append(flags, flag, arena));
	}
}

struct flags build_flags(const struct run *run, const struct device *device,
			 const struct build *build, struct arena *arena)
{
	struct flags flags = {0};

	must_succeed(flags_parse(&flags, build->passed ? build->passed : build->requested, arena));
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *value = run_variable(run, variable->name);

		if (variable->steps & 1u << build->step)
			must_succeed(flags_parse(
				&flags, flag_variable_adds(variable, device, value), arena));
	}
	/* For a link or a binary, drivers report the flags of earlier steps as well. */
	if (!build->passed && (build->form == FORM_SOURCE || build->form == FORM_IL))
		add_reported(&flags, device, build->reported, arena);
	return flags;
}
