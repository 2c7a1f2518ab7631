/* Correct applications that use what the shim does not know. Most need libacme.so preloaded. */
/* link: -lOpenCL -ldl */
#include <dlfcn.h>

#include "tests/programs/support/acme.h"

#define ACME(name) ((name##_fn *)extension_function(#name))
#define LIKE(core, name) ((__typeof__(core) *)extension_function(name))

static cl_uint host[ITEMS];

static void advance(cl_mem buffer)
{
	launch(advance_kernel(buffer), ITEMS);
}

/* Ends with a launch that nothing unknown has touched. */
static void finish_with(cl_mem buffer)
{
	print_buffer("result", buffer);
	advance(new_buffer(0, ITEMS, 0));
	CHECK(clFinish(cl.queue));
}

static void harmless(void)
{
	cl_int (*suggest)(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
			  size_t *) = dlsym(RTLD_DEFAULT, "clGetKernelSuggestedLocalWorkSize");
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_uint speed;
	size_t local;

	extension_function("clEnqueueRunACME");
	CHECK(ACME(clGetFanInfoACME)(cl.device, &speed));
	CHECK(suggest(cl.queue, kernel, 1, NULL, &(size_t){ITEMS}, &local));
	printf("fan %u, local size %zu\n", speed, local);
	launch(kernel, ITEMS);
	finish_with(buffer);
}

static void ask_for_opencl_3_1(void)
{
	puts(dlsym(RTLD_DEFAULT, "clGetKernelSuggestedLocalWorkSize") ? "present" : "absent");
	finish_with(new_buffer(0, ITEMS, 0));
}

static void many_arguments(void)
{
	printf("%zu\n",
	       ACME(clRetainSumACME)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17));
	finish_with(new_buffer(0, ITEMS, 0));
}

static void unknown_launch(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	CHECK(ACME(clEnqueueRunACME)(cl.queue, advance_kernel(buffer), ITEMS, NULL));
	finish_with(buffer);
}

/* With an operand, the application falls back to an ordinary launch. */
static void refused_unknown_launch(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);

	printf("%d\n", ACME(clEnqueueRunACME)(cl.queue, kernel, 2 * ITEMS, NULL));
	if (operands[0])
		launch(kernel, ITEMS);
	finish_with(buffer);
}

static void refused_unknown_setter(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);

	printf("%d\n", ACME(clSetKernelArgACME)(kernel, 9, buffer));
	launch(kernel, ITEMS);
	finish_with(buffer);
}

static void faulting_launch(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	advance(buffer);
	launch(advance_kernel(buffer), FAULTING_ITEMS_ACME);
	finish_with(buffer);
}

/* Waiting for the second launch inside its call would deadlock. */
static void gated_unknown_launch(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	CHECK(ACME(clEnqueueRunACME)(cl.queue, advance_kernel(buffer), ITEMS, gate));
	advance(buffer);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	print_buffer("result", buffer);
}

/* The buffer is written by the unknown command alone. */
static void unknown_write(void)
{
	cl_mem buffer = CREATE(clCreateBuffer, cl.context, 0, BYTES, NULL);

	CHECK(ACME(clEnqueueClearACME)(cl.queue, buffer));
	advance(buffer);
	print_buffer("result", buffer);
}

static void unknown_setter(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(new_buffer(0, ITEMS, 7));

	CHECK(ACME(clSetKernelArgACME)(kernel, 0, buffer));
	launch(kernel, ITEMS);
	finish_with(buffer);
}

static void unknown_exec_info(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);

	CHECK(clSetKernelExecInfo(kernel, CL_MODE_ACME, sizeof(cl_bool), &(cl_bool){CL_TRUE}));
	CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
				  sizeof(cl_bool), &(cl_bool){CL_FALSE}));
	launch(kernel, ITEMS);
	finish_with(buffer);
}

/* With options, PoCL does not say that the parameter is a buffer. */
static void use_memory(cl_mem buffer)
{
	cl_kernel kernel = new_kernel(advance_source, "advance", "-DUNUSED");

	SET_ARG(kernel, 0, buffer);
	launch(kernel, ITEMS);
	finish_with(buffer);
}

static void unknown_memory(void)
{
	use_memory(CREATE(ACME(clImportACME), cl.context, host, BYTES));
}

static void part_of_unknown_memory(void)
{
	use_memory(sub_buffer(CREATE(ACME(clImportACME), cl.context, host, BYTES), 0, BYTES));
}

/* Taking host_ptr for the data would run off the top of the stack. */
static void unknown_flag(void)
{
	void *data = calloc(1, MIB(16));

	use_memory(CREATE(clCreateBuffer, cl.context,
			  CL_MEM_USE_HOST_PTR | CL_MEM_INDIRECT_PTR_ACME, MIB(16), &data));
}

