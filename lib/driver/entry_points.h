/*
 * The list of OpenCL's functions. Macros generate from it the shim's exported symbols, the layer's
 * dispatch table, the look-up of the real functions, the declarations of the hooks, and the
 * worker's dispatch table for a driver that has none.
 *
 * Each line gives a name, the type of the result and the types of the parameters. A HOOKED function
 * has a hook in shim/hooks. A PASSED function has no hook: only its failures are recorded.
 */
#pragma once

#include "lib/driver/driver.h"

typedef void context_callback(const char *, const void *, size_t, void *);
typedef void context_end_callback(cl_context, void *);
typedef void program_callback(cl_program, void *);
typedef void event_callback(cl_event, cl_int, void *);
typedef void memory_callback(cl_mem, void *);
typedef void svm_free_callback(cl_command_queue, cl_uint, void **, void *);
typedef void native_function(void *);

/* clang-format off */

/* Users of the list add clSVMFree (no result) and clUnloadCompiler (no parameter) by hand. */
#define ENTRY_POINTS(HOOKED, PASSED) \
	PASSED(clGetPlatformIDs, cl_int, cl_uint, cl_platform_id *, cl_uint *) \
	PASSED(clGetPlatformInfo, cl_int, cl_platform_id, cl_platform_info, size_t, void *, \
	       size_t *) \
	PASSED(clGetDeviceIDs, cl_int, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, \
	       cl_uint *) \
	PASSED(clGetDeviceInfo, cl_int, cl_device_id, cl_device_info, size_t, void *, size_t *) \
	HOOKED(clCreateContext, cl_context, const cl_context_properties *, cl_uint, \
	       const cl_device_id *, context_callback *, void *, cl_int *) \
	HOOKED(clCreateContextFromType, cl_context, const cl_context_properties *, \
	       cl_device_type, context_callback *, void *, cl_int *) \
	PASSED(clRetainContext, cl_int, cl_context) \
	PASSED(clReleaseContext, cl_int, cl_context) \
	PASSED(clGetContextInfo, cl_int, cl_context, cl_context_info, size_t, void *, size_t *) \
	HOOKED(clCreateCommandQueue, cl_command_queue, cl_context, cl_device_id, \
	       cl_command_queue_properties, cl_int *) \
	HOOKED(clRetainCommandQueue, cl_int, cl_command_queue) \
	HOOKED(clReleaseCommandQueue, cl_int, cl_command_queue) \
	PASSED(clGetCommandQueueInfo, cl_int, cl_command_queue, cl_command_queue_info, size_t, \
	       void *, size_t *) \
	HOOKED(clSetCommandQueueProperty, cl_int, cl_command_queue, cl_command_queue_properties, \
	       cl_bool, cl_command_queue_properties *) \
	HOOKED(clCreateBuffer, cl_mem, cl_context, cl_mem_flags, size_t, void *, cl_int *) \
	HOOKED(clCreateImage2D, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, \
	       size_t, size_t, size_t, void *, cl_int *) \
	HOOKED(clCreateImage3D, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, \
	       size_t, size_t, size_t, size_t, size_t, void *, cl_int *) \
	HOOKED(clRetainMemObject, cl_int, cl_mem) \
	HOOKED(clReleaseMemObject, cl_int, cl_mem) \
	PASSED(clGetSupportedImageFormats, cl_int, cl_context, cl_mem_flags, cl_mem_object_type, \
	       cl_uint, cl_image_format *, cl_uint *) \
	PASSED(clGetMemObjectInfo, cl_int, cl_mem, cl_mem_info, size_t, void *, size_t *) \
	PASSED(clGetImageInfo, cl_int, cl_mem, cl_image_info, size_t, void *, size_t *) \
	HOOKED(clCreateSampler, cl_sampler, cl_context, cl_bool, cl_addressing_mode, \
	       cl_filter_mode, cl_int *) \
	HOOKED(clRetainSampler, cl_int, cl_sampler) \
	HOOKED(clReleaseSampler, cl_int, cl_sampler) \
	PASSED(clGetSamplerInfo, cl_int, cl_sampler, cl_sampler_info, size_t, void *, size_t *) \
	HOOKED(clCreateProgramWithSource, cl_program, cl_context, cl_uint, const char **, \
	       const size_t *, cl_int *) \
	HOOKED(clCreateProgramWithBinary, cl_program, cl_context, cl_uint, const cl_device_id *, \
	       const size_t *, const unsigned char **, cl_int *, cl_int *) \
	HOOKED(clRetainProgram, cl_int, cl_program) \
	HOOKED(clReleaseProgram, cl_int, cl_program) \
	HOOKED(clBuildProgram, cl_int, cl_program, cl_uint, const cl_device_id *, const char *, \
	       program_callback *, void *) \
	HOOKED(clGetProgramInfo, cl_int, cl_program, cl_program_info, size_t, void *, size_t *) \
	PASSED(clGetProgramBuildInfo, cl_int, cl_program, cl_device_id, cl_program_build_info, \
	       size_t, void *, size_t *) \
	HOOKED(clCreateKernel, cl_kernel, cl_program, const char *, cl_int *) \
	HOOKED(clCreateKernelsInProgram, cl_int, cl_program, cl_uint, cl_kernel *, cl_uint *) \
	HOOKED(clRetainKernel, cl_int, cl_kernel) \
	HOOKED(clReleaseKernel, cl_int, cl_kernel) \
	HOOKED(clSetKernelArg, cl_int, cl_kernel, cl_uint, size_t, const void *) \
	PASSED(clGetKernelInfo, cl_int, cl_kernel, cl_kernel_info, size_t, void *, size_t *) \
	PASSED(clGetKernelWorkGroupInfo, cl_int, cl_kernel, cl_device_id, \
	       cl_kernel_work_group_info, size_t, void *, size_t *) \
	HOOKED(clWaitForEvents, cl_int, cl_uint, const cl_event *) \
	HOOKED(clGetEventInfo, cl_int, cl_event, cl_event_info, size_t, void *, size_t *) \
	HOOKED(clRetainEvent, cl_int, cl_event) \
	HOOKED(clReleaseEvent, cl_int, cl_event) \
	HOOKED(clGetEventProfilingInfo, cl_int, cl_event, cl_profiling_info, size_t, void *, \
	       size_t *) \
	HOOKED(clFlush, cl_int, cl_command_queue) \
	HOOKED(clFinish, cl_int, cl_command_queue) \
	HOOKED(clEnqueueReadBuffer, cl_int, cl_command_queue, cl_mem, cl_bool, size_t, size_t, \
	       void *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueWriteBuffer, cl_int, cl_command_queue, cl_mem, cl_bool, size_t, size_t, \
	       const void *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueCopyBuffer, cl_int, cl_command_queue, cl_mem, cl_mem, size_t, size_t, \
	       size_t, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueReadImage, cl_int, cl_command_queue, cl_mem, cl_bool, const size_t *, \
	       const size_t *, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueWriteImage, cl_int, cl_command_queue, cl_mem, cl_bool, const size_t *, \
	       const size_t *, size_t, size_t, const void *, cl_uint, const cl_event *, \
	       cl_event *) \
	HOOKED(clEnqueueCopyImage, cl_int, cl_command_queue, cl_mem, cl_mem, const size_t *, \
	       const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueCopyImageToBuffer, cl_int, cl_command_queue, cl_mem, cl_mem, \
	       const size_t *, const size_t *, size_t, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueCopyBufferToImage, cl_int, cl_command_queue, cl_mem, cl_mem, size_t, \
	       const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueMapBuffer, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags, \
	       size_t, size_t, cl_uint, const cl_event *, cl_event *, cl_int *) \
	HOOKED(clEnqueueMapImage, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags, \
	       const size_t *, const size_t *, size_t *, size_t *, cl_uint, const cl_event *, \
	       cl_event *, cl_int *) \
	HOOKED(clEnqueueUnmapMemObject, cl_int, cl_command_queue, cl_mem, void *, cl_uint, \
	       const cl_event *, cl_event *) \
	HOOKED(clEnqueueNDRangeKernel, cl_int, cl_command_queue, cl_kernel, cl_uint, \
	       const size_t *, const size_t *, const size_t *, cl_uint, const cl_event *, \
	       cl_event *) \
	HOOKED(clEnqueueTask, cl_int, cl_command_queue, cl_kernel, cl_uint, const cl_event *, \
	       cl_event *) \
	HOOKED(clEnqueueNativeKernel, cl_int, cl_command_queue, native_function *, void *, \
	       size_t, cl_uint, const cl_mem *, const void **, cl_uint, const cl_event *, \
	       cl_event *) \
	HOOKED(clEnqueueMarker, cl_int, cl_command_queue, cl_event *) \
	HOOKED(clEnqueueWaitForEvents, cl_int, cl_command_queue, cl_uint, const cl_event *) \
	HOOKED(clEnqueueBarrier, cl_int, cl_command_queue) \
	HOOKED(clGetExtensionFunctionAddress, void *, const char *) \
	HOOKED(clCreateFromGLBuffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint, cl_int *) \
	HOOKED(clCreateFromGLTexture2D, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, \
	       cl_GLuint, cl_int *) \
	HOOKED(clCreateFromGLTexture3D, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, \
	       cl_GLuint, cl_int *) \
	HOOKED(clCreateFromGLRenderbuffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint, cl_int *) \
	PASSED(clGetGLObjectInfo, cl_int, cl_mem, cl_gl_object_type *, cl_GLuint *) \
	PASSED(clGetGLTextureInfo, cl_int, cl_mem, cl_gl_texture_info, size_t, void *, size_t *) \
	HOOKED(clEnqueueAcquireGLObjects, cl_int, cl_command_queue, cl_uint, const cl_mem *, \
	       cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueReleaseGLObjects, cl_int, cl_command_queue, cl_uint, const cl_mem *, \
	       cl_uint, const cl_event *, cl_event *) \
	PASSED(clGetGLContextInfoKHR, cl_int, const cl_context_properties *, cl_gl_context_info, \
	       size_t, void *, size_t *) \
	HOOKED(clSetEventCallback, cl_int, cl_event, cl_int, event_callback *, void *) \
	HOOKED(clCreateSubBuffer, cl_mem, cl_mem, cl_mem_flags, cl_buffer_create_type, \
	       const void *, cl_int *) \
	HOOKED(clSetMemObjectDestructorCallback, cl_int, cl_mem, memory_callback *, void *) \
	HOOKED(clCreateUserEvent, cl_event, cl_context, cl_int *) \
	HOOKED(clSetUserEventStatus, cl_int, cl_event, cl_int) \
	HOOKED(clEnqueueReadBufferRect, cl_int, cl_command_queue, cl_mem, cl_bool, \
	       const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t, \
	       void *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueWriteBufferRect, cl_int, cl_command_queue, cl_mem, cl_bool, \
	       const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t, \
	       const void *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueCopyBufferRect, cl_int, cl_command_queue, cl_mem, cl_mem, const size_t *, \
	       const size_t *, const size_t *, size_t, size_t, size_t, size_t, cl_uint, \
	       const cl_event *, cl_event *) \
	PASSED(clCreateSubDevicesEXT, cl_int, cl_device_id, \
	       const cl_device_partition_property_ext *, cl_uint, cl_device_id *, cl_uint *) \
	PASSED(clRetainDeviceEXT, cl_int, cl_device_id) \
	PASSED(clReleaseDeviceEXT, cl_int, cl_device_id) \
	PASSED(clCreateEventFromGLsyncKHR, cl_event, cl_context, cl_GLsync, cl_int *) \
	HOOKED(clCreateSubDevices, cl_int, cl_device_id, const cl_device_partition_property *, \
	       cl_uint, cl_device_id *, cl_uint *) \
	PASSED(clRetainDevice, cl_int, cl_device_id) \
	PASSED(clReleaseDevice, cl_int, cl_device_id) \
	HOOKED(clCreateImage, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, \
	       const cl_image_desc *, void *, cl_int *) \
	HOOKED(clCreateProgramWithBuiltInKernels, cl_program, cl_context, cl_uint, \
	       const cl_device_id *, const char *, cl_int *) \
	HOOKED(clCompileProgram, cl_int, cl_program, cl_uint, const cl_device_id *, const char *, \
	       cl_uint, const cl_program *, const char **, program_callback *, void *) \
	HOOKED(clLinkProgram, cl_program, cl_context, cl_uint, const cl_device_id *, \
	       const char *, cl_uint, const cl_program *, program_callback *, void *, cl_int *) \
	PASSED(clUnloadPlatformCompiler, cl_int, cl_platform_id) \
	PASSED(clGetKernelArgInfo, cl_int, cl_kernel, cl_uint, cl_kernel_arg_info, size_t, \
	       void *, size_t *) \
	HOOKED(clEnqueueFillBuffer, cl_int, cl_command_queue, cl_mem, const void *, size_t, \
	       size_t, size_t, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueFillImage, cl_int, cl_command_queue, cl_mem, const void *, \
	       const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueMigrateMemObjects, cl_int, cl_command_queue, cl_uint, const cl_mem *, \
	       cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueMarkerWithWaitList, cl_int, cl_command_queue, cl_uint, const cl_event *, \
	       cl_event *) \
	HOOKED(clEnqueueBarrierWithWaitList, cl_int, cl_command_queue, cl_uint, const cl_event *, \
	       cl_event *) \
	HOOKED(clGetExtensionFunctionAddressForPlatform, void *, cl_platform_id, const char *) \
	HOOKED(clCreateFromGLTexture, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, \
	       cl_GLuint, cl_int *) \
	HOOKED(clCreateFromEGLImageKHR, cl_mem, cl_context, CLeglDisplayKHR, CLeglImageKHR, \
	       cl_mem_flags, const cl_egl_image_properties_khr *, cl_int *) \
	HOOKED(clEnqueueAcquireEGLObjectsKHR, cl_int, cl_command_queue, cl_uint, const cl_mem *, \
	       cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueReleaseEGLObjectsKHR, cl_int, cl_command_queue, cl_uint, const cl_mem *, \
	       cl_uint, const cl_event *, cl_event *) \
	PASSED(clCreateEventFromEGLSyncKHR, cl_event, cl_context, CLeglSyncKHR, CLeglDisplayKHR, \
	       cl_int *) \
	HOOKED(clCreateCommandQueueWithProperties, cl_command_queue, cl_context, cl_device_id, \
	       const cl_queue_properties *, cl_int *) \
	HOOKED(clCreatePipe, cl_mem, cl_context, cl_mem_flags, cl_uint, cl_uint, \
	       const cl_pipe_properties *, cl_int *) \
	PASSED(clGetPipeInfo, cl_int, cl_mem, cl_pipe_info, size_t, void *, size_t *) \
	HOOKED(clSVMAlloc, void *, cl_context, cl_svm_mem_flags, size_t, cl_uint) \
	HOOKED(clEnqueueSVMFree, cl_int, cl_command_queue, cl_uint, void **, svm_free_callback *, \
	       void *, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueSVMMemcpy, cl_int, cl_command_queue, cl_bool, void *, const void *, \
	       size_t, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueSVMMemFill, cl_int, cl_command_queue, void *, const void *, size_t, \
	       size_t, cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueSVMMap, cl_int, cl_command_queue, cl_bool, cl_map_flags, void *, size_t, \
	       cl_uint, const cl_event *, cl_event *) \
	HOOKED(clEnqueueSVMUnmap, cl_int, cl_command_queue, void *, cl_uint, const cl_event *, \
	       cl_event *) \
	HOOKED(clCreateSamplerWithProperties, cl_sampler, cl_context, \
	       const cl_sampler_properties *, cl_int *) \
	HOOKED(clSetKernelArgSVMPointer, cl_int, cl_kernel, cl_uint, const void *) \
	HOOKED(clSetKernelExecInfo, cl_int, cl_kernel, cl_kernel_exec_info, size_t, const void *) \
	PASSED(clGetKernelSubGroupInfoKHR, cl_int, cl_kernel, cl_device_id, \
	       cl_kernel_sub_group_info, size_t, const void *, size_t, void *, size_t *) \
	HOOKED(clCloneKernel, cl_kernel, cl_kernel, cl_int *) \
	HOOKED(clCreateProgramWithIL, cl_program, cl_context, const void *, size_t, cl_int *) \
	HOOKED(clEnqueueSVMMigrateMem, cl_int, cl_command_queue, cl_uint, const void **, \
	       const size_t *, cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *) \
	PASSED(clGetDeviceAndHostTimer, cl_int, cl_device_id, cl_ulong *, cl_ulong *) \
	PASSED(clGetHostTimer, cl_int, cl_device_id, cl_ulong *) \
	PASSED(clGetKernelSubGroupInfo, cl_int, cl_kernel, cl_device_id, \
	       cl_kernel_sub_group_info, size_t, const void *, size_t, void *, size_t *) \
	PASSED(clSetDefaultDeviceCommandQueue, cl_int, cl_context, cl_device_id, \
	       cl_command_queue) \
	PASSED(clSetProgramReleaseCallback, cl_int, cl_program, program_callback *, void *) \
	HOOKED(clSetProgramSpecializationConstant, cl_int, cl_program, cl_uint, size_t, \
	       const void *) \
	HOOKED(clCreateBufferWithProperties, cl_mem, cl_context, const cl_mem_properties *, \
	       cl_mem_flags, size_t, void *, cl_int *) \
	HOOKED(clCreateImageWithProperties, cl_mem, cl_context, const cl_mem_properties *, \
	       cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *, cl_int *) \
	PASSED(clSetContextDestructorCallback, cl_int, cl_context, context_end_callback *, \
	       void *)

