/*
 * What main.c needs besides OpenCL: choosing the device, loading files and checking calls. Whatever
 * goes wrong ends the program with status 2.
 *
 * These files are the same in every reproducer. compare.h checks the results, and svm.h, if it is
 * there, handles shared virtual memory.
 */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <stdio.h>

extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
/* Where CREATE() has the error code put. */
extern cl_int status;

/* An OpenCL call that returns its error, and one that returns an object. */
#define CHECK(call) check(call, #call)
#define CREATE(function, ...) created(function(__VA_ARGS__, &status), #function)

_Noreturn void die(const char *format, ...);
void check(cl_int result, const char *call);
void *created(void *object, const char *function);

struct recorded_device {
	const char *name, *platform, *driver;
	cl_device_type type;
	/* A hash of the machine's name. */
	cl_uint host;
};

/* Whether this machine made the recording, and another platform's device now stands in unasked. */
extern int has_lost_device;

/* Takes the command line, [DEVICE [FLAGS]]. */
void open_device(int argc, char **argv, struct recorded_device recorded);
/* 200 for OpenCL 2.0. */
void require_version(int version, const char *feature);

/* `size` may be NULL. A NUL follows the bytes. */
void *load_file(const char *path, size_t *size);
/* A file that must have this size. */
void *load(const char *path, size_t size);

cl_program load_source(const char *path);
cl_program load_binary(const char *path);
/* The options, followed by the FLAGS of the command line. */
const char *with_flags(const char *options);
/* The compiler looks for relative paths from here. NULL goes back to the start. */
void enter_folder(const char *path);
/* Prints the log of a build, compile or link, and checks its result. */
void check_build(cl_program program, cl_int result);

void *read_buffer(cl_mem buffer, size_t size);
void *read_image(cl_mem image, size_t width, size_t height, size_t depth, size_t size);
/* Until a buffer has been used, NVIDIA's driver gives each sub-buffer memory of its own. */
cl_mem sub_buffer(cl_mem buffer, size_t offset, size_t size);