static void unknown_property(void)
{
	use_memory(CREATE(clCreateBufferWithProperties, cl.context,
			  ((cl_mem_properties[]){CL_MODE_ACME, 1, 0}), CL_MEM_COPY_HOST_PTR, BYTES,
			  host));
}

static void slices_with_gaps(void)
{
	static const char source[] = SOURCE(kernel void look(
		read_only image3d_t in, global int *a) { *a = get_image_depth(in); });
	cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
	cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D,
				     4,
				     4,
				     2,
				     .image_row_pitch = 64,
				     .image_slice_pitch = 512,
				     .buffer = new_buffer(0, ITEMS, 0)};
	cl_kernel kernel = new_kernel(source, "look", NULL);
	cl_mem depth = new_buffer(0, 1, 0);

	SET_ARG(kernel, 0,
		CREATE(clCreateImage, cl.context, CL_MEM_READ_ONLY, &format, &description, NULL));
	SET_ARG(kernel, 1, depth);
	launch(kernel, 1);
	finish_with(depth);
}

static void unknown_queue(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	cl.queue = CREATE(ACME(clCreateQueueACME), cl.context, cl.device);
	advance(buffer);
	finish_with(buffer);
}

static void core_pointers(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	CHECK(LIKE(clEnqueueWriteBuffer, "clEnqueueWriteBuffer")(cl.queue, buffer, CL_TRUE, 0,
								 BYTES, host, 0, NULL, NULL));
	CHECK(LIKE(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel")(
		cl.queue, advance_kernel(buffer), 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
	finish_with(buffer);
}

static void arm_svm(void)
{
	require(svm_capabilities(), "SVM");

	void *words = LIKE(clSVMAlloc, "clSVMAllocARM")(cl.context, CL_MEM_READ_WRITE, BYTES, 0);
	cl_kernel kernel = advance_kernel(NULL);

	count_from(host, ITEMS, 0);
	CHECK(LIKE(clEnqueueSVMMemcpy, "clEnqueueSVMMemcpyARM")(cl.queue, CL_TRUE, words, host,
								BYTES, 0, NULL, NULL));
	CHECK(LIKE(clSetKernelArgSVMPointer, "clSetKernelArgSVMPointerARM")(kernel, 0, words));
	launch(kernel, ITEMS);
	finish_with(new_buffer(0, ITEMS, 0));
	LIKE(clSVMFree, "clSVMFreeARM")(cl.context, words);
}

static void unified_svm(void)
{
	require(svm_capabilities(), "SVM");

	void *words = CREATE(((svm_alloc_fn *)extension_function("clSVMAllocWithPropertiesKHR")),
			     cl.context, NULL, 0, BYTES);
	cl_kernel kernel = advance_kernel(NULL);

	count_from(host, ITEMS, 0);
	CHECK(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, words, host, BYTES, 0, NULL, NULL));
	CHECK(clSetKernelArgSVMPointer(kernel, 0, words));
	launch(kernel, ITEMS);
	finish_with(new_buffer(0, ITEMS, 0));
	CHECK(((svm_free_fn *)extension_function("clSVMFreeWithPropertiesKHR"))(cl.context, NULL, 0,
										words));
}

static void peer_copy(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 7);

	CHECK(LIKE(clEnqueueCopyBuffer, "clEnqueueCopyBufferP2PAMD")(
		cl.queue, new_buffer(0, ITEMS, 0), buffer, 0, 0, BYTES, 0, NULL, NULL));
	advance(buffer);
	finish_with(buffer);
}

/* Calls the function that the operand names between two launches of one program. */
static void variable_between_launches(void)
{
	cl_program program = build(new_program(advance_source), NULL);
	cl_kernel kernel = CREATE(clCreateKernel, program, "advance");
	variable_fn *transfer = extension_function(operands[0]);

	SET_ARG(kernel, 0, new_buffer(0, ITEMS, 0));
	launch(kernel, ITEMS);
	CHECK(transfer(cl.queue, program, "stride", CL_TRUE, 4, 0, host, 0, NULL, NULL));
	launch(kernel, ITEMS);
	CHECK(clFinish(cl.queue));
}

static void changed_context(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	advance(buffer);
	CHECK(ACME(clEnableTurboACME)(cl.context, 1));
	finish_with(buffer);
}

static void write_past_the_shim(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);

	launch(kernel, ITEMS);
	CHECK(DISPATCH(cl.queue)->clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, BYTES, host, 0,
						       NULL, NULL));
	launch(kernel, ITEMS);
	print_buffer("result", buffer);
}

