#include "lib/base/process.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/host_name.h"
#include "lib/base/number.h"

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

/* A prefix proves little, and a capture is meant to be passed around. */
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

static char **initial_environment;

void process_remember_environment(void)
{
	static struct arena arena;
	size_t count = 0;

	while (environ && environ[count])
		count++;
	/* The strings too, since a server may write its title over them. */
	initial_environment = arena_alloc(&arena, count + 1, sizeof *initial_environment);
	for (size_t i = 0; initial_environment && i < count; i++)
		initial_environment[i] = arena_strdup(&arena, environ[i]);
}

const char *process_variable(const char *name)
{
	const char *value = getenv(name);
	size_t length = strlen(name);

	for (char **entry = initial_environment; !value && entry && *entry; entry++)
		if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
			value = *entry + length + 1;
	return value;
}

bool process_started_with_variable(uint64_t pid, const char *prefix)
{
	SCOPED_ARENA(arena);
	const char *path = arena_printf(&arena, "/proc/%ju/environ", (uintmax_t)pid);
	struct error ignored;
	size_t size;
	const char *block = path ? file_read(path, MIB(4), &size, &arena, &ignored) : NULL;

	for (size_t at = 0; block && at < size; at += strlen(block + at) + 1)
		if (strncmp(block + at, prefix, strlen(prefix)) == 0)
			return true;
	return false;
}

int64_t process_rank(void)
{
	static const char *const names[] = {
		"OMPI_COMM_WORLD_RANK", "PMIX_RANK",	"PMI_RANK",
		"MV2_COMM_WORLD_RANK",	"SLURM_PROCID",
	};

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *text = process_variable(names[i]);
		uint64_t rank;

		if (text && number_parse(text, &rank) && rank <= INT32_MAX)
			return (int64_t)rank;
	}
	return -1;
}

const char *process_directory(struct arena *arena)
{
	char *current = getcwd(NULL, 0);
	const char *directory = path_normalize("/", current ? current : "/", arena);

	free(current);
	return directory;
}

const char *run_variable(const struct run *run, const char *name)
{
	for (size_t i = 0; i < run->variable_count; i++)
		if (strcmp(run->variables[i].name, name) == 0)
			return run->variables[i].value;
	return NULL;
}
