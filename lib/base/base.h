/*
 * lib/base: helpers that are safe inside the shim, and so inside somebody else's process.
 *
 * Nothing here prints, exits, asserts, starts a thread or installs a signal handler. A function
 * that can fail returns -1, false or NULL, and leaves the decision to its caller; that includes
 * running out of memory. The module relies on libc alone. lib/util has the helpers that only the
 * command may use.
 *
 * base.h         common macros
 * arena          allocations that are freed together, and arrays that grow in them
 * bytes.h        struct bytes, and searches in text
 * error          struct error: a message of one line
 * clock.h        time in nanoseconds
 * number         parsing and printing of numbers and sizes
 * file           whole files, and paths as text
 * descriptor     an open file that survives when the application closes its descriptor
 * host_name.h    the name of this machine
 * process        the environment, MPI rank and directory of this process
 * flags          the options of a build, split into flags
 * directive      the #include and #define lines of a source
 * selection      --launches and --kernel
 * shim_settings  the CLDIVERGE_ variables, by which `record` or a user configures the shim
 * lost_capture   how the shim tells `record` that it could write no capture
 */
#pragma once

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLEANUP(function) __attribute__((cleanup(function)))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

#define KIB(n) ((uint64_t)(n) << 10)
#define MIB(n) ((uint64_t)(n) << 20)
#define GIB(n) ((uint64_t)(n) << 30)