/* A fill on one queue and a read on another, which only the operand's way puts in order. */
static void ordered_by(void)
{
	const char *way = operands[0];
	cl_command_queue other = new_queue(0);
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_event done = NULL;

	advance(new_buffer(0, ITEMS, 0));
	if (strcmp(way, "property") == 0)
		other = CREATE(clCreateCommandQueueWithProperties, cl.context, cl.device,
			       ((cl_queue_properties[]){CL_MODE_ACME, 1, 0}));
	CHECK(clEnqueueFillBuffer(cl.queue, buffer, host, sizeof *host, 0, BYTES, 0, NULL, NULL));
	if (strcmp(way, "event") == 0)
		CHECK(ACME(clEnqueueFenceACME)(cl.queue, &done));
	if (strcmp(way, "wait") == 0)
		CHECK(ACME(clDrainACME)(cl.queue));
	if (strcmp(way, "external") == 0)
		CHECK(LIKE(clEnqueueReleaseGLObjects, "clEnqueueReleaseExternalMemObjectsKHR")(
			cl.queue, 1, &buffer, 0, NULL, &done));
	if (strcmp(way, "semaphore") == 0) {
		semaphores_fn *signal = extension_function("clEnqueueSignalSemaphoresKHR");
		semaphores_fn *await = extension_function("clEnqueueWaitSemaphoresKHR");

		CHECK(signal(cl.queue, 1, host, NULL, 0, NULL, NULL));
		CHECK(await(other, 1, host, NULL, 0, NULL, NULL));
	}
	if (strcmp(way, "query") == 0)
		CHECK(ACME(clGetFanInfoACME)(cl.device, host));
	CHECK(clFlush(cl.queue));
	CHECK(clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, BYTES, host, done != NULL,
				  done ? &done : NULL, NULL));
	CHECK(clFinish(cl.queue));
}

static void read_then_unknown_wait(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	advance(buffer);
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_FALSE, 0, BYTES, host, 0, NULL, NULL));
	CHECK(ACME(clDrainACME)(cl.queue));
	print_bytes("result", host, BYTES);
}

/* Three times a fill and a read; only the second time is the queue out of order. */
static void switched_queue(void)
{
	advance(new_buffer(0, ITEMS, 0));
	for (cl_bool round = 0; round < 3; round++) {
		cl_mem buffer = new_buffer(0, ITEMS, 0);

		CHECK(clSetCommandQueueProperty(cl.queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
						round == 1, NULL));
		CHECK(clEnqueueFillBuffer(cl.queue, buffer, host, sizeof *host, 0, BYTES, 0, NULL,
					  NULL));
		print_buffer("result", buffer);
	}
}

/* For Intel's runtime, whose extension this is. */
static void host_sets_variable(void)
{
	static const char source[] =
		SOURCE(global uint stride = 1;
		       kernel void add(global uint * a) { a[get_global_id(0)] += stride++; });
	cl_int (*find)(cl_device_id, cl_program, const char *, size_t *, void **) =
		extension_function("clGetDeviceGlobalVariablePointerINTEL");
	cl_program program = build(new_program(source), "-cl-std=CL2.0");
	cl_kernel kernel = CREATE(clCreateKernel, program, "add");
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	void *stride;

	CHECK(find(cl.device, program, "stride", &(size_t){0}, &stride));
	CHECK(LIKE(clEnqueueSVMMemcpy, "clEnqueueMemcpyINTEL")(cl.queue, CL_TRUE, stride,
							       &(cl_uint){9}, 4, 0, NULL, NULL));
	SET_ARG(kernel, 0, buffer);
	launch(kernel, 1);
	finish_with(buffer);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"harmless", harmless},
		{"ask-for-3.1", ask_for_opencl_3_1},
		{"many-arguments", many_arguments},
		{"launch", unknown_launch},
		{"refused-launch", refused_unknown_launch},
		{"refused-setter", refused_unknown_setter},
		{"faulting-launch", faulting_launch},
		{"gated-launch", gated_unknown_launch},
		{"write", unknown_write},
		{"setter", unknown_setter},
		{"exec-info", unknown_exec_info},
		{"memory", unknown_memory},
		{"part-of-memory", part_of_unknown_memory},
		{"flag", unknown_flag},
		{"property", unknown_property},
		{"slices-with-gaps", slices_with_gaps},
		{"queue", unknown_queue},
		{"core-pointers", core_pointers},
		{"arm-svm", arm_svm},
		{"unified-svm", unified_svm},
		{"peer-copy", peer_copy},
		{"variable", variable_between_launches},
		{"changed-context", changed_context},
		{"write-past-the-shim", write_past_the_shim},
		{"ordered-by", ordered_by},
		{"read-then-wait", read_then_unknown_wait},
		{"switched-queue", switched_queue},
		{"host-sets-variable", host_sets_variable},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
