/*
 * Runs in which results pass from launch to launch by every route. What the host writes never
 * depends on them, so a chained replay with other flags must match a real run with those flags.
 * The operand is the build options.
 */
#include "tests/programs/support/support.h"

/* Three chunks and a bit, and the image below. */
#define WORDS ((size_t)50 * 1024)
#define SIZE (WORDS * sizeof(cl_uint))
#define SIDE ((size_t)160)

#define IN_ORDER 0, NULL, NULL

static const char source[] = TUNABLE(
	kernel void advance(global uint *a) {
		a[get_global_id(0)] = a[get_global_id(0)] * FACTOR + 1;
	} kernel void stray(global uint *a) {
		for (int i = -REACH; i < REACH && get_global_id(0) == 0; i++)
			if (i < 0 || i >= get_global_size(0))
				a[i] = 77;
	} kernel void paint(read_only image2d_t from, write_only image2d_t to) {
		int2 at = (int2)(get_global_id(0) % 160, get_global_id(0) / 160);
		write_imageui(to, at, read_imageui(from, at) * FACTOR);
	});

static cl_program program;
static cl_uint host[WORDS];

static void prepare(void)
{
	char options[256];

	snprintf(options, sizeof options, "-DREACH=0 %s", operands[0] ? operands[0] : "");
	program = build(new_program(source), options);
	count_from(host, WORDS, 1000);
}

/* With one work-group size, since PoCL compiles a kernel anew for each. */
static void start(cl_kernel kernel, size_t items)
{
	CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &items, (size_t[]){64}, IN_ORDER));
	CHECK(clReleaseKernel(kernel));
}

static void run_on(const char *name, cl_mem buffer)
{
	cl_kernel kernel = CREATE(clCreateKernel, program, name);

	SET_ARG(kernel, 0, buffer);
	start(kernel, INFO(size_t, clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(cl_uint));
}

static void advance(cl_mem buffer)
{
	run_on("advance", buffer);
}

static void write_mapped(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
			 size_t written)
{
	void *data = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE, flags, offset, size,
			    IN_ORDER);

	memcpy(data, host, written);
	CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, data, IN_ORDER));
}

static void buffers(void)
{
	const size_t origin[] = {12, 3, 1}, zero[3] = {0}, box[] = {100, 20, 3};
	const cl_ulong pattern = 0x0123456789abcdef;

	prepare();

	cl_mem a = new_buffer(0, WORDS, 0), b = new_buffer(0, WORDS, 7);
	cl_mem fresh = CREATE(clCreateBuffer, cl.context, 0, SIZE, NULL);
	advance(a);
	CHECK(clEnqueueCopyBuffer(cl.queue, a, b, 4, 60000, 70000, IN_ORDER));
	advance(b);
	CHECK(clEnqueueWriteBuffer(cl.queue, a, CL_TRUE, 65533, 10, host, IN_ORDER));
	advance(a);
	CHECK(clEnqueueFillBuffer(cl.queue, b, &pattern, sizeof pattern, 8, 140000, IN_ORDER));
	CHECK(clEnqueueCopyBufferRect(cl.queue, a, b, origin, zero, box, 1000, 40000, 2000, 60000,
				      IN_ORDER));
	advance(b);
	CHECK(clEnqueueWriteBufferRect(cl.queue, b, CL_TRUE, origin, zero, box, 2000, 50000, 0, 0,
				       host, IN_ORDER));
	advance(b);
	write_mapped(a, CL_MAP_READ | CL_MAP_WRITE, 1024, 100000, 16);
	advance(a);
	write_mapped(a, CL_MAP_WRITE_INVALIDATE_REGION, 70000, 5000, 5000);
	advance(sub_buffer(a, KIB(60), KIB(72)));
	CHECK(clEnqueueCopyBuffer(cl.queue, a, fresh, 0, 0, SIZE, IN_ORDER));
	CHECK(clFinish(cl.queue));
	CHECK(clReleaseMemObject(a));
	advance(fresh);
	print_buffer("result", fresh);
	CHECK(clEnqueueWriteBuffer(cl.queue, fresh, CL_TRUE, 0, SIZE, host, IN_ORDER));
	run_on("stray", fresh);
	CHECK(clFinish(cl.queue));
}

static cl_mem new_image(void)
{
	cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
	cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE};

	return CREATE(clCreateImage, cl.context, CL_MEM_COPY_HOST_PTR, &format, &description, host);
}