/* The last three parameters of nearly every command. */
#define WAITS cl_uint, const cl_event *, cl_event *
/*
 * The commands of cl_khr_command_buffer gained a parameter while the extension was provisional.
 * Each of their parameters fits a register or a stack slot, so the shim forwards this many words.
 */
#define WORDS uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, \
	uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, \
	uintptr_t

/* Functions that an application gets from clGetExtensionFunctionAddress and calls directly. */
#define EXTENSION_POINTS(HOOKED) \
	HOOKED(clCreateCommandQueueWithPropertiesKHR, cl_command_queue, cl_context, cl_device_id, \
	       const cl_queue_properties *, cl_int *) \
	HOOKED(clCreateProgramWithILKHR, cl_program, cl_context, const void *, size_t, cl_int *) \
	HOOKED(clCreateBufferWithPropertiesINTEL, cl_mem, cl_context, const cl_ulong *, \
	       cl_mem_flags, size_t, void *, cl_int *) \
	HOOKED(clCreateBufferNV, cl_mem, cl_context, cl_mem_flags, cl_bitfield, size_t, void *, \
	       cl_int *) \
	HOOKED(clSetKernelArgDevicePointerEXT, cl_int, cl_kernel, cl_uint, cl_ulong) \
	HOOKED(clEnqueueSignalSemaphoresKHR, cl_int, cl_command_queue, cl_uint, const void *, \
	       const cl_ulong *, WAITS) \
	HOOKED(clEnqueueWaitSemaphoresKHR, cl_int, cl_command_queue, cl_uint, const void *, \
	       const cl_ulong *, WAITS) \
	HOOKED(clEnqueueWaitSignalAMD, cl_int, cl_command_queue, cl_mem, cl_uint, WAITS) \
	HOOKED(clEnqueueWriteSignalAMD, cl_int, cl_command_queue, cl_mem, cl_uint, cl_ulong, \
	       WAITS) \
	HOOKED(clEnqueueCopyBufferP2PAMD, cl_int, cl_command_queue, cl_mem, cl_mem, size_t, \
	       size_t, size_t, WAITS) \
	HOOKED(clCreateFromVA_APIMediaSurfaceINTEL, cl_mem, cl_context, cl_mem_flags, void *, \
	       cl_uint, cl_int *) \
	HOOKED(clGetDeviceGlobalVariablePointerINTEL, cl_int, cl_device_id, cl_program, \
	       const char *, size_t *, void **) \
	HOOKED(clEnqueueReadGlobalVariableINTEL, cl_int, cl_command_queue, cl_program, \
	       const char *, cl_bool, size_t, size_t, void *, WAITS) \
	HOOKED(clEnqueueWriteGlobalVariableINTEL, cl_int, cl_command_queue, cl_program, \
	       const char *, cl_bool, size_t, size_t, const void *, WAITS) \
	HOOKED(clSVMAllocARM, void *, cl_context, cl_svm_mem_flags, size_t, cl_uint) \
	HOOKED(clSVMAllocWithPropertiesKHR, void *, cl_context, const cl_ulong *, cl_uint, size_t, \
	       cl_int *) \
	HOOKED(clSVMFreeWithPropertiesKHR, cl_int, cl_context, const cl_ulong *, cl_bitfield, \
	       void *) \
	HOOKED(clHostMemAllocINTEL, void *, cl_context, const cl_ulong *, size_t, cl_uint, \
	       cl_int *) \
	HOOKED(clDeviceMemAllocINTEL, void *, cl_context, cl_device_id, const cl_ulong *, size_t, \
	       cl_uint, cl_int *) \
	HOOKED(clSharedMemAllocINTEL, void *, cl_context, cl_device_id, const cl_ulong *, size_t, \
	       cl_uint, cl_int *) \
	HOOKED(clMemFreeINTEL, cl_int, cl_context, void *) \
	HOOKED(clMemBlockingFreeINTEL, cl_int, cl_context, void *) \
	HOOKED(clSetKernelArgMemPointerINTEL, cl_int, cl_kernel, cl_uint, const void *) \
	HOOKED(clEnqueueMemcpyINTEL, cl_int, cl_command_queue, cl_bool, void *, const void *, \
	       size_t, WAITS) \
	HOOKED(clEnqueueMemFillINTEL, cl_int, cl_command_queue, void *, const void *, size_t, \
	       size_t, WAITS) \
	HOOKED(clEnqueueMemsetINTEL, cl_int, cl_command_queue, void *, cl_int, size_t, WAITS) \
	HOOKED(clEnqueueMigrateMemINTEL, cl_int, cl_command_queue, const void *, size_t, \
	       cl_mem_migration_flags, WAITS) \
	HOOKED(clEnqueueMemAdviseINTEL, cl_int, cl_command_queue, const void *, size_t, cl_uint, \
	       WAITS) \
	HOOKED(clCreateCommandBufferKHR, void *, cl_uint, const cl_command_queue *, \
	       const cl_ulong *, cl_int *) \
	HOOKED(clRetainCommandBufferKHR, cl_int, void *) \
	HOOKED(clReleaseCommandBufferKHR, cl_int, void *) \
	HOOKED(clFinalizeCommandBufferKHR, cl_int, void *) \
	HOOKED(clEnqueueCommandBufferKHR, cl_int, cl_uint, cl_command_queue *, void *, WAITS) \
	HOOKED(clCommandNDRangeKernelKHR, cl_int, void *, cl_command_queue, const cl_ulong *, \
	       cl_kernel, cl_uint, const size_t *, const size_t *, const size_t *, cl_uint, \
	       const cl_uint *, cl_uint *, void **) \
	COMMAND_BUFFER_TRANSFERS(HOOKED)

