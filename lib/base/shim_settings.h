/* What `record` tells the shim, which is also what users set beside a plain LD_PRELOAD. */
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
/*
 * In front of the name of a variable that shim/libc/exec.c puts back into a cleared environment. A
 * value that ends in a colon goes in front of a list.
 */
#define SETTING_RESTORE "CLDIVERGE_RESTORE_"
/* OPENCL_LAYERS as `record` set it. */
#define SETTING_LAYERS "CLDIVERGE_LAYERS"
/* When `record` began, in nanoseconds since 1970. It is also the id of the recording. */
#define SETTING_RECORDING "CLDIVERGE_RECORDING"
/* A file to which each process appends the name of its capture; "" if it could make none. */
#define SETTING_CAPTURE_LIST "CLDIVERGE_ROSTER"

#define DEFAULT_OUTPUT "run.db"
/* An empty capture, and a little more. */
#define MIN_SIZE_LIMIT KIB(100)

struct shim_settings {
	const char *output, *launches, *kernels;
	struct selection selection;
	/* Each is 0 if there is none. */
	uint64_t max_size, recording;
	bool force, light, sync, keep_caches, no_probe;
};

/* Reads and checks the variables. Messages name the `record` option if `as_options`. */
int shim_settings_read(struct shim_settings *settings, bool as_options, struct arena *arena,
		       struct error *err);

/* The size at which a capture must stop, or 0. Fails if `ulimit -f` leaves no room for one. */
int capture_size_limit(uint64_t wanted, uint64_t *limit, struct error *err);

/* Expands %h, %r and %%, and %p to `pid`. NULL when memory runs out. */
char *output_expand(const char *pattern, const char *pid, struct arena *arena);
/* "run.db" and 2 give "run.2.db". */
char *output_numbered(const char *path, unsigned number, struct arena *arena);

/*
 * A value for LD_PRELOAD with `shim` first, but for a sanitizer's runtime, which insists on that
 * place. `old` may be NULL. NULL when memory runs out.
 */
const char *preload_list_with_shim(const char *shim, const char *old, struct arena *arena);

/* A library that loads kernels from its own cache of binaries unless a variable says otherwise. */
struct binary_cache {
	const char *name;
	/* A pattern for the path of its shared object. */
	const char *library;
	const char *variable, *off;
};

/* Ends in a zeroed entry. */
extern const struct binary_cache binary_caches[];
