/* CLBlast: large generated sources, typedef'd elements, local memory and short-lived kernels. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <clblast_c.h>
#include <stdio.h>

enum {
	SIDE = 80,
	CELLS = SIDE * SIDE
};

static float host[CELLS];

static cl_mem new_matrix(cl_context context, int seed)
{
	for (int i = 0; i < CELLS; i++)
		host[i] = (float)((i * 31 + seed) % 97) / 97 - 0.5f;
	return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof host, host, NULL);
}

int main(void)
{
	cl_platform_id platform;
	cl_device_id device;

	if (clGetPlatformIDs(1, &platform, NULL) ||
	    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
		return 1;

	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
	cl_mem a = new_matrix(context, 1), b = new_matrix(context, 2), c = new_matrix(context, 3);

	if (CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE,
			 SIDE, 0.7f, a, 0, SIDE, b, 0, SIDE, 0.2f, c, 0, SIDE, &queue, NULL) ||
	    CLBlastSdot(CELLS, a, 0, b, 0, 1, c, 0, 1, &queue, NULL) ||
	    CLBlastSnrm2(CELLS, a, 1, c, 0, 1, &queue, NULL) ||
	    clEnqueueReadBuffer(queue, a, CL_TRUE, 0, sizeof host, host, 0, NULL, NULL))
		return 1;
	printf("dot %a, norm %a\n", host[0], host[1]);
	return 0;
}
