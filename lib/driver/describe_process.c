/* Describes the calling process in a run record. */
#include "lib/driver/describe.h"

#include <fnmatch.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/host_name.h"
#include "lib/base/process.h"

/* The only variables that a capture stores. Each is a pattern for fnmatch(). */
static const char *const opencl_variables[] = {
	"AMD_COMGR_DRIVER_OPTIONS_APPEND",
	"AMD_GPU_FORCE_SINGLE_FP_DENORM",
	"AMD_OCL_*",
	"CLI_[A-Z][a-z]*",
	"CLI_OpenCL*",
	"CLOVER_*",
	"CL_CONFIG_*",
	"CUDA_CACHE_DISABLE",
	"CUDA_VISIBLE_DEVICES",
	"GPU_DEVICE_ORDINAL",
	"GPU_ENABLE_WAVE32_MODE",
	"GPU_ENABLE_WGP_MODE",
	"GPU_MAX_WORKGROUP_SIZE",
	"IGC_*",
	"Inject*BuildOptions",
	"LD_PRELOAD",
	"NEOReadDebugKeys",
	"NEO_*",
	"OCLGRIND_*",
	"OCL_ICD_*",
	"OPENCL_LAYERS",
	"OPENCL_LAYER_PATH",
	"OPENCL_VENDOR_PATH",
	"OPENCV_OPENCL_*",
	"OverrideDefaultFP64Settings",
	"POCL_*",
	"PYOPENCL_*",
	"RUSTICL_*",
};

/* Captures are passed around, so a likely secret is left out even if it has an OpenCL prefix. */
static const char *const secret_variables[] = {"*TOKEN*", "*SECRET*", "*PASSW*", "*CREDENTIAL*",
					       "*_KEY"};

static bool matches_any(const char *const *patterns, size_t count, const char *name, int flags)
{
	for (size_t i = 0; i < count; i++)
		if (fnmatch(patterns[i], name, flags) == 0)
			return true;
	return false;
}

static void describe_environment(struct run *run, struct arena *arena)
{
	static const char word[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

	for (char **entry = environ; entry && *entry; entry++) {
		size_t length = strspn(*entry, word);
		char name[128];

		if ((*entry)[length] != '=' || length >= sizeof name)
			continue;
		*(char *)mempcpy(name, *entry, length) = '\0';
		if (!matches_any(opencl_variables, COUNT_OF(opencl_variables), name, 0) ||
		    matches_any(secret_variables, COUNT_OF(secret_variables), name, FNM_CASEFOLD))
			continue;
		run->variables = arena_grow(arena, run->variables, run->variable_count,
					    sizeof *run->variables);
		if (!run->variables)
			return;
		run->variables[run->variable_count++] = (struct variable){
			arena_strdup(arena, name), arena_strdup(arena, *entry + length + 1)};
	}
}

static const char *command_line(struct arena *arena)
{
	struct error ignored;
	size_t size;
	char *words = file_read("/proc/self/cmdline", MIB(4), &size, arena, &ignored);

	for (size_t i = 0; words && i + 1 < size; i++)
		if (!words[i])
			words[i] = ' ';
	return words;
}

bool describe_process(struct run *run, struct arena *arena)
{
	run->tool_version = PACKAGE_VERSION;
	run->command_line = command_line(arena);
	run->directory = process_directory(arena);
	run->host = arena_strdup(arena, host_name().text);
	run->pid = (uint64_t)getpid();
	run->rank = process_rank();
	run->started = (uint64_t)time(NULL);
	describe_environment(run, arena);
	return !arena->failed;
}
