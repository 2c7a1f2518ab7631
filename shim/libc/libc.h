/*
 * This folder is libcldiverge-libc.so, which `record` preloads after the shim. It replaces a few
 * functions of libc. The shim itself replaces none, so that it is safe to preload alone or to load
 * as a layer. This library reaches the shim only through two weak symbols.
 *
 * dlsym.c  lets the shim wrap the OpenCL functions that are looked up by name.
 * exec.c   restores the variables of `record` in a program started with a cleared environment.
 * exit.c   commits the capture before a process ends without its exit handlers.
 */
#pragma once

#include <sys/types.h>

/*
 * Commits the capture of a process that is about to end without its exit handlers. Safe in a signal
 * handler and after vfork().
 */
void commit_capture(pid_t pid);