/* Extension functions that have the parameters of a core function, and are recorded by its hook. */
#define EXTENSION_ALIASES(ALIAS) \
	ALIAS(clEnqueueAcquireExternalMemObjectsKHR, clEnqueueAcquireGLObjects) \
	ALIAS(clEnqueueReleaseExternalMemObjectsKHR, clEnqueueReleaseGLObjects) \
	ALIAS(clEnqueueAcquireVA_APIMediaSurfacesINTEL, clEnqueueAcquireGLObjects) \
	ALIAS(clEnqueueReleaseVA_APIMediaSurfacesINTEL, clEnqueueReleaseGLObjects) \
	ALIAS(clEnqueueAcquireGrallocObjectsIMG, clEnqueueAcquireGLObjects) \
	ALIAS(clEnqueueReleaseGrallocObjectsIMG, clEnqueueReleaseGLObjects) \
	ALIAS(clEnqueueMigrateMemObjectEXT, clEnqueueMigrateMemObjects) \
	ALIAS(clSetMemObjectDestructorAPPLE, clSetMemObjectDestructorCallback) \
	ALIAS(clIcdGetFunctionAddressForPlatformKHR, clGetExtensionFunctionAddressForPlatform) \
	ALIAS(clSVMFreeARM, clSVMFree) \
	ALIAS(clEnqueueSVMFreeARM, clEnqueueSVMFree) \
	ALIAS(clEnqueueSVMMemcpyARM, clEnqueueSVMMemcpy) \
	ALIAS(clEnqueueSVMMemFillARM, clEnqueueSVMMemFill) \
	ALIAS(clEnqueueSVMMapARM, clEnqueueSVMMap) \
	ALIAS(clEnqueueSVMUnmapARM, clEnqueueSVMUnmap) \
	ALIAS(clSetKernelArgSVMPointerARM, clSetKernelArgSVMPointer) \
	ALIAS(clSetKernelExecInfoARM, clSetKernelExecInfo)

#define COMMAND_BUFFER_TRANSFERS(HOOKED) \
	HOOKED(clCommandCopyBufferKHR, cl_int, WORDS) \
	HOOKED(clCommandCopyBufferRectKHR, cl_int, WORDS) \
	HOOKED(clCommandCopyBufferToImageKHR, cl_int, WORDS) \
	HOOKED(clCommandCopyImageKHR, cl_int, WORDS) \
	HOOKED(clCommandCopyImageToBufferKHR, cl_int, WORDS) \
	HOOKED(clCommandFillBufferKHR, cl_int, WORDS) \
	HOOKED(clCommandFillImageKHR, cl_int, WORDS) \
	HOOKED(clCommandSVMMemcpyKHR, cl_int, WORDS) \
	HOOKED(clCommandSVMMemFillKHR, cl_int, WORDS)
/* clang-format on */