static void images(void)
{
	const size_t origin[] = {5, 90, 0}, zero[3] = {0}, part[] = {100, 50, 1};

	require(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
	prepare();

	cl_mem buffer = new_buffer(0, WORDS, 0), from = new_image(), to = new_image();
	for (int round = 0; round < 2; round++) {
		cl_kernel paint = CREATE(clCreateKernel, program, "paint");

		advance(buffer);
		CHECK(clEnqueueCopyBufferToImage(cl.queue, buffer, from, 400, origin, part,
						 IN_ORDER));
		SET_ARG(paint, 0, from);
		SET_ARG(paint, 1, to);
		start(paint, SIDE * SIDE);
		CHECK(clEnqueueFillImage(cl.queue, to, host, origin, (size_t[]){7, 9, 1},
					 IN_ORDER));
		CHECK(clEnqueueWriteImage(cl.queue, to, CL_TRUE, (size_t[]){50, 100, 0},
					  (size_t[]){3, 5, 1}, 0, 0, host, IN_ORDER));
		CHECK(clEnqueueCopyImage(cl.queue, to, from, origin, zero, part, IN_ORDER));
		CHECK(clEnqueueCopyImageToBuffer(cl.queue, to, buffer, origin, part, 64000,
						 IN_ORDER));
	}
	CHECK(clFinish(cl.queue));
}

static void advance_pointer(cl_uint *pointer, size_t items)
{
	cl_kernel kernel = CREATE(clCreateKernel, program, "advance");

	CHECK(clSetKernelArgSVMPointer(kernel, 0, pointer));
	start(kernel, items);
	CHECK(clFinish(cl.queue));
}

static void svm(void)
{
	bool is_fine = svm_capabilities() & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;

	require(svm_capabilities(), "SVM");
	prepare();

	cl_uint *a = clSVMAlloc(cl.context, is_fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0, SIZE, 0);
	CHECK(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, a, host, SIZE, IN_ORDER));
	advance_pointer(a, WORDS);
	CHECK(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, a + 30000, a + 1, 4000, IN_ORDER));
	CHECK(clEnqueueSVMMemFill(cl.queue, a + 100, host, sizeof *host, 400, IN_ORDER));
	advance_pointer(a + 64, WORDS - 64);
	/* No command tells of this change, if the device allows that. */
	if (!is_fine)
		CHECK(clEnqueueSVMMap(cl.queue, CL_TRUE, CL_MAP_WRITE, a, SIZE, IN_ORDER));
	memcpy(a + 20000, host, 16);
	if (!is_fine)
		CHECK(clEnqueueSVMUnmap(cl.queue, a, IN_ORDER));
	advance_pointer(a, WORDS);
}

/* With another REACH, every other launch writes all around its buffer. */
static void neighbours(void)
{
	prepare();

	cl_mem wild = new_buffer(0, ITEMS, 0), tame = new_buffer(0, ITEMS, 0);
	for (int i = 0; i < 30; i++) {
		run_on("stray", wild);
		advance(tame);
	}
	CHECK(clFinish(cl.queue));
}

/* Its route is a pointer in a program-scope variable. */
static void kept(void)
{
	static const char keeper[] = "global uint *global kept;\n"
				     "kernel void keep(global uint *from) { kept = from; }\n"
				     "kernel void use(global uint *to) { *to = *kept + 1; }\n";

	require(has_c_feature("__opencl_c_program_scope_global_variables"),
		"program-scope variables");
	require(svm_capabilities() & CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained SVM");

	cl_svm_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER;
	cl_uint *from = clSVMAlloc(cl.context, flags, BYTES, 0);
	cl_uint *to = clSVMAlloc(cl.context, flags, BYTES, 0);

	program = build(new_program(keeper), "-cl-std=CL3.0");
	count_from(from, ITEMS, 1000);
	count_from(to, ITEMS, 0);

	cl_kernel keep = CREATE(clCreateKernel, program, "keep");
	cl_kernel use = CREATE(clCreateKernel, program, "use");
	CHECK(clSetKernelArgSVMPointer(keep, 0, from));
	launch(keep, 1);
	CHECK(clSetKernelArgSVMPointer(use, 0, to));
	CHECK(clSetKernelExecInfo(use, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof from, &from));
	launch(use, 1);
	CHECK(clFinish(cl.queue));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"buffers", buffers},	    {"images", images}, {"svm", svm},
		{"neighbours", neighbours}, {"kept", kept},	{0},
	};

	return run_scenario(argc, argv, scenarios);
}
