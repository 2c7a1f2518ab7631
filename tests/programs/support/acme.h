/* The extensions of ACME, a vendor that the shim has never heard of. libacme.c provides them. */
#pragma once

#include "tests/programs/support/support.h"

/* With this flag, host_ptr points to the address of the data. */
#define CL_MEM_INDIRECT_PTR_ACME ((cl_mem_flags)1 << 40)
/* Serves as a property of memory and of queues, and for clSetKernelExecInfo. */
#define CL_MODE_ACME 0x7a01

/* A launch of so many work-items is accepted and run, but its event reports an error. */
#define FAULTING_ITEMS_ACME 13

typedef cl_int clEnqueueRunACME_fn(cl_command_queue, cl_kernel, size_t items, cl_event after);
typedef cl_int clEnqueueClearACME_fn(cl_command_queue, cl_mem);
typedef cl_int clEnqueueFenceACME_fn(cl_command_queue, cl_event *done);
typedef cl_int clEnableTurboACME_fn(cl_context, cl_uint level);
typedef cl_int clDrainACME_fn(cl_command_queue);
typedef cl_command_queue clCreateQueueACME_fn(cl_context, cl_device_id, cl_int *);
typedef cl_mem clImportACME_fn(cl_context, void *data, size_t size, cl_int *);
typedef cl_int clSetKernelArgACME_fn(cl_kernel, cl_uint index, cl_mem);
typedef cl_int clGetFanInfoACME_fn(cl_device_id, cl_uint *speed);
/* Returns a sum in which each argument has another weight. */
typedef size_t clRetainSumACME_fn(int, double, size_t, size_t, size_t, size_t, size_t, size_t,
				  float, size_t, size_t, size_t, size_t, size_t, size_t, size_t,
				  char);

/* Real extensions. */
typedef cl_int semaphores_fn(cl_command_queue, cl_uint, const void *, const cl_ulong *, cl_uint,
			     const cl_event *, cl_event *);
typedef cl_int variable_fn(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t,
			   void *, cl_uint, const cl_event *, cl_event *);
typedef void *svm_alloc_fn(cl_context, const cl_ulong *, cl_uint, size_t, cl_int *);
typedef cl_int svm_free_fn(cl_context, const cl_ulong *, cl_bitfield, void *);

/* The driver's own functions, which neither the shim nor a layer sees called. */
#define DISPATCH(handle) (*(cl_icd_dispatch **)(handle))
