/* Parses the shim's variables, and makes the names of captures. */
#include "lib/base/shim_settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/host_name.h"
#include "lib/base/number.h"
#include "lib/base/process.h"

const struct binary_cache binary_caches[] = {
	{"PyOpenCL", "*/pyopencl/_cl*", "PYOPENCL_NO_CACHE", "1"},
	{"OpenCV", "*/libopencv_core*", "OPENCV_OPENCL_CACHE_ENABLE", "0"},
	{"OpenCV", "*/cv2/cv2*", "OPENCV_OPENCL_CACHE_ENABLE", "0"},
	{0},
};

const char *const breakpoint_kind_names[BREAKPOINT_KINDS] = {"", "command", "launch", "error"};

static const char *read_variable(const char *name, struct arena *arena)
{
	const char *value = process_variable(name);

	return value && *value ? arena_strdup(arena, value) : NULL;
}

static bool variable_is_on(const char *name)
{
	static const char *const off[] = {"", "0", "no", "off", "false"};
	const char *value = process_variable(name);

	for (size_t i = 0; value && i < COUNT_OF(off); i++)
		if (strcasecmp(value, off[i]) == 0)
			return false;
	return value != NULL;
}

static int read_max_size(struct shim_settings *settings, const char *text, struct error *err)
{
	if (!number_parse_size(text, &settings->max_size))
		return fail(err, "'%s' is not a size such as 500M or 2G", text);
	if (settings->max_size < MIN_SIZE_LIMIT)
		return fail(err, "'%s' is too small; a capture needs at least %s", text,
			    number_size(MIN_SIZE_LIMIT).text);
	return 0;
}

static bool parse_breakpoint(const char *text, struct breakpoint *breakpoint)
{
	breakpoint->kind = BREAK_AT_COMMAND;
	for (enum breakpoint_kind kind = BREAK_AT_COMMAND; kind < BREAKPOINT_KINDS; kind++) {
		size_t length = strlen(breakpoint_kind_names[kind]);

		if (strncmp(text, breakpoint_kind_names[kind], length) == 0 &&
		    text[length] == ':') {
			breakpoint->kind = kind;
			text += length + 1;
			break;
		}
	}
	/* Only launches count from 0. */
	return number_parse(text, &breakpoint->number) &&
	       (breakpoint->number || breakpoint->kind == BREAK_AT_LAUNCH);
}

int shim_settings_read(struct shim_settings *settings, bool as_options, struct arena *arena,
		       struct error *err)
{
	const char *max_size = read_variable(SETTING_MAX_SIZE, arena);
	const char *output = read_variable(SETTING_OUTPUT, arena);
	const char *recording = read_variable(SETTING_RECORDING, arena);
	const char *break_at = read_variable(SETTING_BREAK_AT, arena);

	*settings = (struct shim_settings){
		.output = output ? output : DEFAULT_OUTPUT,
		.launches = read_variable(SETTING_LAUNCHES, arena),
		.kernels = read_variable(SETTING_KERNEL, arena),
		.force = variable_is_on(SETTING_FORCE),
		.light = variable_is_on(SETTING_LIGHT),
		.sync = variable_is_on(SETTING_SYNC),
		.keep_caches = variable_is_on(SETTING_KEEP_CACHES),
		.no_probe = variable_is_on(SETTING_NO_PROBE),
		.no_stacks = variable_is_on(SETTING_NO_STACKS),
	};
	if (break_at && !parse_breakpoint(break_at, &settings->breakpoint))
		return fail(err, "%s: '%s' is not a command's number, launch:N or error:N",
			    as_options ? "--break-at" : SETTING_BREAK_AT, break_at);
	if (recording && !number_parse(recording, &settings->recording))
		settings->recording = 0;
	if (max_size && read_max_size(settings, max_size, err) < 0)
		return fail(err, "%s: %s", as_options ? "--max-size" : SETTING_MAX_SIZE, err->text);
	if (settings->launches &&
	    selection_add_launches(&settings->selection, settings->launches, arena, err) < 0)
		return fail(err, "%s: %s", as_options ? "--launches" : SETTING_LAUNCHES, err->text);
	if (settings->kernels &&
	    selection_add_kernels(&settings->selection, settings->kernels, arena, err) < 0)
		return fail(err, "%s: %s", as_options ? "--kernel" : SETTING_KERNEL, err->text);
	return arena->failed ? fail_no_memory(err) : 0;
}

int capture_size_limit(uint64_t wanted, uint64_t *limit, struct error *err)
{
	uint64_t allowed = file_size_limit();

	*limit = allowed == UINT64_MAX || (wanted && wanted < allowed) ? wanted : allowed;
	if (allowed < MIN_SIZE_LIMIT)
		return fail(err,
			    "the limit on file sizes (ulimit -f) leaves no room for a capture");
	return 0;
}

static const char *placeholder_value(char letter, const char *pid, struct arena *arena)
{
	switch (letter) {
	case 'p':
		return pid;
	case 'h':
		return arena_strdup(arena, host_name().text);
	case 'r':
		return arena_printf(arena, "%" PRId64, MAX(process_rank(), 0));
	case '%':
		return "%";
	default:
		return NULL;
	}
}

char *output_expand(const char *pattern, const char *pid, struct arena *arena)
{
	char *path = arena_strdup(arena, "");

	while (path && *pattern) {
		size_t plain = strcspn(pattern, "%");
		const char *value = plain ? NULL : placeholder_value(pattern[1], pid, arena);

		if (value) {
			path = arena_printf(arena, "%s%s", path, value);
			pattern += 2;
		} else {
			path = arena_printf(arena, "%s%.*s", path, (int)MAX(plain, 1), pattern);
			pattern += MAX(plain, 1);
		}
	}
	return arena->failed ? NULL : path;
}

char *output_numbered(const char *path, unsigned number, struct arena *arena)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	const char *dot = strrchr(name, '.');

	if (!dot || dot == name)
		dot = strchr(name, '\0');
	return arena_printf(arena, "%.*s.%u%s", (int)(dot - path), path, number, dot);
}

const char *preload_list_with_shim(const char *shim, const char *old, struct arena *arena)
{
	const char *list = shim;
	char *entries = arena_strdup(arena, old ? old : ""), *rest;

	for (char *entry = entries ? strtok_r(entries, ": ", &rest) : NULL; entry && list;
	     entry = strtok_r(NULL, ": ", &rest)) {
		if (strstr(basename(entry), "san.so") || strstr(basename(entry), "clang_rt."))
			list = arena_printf(arena, "%s:%s", entry, list);
		else if (strcmp(entry, shim) != 0)
			list = arena_printf(arena, "%s:%s", list, entry);
	}
	return arena->failed ? NULL : list;
}
