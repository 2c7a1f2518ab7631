/*
 * lib/driver: how the shim and the replay worker talk to a driver, that is, to a vendor's OpenCL
 * library.
 *
 * Both must describe devices, kernels and builds in exactly the same way, or a replay would see
 * differences where there are none. Functions here never call an OpenCL symbol. They are given a
 * dispatch table, `cl`: in the shim that leads past the shim's own hooks, and in the worker to a
 * driver that was opened without a loader. The rules of lib/base hold here too, and results are the
 * records of lib/store.
 *
 * driver.h          the OpenCL headers, with the functions of every version declared
 * entry_points.h    the list of all OpenCL functions, from which tables and hooks are generated
 * describe          a driver's answers about a device, context, kernel or build, as records
 * describe_process  the run record, with the environment variables that steer drivers
 * includes          finds the files that a driver's compiler could include, and embeds them
 * include_names     the file names that an #include with macros may stand for
 * digester          a kernel that hashes a buffer on its device
 * status            the names of OpenCL's error codes
 */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl_icd.h>
