/*
 * What the test applications share. They use OpenCL 1.2 calls on the first device of the first
 * platform, and end with status 1 on any error that they did not expect.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/base.h"
#include "lib/driver/driver.h"

/* The status of a program whose device lacks a feature; its last line of output says which. */
#define EXIT_SKIP 77

/* The length of the usual buffer of cl_uint. */
#define ITEMS ((size_t)256)
#define BYTES (ITEMS * sizeof(cl_uint))

/* Kernel source without the quotes. */
#define SOURCE(...) #__VA_ARGS__ "\n"
/* The same, with a FACTOR of 3 that -DFACTOR=5 changes, so that a replay can be made to diverge. */
#define TUNABLE(...) "#ifndef FACTOR\n#define FACTOR 3\n#endif\n" #__VA_ARGS__ "\n"

#define CHECK(call) check_status(call, #call, __FILE__, __LINE__)
/* Calls a function whose last parameter, left out here, receives an error code. */
#define CREATE(function, ...) \
	__extension__({ \
		cl_int created_status; \
		__auto_type created = function(__VA_ARGS__, &created_status); \
		check_status(created_status, #function, __FILE__, __LINE__); \
		created; \
	})
/* The answer, of a fixed size, of a clGet*Info function. */
#define INFO(type, function, ...) \
	__extension__({ \
		type answer; \
		CHECK(function(__VA_ARGS__, sizeof(type), &answer, NULL)); \
		answer; \
	})
#define DEVICE_INFO(type, name) INFO(type, clGetDeviceInfo, cl.device, name)
#define SET_ARG(kernel, index, value) \
	CHECK(clSetKernelArg(kernel, index, sizeof(value), (__typeof__(value)[]){value}))

struct opencl {
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_command_queue queue;
};

struct scenario {
	const char *name;
	void (*run)(void);
};

/* Filled by open_device. */
extern struct opencl cl;
/* The words after the scenario's name, ending in NULL. */
extern char **operands;
/* kernel void advance(global uint *a) makes a[i] = a[i] * FACTOR + 1. */
extern const char advance_source[];

/* For main: opens the device and runs the scenario that argv[1] names. The list ends in {0}. */
int run_scenario(int argc, char **argv, const struct scenario *scenarios);
void open_device(void);

void check_status(cl_int status, const char *what, const char *file, int line);
_Noreturn void die(const char *format, ...) PRINTF(1, 2);
/* Exits with EXIT_SKIP and "the device lacks FEATURE" unless it is present. */
void require(bool present, const char *feature);
/* 120 for OpenCL 1.2. Some older runtimes hang in newer calls, so ask first. */
int platform_version(void);
bool is_nvidia(void);
bool has_extension(const char *name);
bool has_c_feature(const char *name);
/* Of the device, or 0. */
cl_device_svm_capabilities svm_capabilities(void);
void *extension_function(const char *name);

/* Skips if the device lacks a property. With WARM_QUEUES set, reads 64 MiB through it. */
cl_command_queue new_queue(cl_command_queue_properties properties);
cl_program new_program(const char *source);
/* Dies with the log if the build fails. */
cl_program build(cl_program program, const char *options);
cl_kernel new_kernel(const char *source, const char *name, const char *options);
/* The kernel of advance_source, with its argument set unless that is NULL. */
cl_kernel advance_kernel(cl_mem buffer);

/* values[i] = first + i */
void count_from(cl_uint *values, size_t count, cl_uint first);
/* Holds `count` of cl_uint, counting from `first`. */
cl_mem new_buffer(cl_mem_flags flags, size_t count, cl_uint first);
cl_mem sub_buffer(cl_mem parent, size_t offset, size_t size);

/* One dimension on cl.queue, with the runtime's choice of work-group size. */
void launch(cl_kernel kernel, size_t items);
/* The same on any queue, waiting for `after` unless that is NULL. */
cl_event launch_after(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event after);
void wait_for(cl_event event);
/* Runs the program's kernel "advance" once on a new buffer, and prints that. */
void run_advance(cl_program program);

/* These two allocate their result. A NUL follows a file's bytes. */
void *read_file(const char *path, size_t *size);
unsigned char *binary_of(cl_program program, size_t *size);
void write_file(const char *path, const void *data, size_t size);

/* One line each: "LABEL: SIZE bytes, adler32 SUM" and "LABEL: type 0xTYPE, status N". */
void print_bytes(const char *label, const void *data, size_t size);
void print_buffer(const char *label, cl_mem buffer);
void print_event(const char *label, cl_event event);
