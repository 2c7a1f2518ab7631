/* A preloaded library that changes builds and queues, as a debugger's or profiler's does. */
/* link: -ldl */
#include <dlfcn.h>

#define MEDDLER "PRELOAD"
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

#include "tests/programs/support/meddling.h"

#define EXPORTED(name, function) __typeof__(name)(name) __attribute__((alias(#function)));

MEDDLED(EXPORTED)
