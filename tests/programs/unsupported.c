/* What cannot be replayed. Each scenario ends with one ordinary launch. */
#include "tests/programs/support/support.h"

static void pipes(void)
{
	static const char source[] = SOURCE(kernel void produce(write_only pipe uint out) {
		uint value = 42;
		write_pipe(out, &value);
	}) SOURCE(kernel void consume(read_only pipe uint in, global uint * a) {
		read_pipe(in, a);
	});

	require(has_c_feature("__opencl_c_pipes"), "pipes");

	cl_program program = build(new_program(source), "-cl-std=CL3.0");
	cl_kernel produce = CREATE(clCreateKernel, program, "produce");
	cl_kernel consume = CREATE(clCreateKernel, program, "consume");
	cl_mem pipe = CREATE(clCreatePipe, cl.context, 0, sizeof(cl_uint), 4, NULL);
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	SET_ARG(produce, 0, pipe);
	SET_ARG(consume, 0, pipe);
	SET_ARG(consume, 1, buffer);
	launch(produce, 1);
	launch(consume, 1);
	launch(advance_kernel(buffer), ITEMS);
	print_buffer("received", buffer);
}

/* The child goes to the default queue, which no argument names. */
static void device_enqueue(void)
{
	static const char source[] = "kernel void parent(global uint *a) {\n"
				     "	enqueue_kernel(get_default_queue(),\n"
				     "		CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(16),\n"
				     "		^{ a[get_global_id(0)] += 1000; });\n"
				     "}\n";
	cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
					    CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
						    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
					    0};

	require(has_c_feature("__opencl_c_device_enqueue"), "device-side enqueue");
	CREATE(clCreateCommandQueueWithProperties, cl.context, cl.device, properties);

	cl_kernel parent = new_kernel(source, "parent", "-cl-std=CL3.0");
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	SET_ARG(parent, 0, buffer);
	launch(parent, 1);
	launch(advance_kernel(buffer), ITEMS);
	print_buffer("enqueued", buffer);
}

/* Needs libgraphics.so preloaded. */
static void graphics(void)
{
	cl_mem shared = CREATE(clCreateFromGLBuffer, cl.context, CL_MEM_READ_WRITE, 5);
	cl_mem own = new_buffer(0, ITEMS, 0);

	CHECK(clEnqueueAcquireGLObjects(cl.queue, 1, &shared, 0, NULL, NULL));
	launch(advance_kernel(shared), ITEMS);
	launch(advance_kernel(own), ITEMS);
	print_buffer("shared", shared);
	print_buffer("own", own);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"pipes", pipes},
		{"graphics", graphics},
		{"device-enqueue", device_enqueue},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
