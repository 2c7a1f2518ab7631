/* The table of such variables, by driver. */
#include "lib/program/driver_settings.h"

#include <fnmatch.h>

#include "lib/base/base.h"
#include "lib/program/quirks.h"
#include "lib/store/detections.h"

static const struct {
	/* `platform` is part of the platform's name; NULL for a variable of the Intercept Layer. */
	const char *platform, *pattern, *meaning;
} settings[] = {
	{PLATFORM_POCL, "POCL_IGNORE_CL_STD", "makes PoCL ignore -cl-std"},
	{PLATFORM_POCL, "POCL_LLVM_CPU_NAME", "compiles for another CPU, perhaps one without fma"},
	{PLATFORM_POCL, "POCL_KERNELLIB_NAME", "chooses the library of maths functions"},
	{PLATFORM_POCL, "POCL_WORK_GROUP_METHOD", "changes the order in which work-items run"},
	{PLATFORM_POCL, "POCL_VECTORIZER_[FP]*", "steers vectorisation"},
	{PLATFORM_POCL, "POCL_MAX_WORK_GROUP_SIZE", "limits the work-group size"},
	{PLATFORM_OCLGRIND, "OCLGRIND_QUICK", "runs only the first and last work-group"},
	{PLATFORM_OCLGRIND, "OCLGRIND_MAX_WGSIZE", "limits the work-group size"},
	{"Intel", "CL_CONFIG_*VECTORIZER*",
	 "steers vectorisation, and so which maths routines run"},
	{"Intel", "CL_CONFIG_CPU_TARGET_ARCH", "compiles for another CPU, perhaps one without fma"},
	{"Intel", "CL_CONFIG_CPU_FORCE_WORK_GROUP_SIZE", "forces the work-group size"},
	{"Intel", "CL_CONFIG_LLVM_OPTIONS", "passes options to the code generator"},
	{"Intel", "IGC_ExtraOCLInternalOptions", "passes internal options to the GPU compiler"},
	/* Intel's GPU driver also accepts these names with NEO_ or NEO_OCL_ in front. */
	{"Intel", "*Inject*BuildOptions", "passes options to the GPU compiler, given debug keys"},
	{"Intel", "*OverrideDefaultFP64Settings", "switches double precision on or off"},
	{PLATFORM_AMD, "AMD_GPU_FORCE_SINGLE_FP_DENORM", "decides whether floats can be denormal"},
	{PLATFORM_AMD, "GPU_ENABLE_WAVE32_MODE", "chooses the width of a sub-group"},
	{PLATFORM_AMD, "GPU_ENABLE_WGP_MODE", "changes how work-groups share compute units"},
	{PLATFORM_AMD, "GPU_MAX_WORKGROUP_SIZE", "changes the work-group size"},
	{"rusticl", "RUSTICL_FEATURES", "switches on features such as fp64, and their macros"},
	{"rusticl", "RUSTICL_CL_VERSION", "changes the device's version, and its macros"},
	{NULL, "CLI_NullLocalWorkSize*", "replaces the work-group size"},
	{NULL, "CLI_NullEnqueue", "drops every launch and transfer"},
	{NULL, "CLI_InitializeBuffers",
	 "zeroes new buffers, and so hides reads of unwritten memory"},
	{NULL, "CLI_Inject[BI]*", "replaces the contents of memory objects from files"},
	{NULL, "CLI_FinishAfterEnqueue", "waits after every command, and so hides missing waits"},
	{NULL, "CLI_FlushAfterEnqueue*", "starts commands earlier"},
};

const char *driver_setting_meaning(const struct run *run, const struct device *device,
				   const char *name)
{
	for (size_t i = 0; i < COUNT_OF(settings); i++) {
		const char *platform = settings[i].platform;

		if (fnmatch(settings[i].pattern, name, 0) != 0)
			continue;
		if (platform && device_is_from(device, platform))
			return settings[i].meaning;
		if (!platform && detection_exists(run, DETECTED_INTERCEPT_LAYER, NULL))
			return settings[i].meaning;
	}
	return NULL;
}
