/* The table of OpenCL functions, with their purposes and parameter names. */
#include "shim/failures/function_info.h"

#include <fnmatch.h>

#define QUEUE "command_queue"
#define WAIT_LIST "num_events_in_wait_list", "event_wait_list"
#define QUERY "param_name", "param_value_size"
#define DEVICES "num_devices", "device_list"
#define PITCHES(a, b) a "_row_pitch", a "_slice_pitch", b "_row_pitch", b "_slice_pitch"
#define RECTANGLE "buffer_origin", "host_origin", "region", PITCHES("buffer", "host"), "ptr"
#define PIXELS "origin", "region", "row_pitch", "slice_pitch", "ptr"
#define RANGE "work_dim", "global_work_offset", "global_work_size", "local_work_size"
#define F(pattern, purpose, ...) \
	{ \
		pattern, PURPOSE_##purpose, \
		{ \
			__VA_ARGS__ \
		} \
	}

/* The first match counts. */
/* clang-format off */
static const struct function_info functions[] = {
	F("clGetPlatformIDs", INCIDENTAL, "num_entries"),
	F("clGetDeviceIDs", INCIDENTAL, "platform", "device_type", "num_entries"),
	F("clGetKernelArgInfo", INCIDENTAL, "kernel", "arg_index", QUERY),
	F("clGetKernelWorkGroupInfo", INCIDENTAL, "kernel", "device", QUERY),
	F("clGetKernelSubGroupInfo*", INCIDENTAL, "kernel", "device", "param_name"),
	F("clGetProgramBuildInfo", INCIDENTAL, "program", "device", QUERY),
	F("clGetPlatformInfo", INCIDENTAL, "platform", QUERY),
	F("clGetDeviceInfo", INCIDENTAL, "device", QUERY),
	F("clGetContextInfo", INCIDENTAL, "context", QUERY),
	F("clGetCommandQueueInfo", INCIDENTAL, QUEUE, QUERY),
	F("clGetMemObjectInfo", INCIDENTAL, "memobj", QUERY),
	F("clGetImageInfo", INCIDENTAL, "image", QUERY),
	F("clGetProgramInfo", INCIDENTAL, "program", QUERY),
	F("clGetKernelInfo", INCIDENTAL, "kernel", QUERY),
	F("clGetEvent*Info", INCIDENTAL, "event", QUERY),
	F("clGet*", INCIDENTAL, 0),
	F("clRetain*", INCIDENTAL, "object"),
	F("clRelease*", INCIDENTAL, "object"),
	F("clUnload*", INCIDENTAL, 0),
	F("clMem*FreeINTEL", INCIDENTAL, "context", "ptr"),
	F("cl*SVMFree*", INCIDENTAL, 0),
	F("clEnqueue*Migrate*", INCIDENTAL, 0),
	F("clEnqueueMemAdviseINTEL", INCIDENTAL, QUEUE, "ptr", "size", "advice"),
	F("clFlush", INCIDENTAL, QUEUE),

	F("clCreateSubDevices*", CONTEXT, "in_device", "properties", "num_devices"),
	F("clCreateContext", CONTEXT, "properties", "num_devices", "devices"),
	F("clCreateContextFromType", CONTEXT, "properties", "device_type"),
	F("clCreateCommandQueue*", QUEUE, "context", "device", "properties"),
	F("clCreateBuffer", MEMORY, "context", "flags", "size", "host_ptr"),
	F("clCreateBufferNV", MEMORY, "context", "flags", "flags_NV", "size", "host_ptr"),
	F("clCreateBufferWith*", MEMORY, "context", "properties", "flags", "size", "host_ptr"),
	F("clCreateSubBuffer", MEMORY, "buffer", "flags", "buffer_create_type",
	  "buffer_create_info"),
	F("clCreateImage", MEMORY, "context", "flags", "image_format", "image_desc", "host_ptr"),
	F("clCreateImageWith*", MEMORY, "context", "properties", "flags", "image_format",
	  "image_desc", "host_ptr"),
	F("clCreateImage2D", MEMORY, "context", "flags", "image_format", "image_width",
	  "image_height", "image_row_pitch", "host_ptr"),
	F("clCreateImage3D", MEMORY, "context", "flags", "image_format", "image_width",
	  "image_height", "image_depth", "image_row_pitch", "image_slice_pitch", "host_ptr"),
	F("clCreatePipe", MEMORY, "context", "flags", "pipe_packet_size", "pipe_max_packets"),
	F("clCreateFrom*", MEMORY, 0),
	F("clSVMAllocWith*", MEMORY, "context", "properties", "svm_type_index", "size"),
	F("clSVMAlloc*", MEMORY, "context", "flags", "size", "alignment"),
	F("clHostMemAllocINTEL", MEMORY, "context", "properties", "size", "alignment"),
	F("cl*MemAllocINTEL", MEMORY, "context", "device", "properties", "size", "alignment"),
	F("clCreateSampler", SAMPLER, "context", "normalized_coords", "addressing_mode",
	  "filter_mode"),
	F("clCreateSamplerWith*", SAMPLER, "context", "sampler_properties"),
	F("clCreateProgramWithSource", PROGRAM, "context", "count", "strings", "lengths"),
	F("clCreateProgramWithBinary", PROGRAM, "context", DEVICES, "lengths", "binaries"),
	F("clCreateProgramWithIL*", PROGRAM, "context", "il", "length"),
	F("clCreateProgramWithBuiltInKernels", PROGRAM, "context", DEVICES, "kernel_names"),
	F("clBuildProgram", PROGRAM, "program", DEVICES, "options", "pfn_notify"),
	F("clCompileProgram", PROGRAM, "program", DEVICES, "options", "num_input_headers",
	  "input_headers", "header_include_names", "pfn_notify"),
	F("clLinkProgram", PROGRAM, "context", DEVICES, "options", "num_input_programs",
	  "input_programs", "pfn_notify"),
	F("clCreateKernel", KERNEL, "program", "kernel_name"),
	F("clCreateKernelsInProgram", KERNEL, "program", "num_kernels"),
	F("clCloneKernel", KERNEL, "kernel"),

	F("clSetKernelArg", ARGUMENT, "kernel", "arg_index", "arg_size", "arg_value"),
	F("clSetKernelArg*", ARGUMENT, "kernel", "arg_index", "arg_value"),
	F("clSetKernelExecInfo*", OTHER, "kernel", QUERY),
	F("clEnqueueNDRangeKernel", LAUNCH, QUEUE, "kernel", RANGE, WAIT_LIST),
	F("clEnqueueTask", LAUNCH, QUEUE, "kernel", WAIT_LIST),
	F("clEnqueueNativeKernel", LAUNCH, QUEUE, "user_func", "args", "cb_args"),
	F("clEnqueueCommandBufferKHR", LAUNCH, "num_queues", "queues", "command_buffer", WAIT_LIST),
	F("clCommandNDRangeKernelKHR", LAUNCH, "command_buffer", QUEUE, "properties", "kernel",
	  RANGE),

	F("clEnqueueReadBuffer", READ, QUEUE, "buffer", "blocking_read", "offset", "size", "ptr",
	  WAIT_LIST),
	F("clEnqueueReadBufferRect", READ, QUEUE, "buffer", "blocking_read", RECTANGLE, WAIT_LIST),
	F("clEnqueueReadImage", READ, QUEUE, "image", "blocking_read", PIXELS, WAIT_LIST),
	F("clEnqueueWriteBuffer", WRITE, QUEUE, "buffer", "blocking_write", "offset", "size", "ptr",
	  WAIT_LIST),
	F("clEnqueueWriteBufferRect", WRITE, QUEUE, "buffer", "blocking_write", RECTANGLE,
	  WAIT_LIST),
	F("clEnqueueWriteImage", WRITE, QUEUE, "image", "blocking_write", PIXELS, WAIT_LIST),
	F("clEnqueueFillBuffer", WRITE, QUEUE, "buffer", "pattern", "pattern_size", "offset",
	  "size", WAIT_LIST),
	F("clEnqueueFillImage", WRITE, QUEUE, "image", "fill_color", "origin", "region", WAIT_LIST),
	F("clEnqueue*MemFill*", WRITE, QUEUE, "svm_ptr", "pattern", "pattern_size", "size",
	  WAIT_LIST),
	F("clEnqueueMemsetINTEL", WRITE, QUEUE, "dst_ptr", "value", "size", WAIT_LIST),
	F("clEnqueueUnmapMemObject", WRITE, QUEUE, "memobj", "mapped_ptr", WAIT_LIST),
	F("clEnqueueSVMUnmap*", WRITE, QUEUE, "svm_ptr", WAIT_LIST),
	F("clEnqueueMapBuffer", MAP, QUEUE, "buffer", "blocking_map", "map_flags", "offset", "size",
	  WAIT_LIST),
	F("clEnqueueMapImage", MAP, QUEUE, "image", "blocking_map", "map_flags", "origin",
	  "region"),
	F("clEnqueueSVMMap*", MAP, QUEUE, "blocking_map", "map_flags", "svm_ptr", "size",
	  WAIT_LIST),
	F("clEnqueueCopyBufferRect", COPY, QUEUE, "src_buffer", "dst_buffer", "src_origin",
	  "dst_origin", "region", PITCHES("src", "dst"), WAIT_LIST),
	F("clEnqueueCopyBufferToImage", COPY, QUEUE, "src_buffer", "dst_image", "src_offset",
	  "dst_origin", "region", WAIT_LIST),
	F("clEnqueueCopyBuffer*", COPY, QUEUE, "src_buffer", "dst_buffer", "src_offset",
	  "dst_offset", "size", WAIT_LIST),
	F("clEnqueueCopyImageToBuffer", COPY, QUEUE, "src_image", "dst_buffer", "src_origin",
	  "region", "dst_offset", WAIT_LIST),
	F("clEnqueueCopyImage", COPY, QUEUE, "src_image", "dst_image", "src_origin", "dst_origin",
	  "region", WAIT_LIST),
	F("clEnqueue*Memcpy*", COPY, QUEUE, "blocking_copy", "dst_ptr", "src_ptr", "size",
	  WAIT_LIST),

	F("clFinish", WAIT, QUEUE),
	F("clWaitForEvents", WAIT, "num_events", "event_list"),
	F("clEnqueueWaitForEvents", WAIT, QUEUE, "num_events", "event_list"),
	F("clEnqueue*WithWaitList", WAIT, QUEUE, WAIT_LIST),
	/* The number of their further parameters depends on the extension's version. */
	F("clCommand*KHR", OTHER, "command_buffer", QUEUE),
	F("*", OTHER, 0),
};
/* clang-format on */

const struct function_info *function_info_find(const char *name)
{
	const struct function_info *function = functions;

	while (fnmatch(function->pattern, name, 0) != 0)
		function++;
	return function;
}
