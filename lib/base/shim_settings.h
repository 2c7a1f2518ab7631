/*
 * The environment variables that configure the shim, and the names of the captures that it writes.
 * `record` sets the variables from its options. With a plain LD_PRELOAD, users set them.
 */
#pragma once

#include <stdbool.h>

#include "lib/base/selection.h"

#define SETTING_OUTPUT "CLDIVERGE_OUTPUT"
#define SETTING_FORCE "CLDIVERGE_FORCE"
#define SETTING_LIGHT "CLDIVERGE_LIGHT"
#define SETTING_SYNC "CLDIVERGE_SYNC"
#define SETTING_MAX_SIZE "CLDIVERGE_MAX_SIZE"
#define SETTING_LAUNCHES "CLDIVERGE_LAUNCHES"
#define SETTING_KERNEL "CLDIVERGE_KERNEL"
#define SETTING_KEEP_CACHES "CLDIVERGE_KEEP_CACHES"
#define SETTING_NO_PROBE "CLDIVERGE_NO_PROBE"
#define SETTING_NO_STACKS "CLDIVERGE_NO_STACKS"
#define SETTING_BREAK_AT "CLDIVERGE_BREAK_AT"
/*
 * CLDIVERGE_RESTORE_NAME holds the value that shim/libc/exec.c gives NAME if the application starts
 * a program with a cleared environment. A value that ends in a colon is prepended to NAME's list.
 */
#define SETTING_RESTORE "CLDIVERGE_RESTORE_"
/* OPENCL_LAYERS as `record` set it. */
#define SETTING_LAYERS "CLDIVERGE_LAYERS"
/* When `record` began, in nanoseconds since 1970. It is also the id of the recording. */
#define SETTING_RECORDING "CLDIVERGE_RECORDING"
/* A file to which each process appends the path of its capture, or "" if it could write none. */
#define SETTING_CAPTURE_LIST "CLDIVERGE_CAPTURE_LIST"

#define DEFAULT_OUTPUT "run.db"
/* The size of an empty capture, and a little more. */
#define MIN_SIZE_LIMIT KIB(100)

enum breakpoint_kind {
	BREAK_NOWHERE,
	BREAK_AT_COMMAND,
	BREAK_AT_LAUNCH,
	/* After the first failure that a record of a failed call stands for. */
	BREAK_AT_ERROR,
	BREAKPOINT_KINDS,
};

/* Written as "launch:3", or as a plain number for a command. */
struct breakpoint {
	enum breakpoint_kind kind;
	uint64_t number;
};

extern const char *const breakpoint_kind_names[BREAKPOINT_KINDS];

struct shim_settings {
	const char *output, *launches, *kernels;
	struct selection selection;
	/* Each is 0 if there is none. */
	uint64_t max_size, recording;
	struct breakpoint breakpoint;
	bool force, light, sync, keep_caches, no_probe, no_stacks;
};

/* Reads and checks the variables. With `as_options`, errors name `record`'s options instead. */
int shim_settings_read(struct shim_settings *settings, bool as_options, struct arena *arena,
		       struct error *err);

/*
 * Sets *limit to the lower of `wanted` and `ulimit -f`; 0 means no limit. Fails if `ulimit -f`
 * leaves no room for a capture.
 */
int capture_size_limit(uint64_t wanted, uint64_t *limit, struct error *err);

/* Expands %h to the host, %r to the rank, %p to `pid` and %% to %. NULL when memory runs out. */
char *output_expand(const char *pattern, const char *pid, struct arena *arena);
/* "run.db" and 2 give "run.2.db". */
char *output_numbered(const char *path, unsigned number, struct arena *arena);

/*
 * A value for LD_PRELOAD with `shim` in front of the libraries of `old`, which may be NULL. Only a
 * sanitizer's runtime comes earlier, since it insists on being first. NULL when memory runs out.
 */
const char *preload_list_with_shim(const char *shim, const char *old, struct arena *arena);

/* A library that caches program binaries, which hides their source from the shim. */
struct binary_cache {
	const char *name;
	/* A pattern for the path of its shared object. */
	const char *library;
	/* The environment variable, and the value of it, that switch the cache off. */
	const char *variable, *off;
};

/* Ends in a zeroed entry. */
extern const struct binary_cache binary_caches[];
