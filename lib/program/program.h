/*
 * lib/program: what the recorded driver really built, worked out from a capture's records.
 *
 * The application asks for a build, but preloaded tools, loader layers, environment variables and
 * the driver itself can change its flags and its source. Replay, diff, audit and explain all need
 * the same answer to what took effect and who caused it, and get it here. Nothing in this module
 * calls OpenCL.
 *
 * program          the builds that went into a kernel, through links and cached binaries
 * binary_origins   copies the build behind a cached binary from another process's capture
 * build_source     the source and the flags that took effect
 * spec_constants   the specialisation constants of a build from SPIR-V
 * include_tree     unpacks a build's embedded files, and points a compiler at them
 * host_place       where in the host program a call was made
 * symbolizer       the functions and lines of a recorded stack
 * record_text      the range of a launch and the name of a device, as text
 * device_model     whether two devices are the same model under the same driver
 * flag_history     the flags from the application's call to the compiler, with each change
 * modifier         which tool, layer, variable or driver made a change
 * reported_flags   what CL_PROGRAM_BUILD_OPTIONS adds to that knowledge
 * flag_list        parsing and subtraction of lists of flags
 * flag_order       when the order of flags matters
 * flag_meaning     what each known flag may do to results
 * quirks           the variables through which drivers take flags, and the flags that they ignore
 * driver_settings  other environment variables that bear on results
 */
#pragma once

#include "lib/store/reader.h"

#define MAX_PROGRAM_BUILDS 64

/* The builds that went into a kernel. The kernel's own build comes first. */
struct program {
	const struct build *builds[MAX_PROGRAM_BUILDS];
	size_t count;
};

/* Follows links to their inputs and binaries to their origins, up to MAX_PROGRAM_BUILDS builds. */
int program_of_kernel(struct program *program, struct reader *reader, const struct kernel *kernel,
		      struct error *err);

/* Whether a build brings code of its own, rather than that of other builds. */
static inline bool build_has_own_code(const struct build *build)
{
	return build->form != FORM_LINKED && !build->origin;
}
