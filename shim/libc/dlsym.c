/*
 * A hook for dlsym(), which shows the shim each OpenCL function that is looked up by name: see
 * shim/intercept/dlsym_lookup.h.
 *
 * RTLD_NEXT and RTLD_DEFAULT depend on the caller, which dlsym() takes from its return address. So
 * every other lookup is passed on by a tail call, and the hook is compiled only for architectures
 * where that call is certain.
 */
#include <dlfcn.h>
#include <stddef.h>

#include "lib/base/base.h"
#include "shim/intercept/dlsym_lookup.h"

#if defined(__x86_64__) || defined(__aarch64__)

#ifdef __x86_64__
#define DLSYM_VERSION "GLIBC_2.2.5"
#else
#define DLSYM_VERSION "GLIBC_2.17"
#endif

/* A sanitizer's runtime calls dlsym() before instrumented code can run. */
#ifdef __clang__
#define PLAIN_CODE __attribute__((no_sanitize("address", "thread", "undefined")))
#define TAIL_CALL __attribute__((musttail))
#else
/* The tail call must survive any CFLAGS. */
#define PLAIN_CODE \
	__attribute__((no_sanitize("address", "thread", "undefined"), no_instrument_function, \
		       no_profile_instrument_function, optimize("O2", "optimize-sibling-calls")))
#define TAIL_CALL
#endif

#pragma weak clWrapLookupCLDIVERGE

EXPORT PLAIN_CODE void *dlsym(void *restrict handle, const char *restrict name)
{
	static void *(*_Atomic known)(void *, const char *);
	void *(*next)(void *, const char *) = known;

	if (!next) {
		/*
		 * dlvsym() skips another tool's unversioned hook, so ask libc's dlsym() for the
		 * next.
		 */
		next = dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
		next = next(RTLD_NEXT, "dlsym");
		known = next;
	}
	if (handle != RTLD_NEXT && name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' &&
	    name[2] <= 'Z' && clWrapLookupCLDIVERGE) {
		void *found = next(handle, name);

		if (found)
			return clWrapLookupCLDIVERGE(handle, name, found,
						     __builtin_return_address(0));
	}
	TAIL_CALL return next(handle, name);
}

#endif
