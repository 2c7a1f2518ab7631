/*
 * Five shapes of application, for tests/benchmarks/cost.py: workloads SHAPE TIMES [look|held]
 *
 * TIMES multiplies the number of launches. With "look" it does the least that any exact recording
 * must: it waits for each launch, and on a CPU it passes once over the launch's buffers. With
 * "held" a CPU runs nothing until all is queued, so that queueing can be timed by itself.
 */
#include "lib/base/clock.h"
#include "tests/programs/support/support.h"

static const char source[] = SOURCE(
	kernel void tiny(global const float *a, global float *b, uint step, uint n) {
		uint i = get_global_id(0);
		b[i] = 3.9f * a[i] * (1.0f - a[i]);
	} kernel void stream(global const float *a, global float *b, uint step, uint n) {
		uint i = get_global_id(0);
		float m = 0.98f * a[i] + 0.02f * a[i ^ 1];
		b[i] = 3.9f * m * (1.0f - m);
	} kernel void table(global const float *a, global float *b, uint step, uint n) {
		uint i = get_global_id(0);
		b[i] = a[(i * 2654435761u + step) % n] + 0.5f * b[i];
	} kernel void sparse(global const float *a, global float *b, uint step, uint n) {
		uint i = get_global_id(0);
		b[(step * get_global_size(0) + i) % (n * 128)] += a[i] * (step + 1);
	} kernel void nbody(global const float *a, global float *b, uint step, uint n) {
		uint i = get_global_id(0);
		float f = 0;
		for (uint j = 0; j < n; j++) {
			float d = a[j] - a[i];
			f += d * rsqrt(d * d + 0.01f);
		}
		b[i] = a[i] + 0.01f * f / n;
	});

static const struct shape {
	const char *name;
	size_t sizes[2], items;
	unsigned launches;
	bool swaps;
} shapes[] = {
	{"tiny", {KIB(4), KIB(4)}, KIB(1), 10000, true},
	{"stream", {MIB(32), MIB(32)}, MIB(8), 30, true},
	{"table", {MIB(128), MIB(1)}, KIB(256), 20, false},
	{"sparse", {MIB(1), MIB(128)}, KIB(256), 20, false},
	{"nbody", {KIB(32), KIB(32)}, KIB(8), 20, true},
};

static cl_mem noise(size_t size)
{
	static uint64_t state = 1;
	float *data = malloc(size);

	for (size_t i = 0; i < size / sizeof *data; i++) {
		state = state * 6364136223846793005u + 1442695040888963407u;
		data[i] = 0.1f + 0.8f * (float)(state >> 40) / (1 << 24);
	}

	cl_mem buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, size, data);
	free(data);
	return buffer;
}

static void look_at(cl_mem buffer, size_t size)
{
	const volatile char *data = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE,
					   CL_MAP_READ, 0, size, 0, NULL, NULL);

	/* One byte brings in its whole cache line. */
	for (size_t at = 0; at < size; at += 64)
		(void)data[at];
	CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, (void *)data, 0, NULL, NULL));
}

static uint32_t checksum(cl_mem buffer, size_t size)
{
	uint32_t *data = malloc(size), sum = 0;

	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
	for (size_t i = 0; i < size / sizeof *data; i++)
		sum = sum * 31 + data[i];
	free(data);
	return sum;
}

static long status_mib(const char *key)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];
	long kib = 0;

	while (fgets(line, sizeof line, status))
		if (strncmp(line, key, strlen(key)) == 0)
			kib = strtol(line + strlen(key), NULL, 10);
	fclose(status);
	return kib / 1024;
}

static void run(const struct shape *shape, cl_uint launches, const char *how)
{
	cl_kernel kernel = new_kernel(source, shape->name, "");
	cl_mem buffers[] = {noise(shape->sizes[0]), noise(shape->sizes[1])};
	bool is_cpu = DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
	bool looks = strcmp(how, "look") == 0, holds = is_cpu && strcmp(how, "held") == 0;
	cl_event gate = CREATE(clCreateUserEvent, cl.context);
	cl_uint warm = launches / 5, out = 1;
	uint64_t start = 0;

	for (cl_uint step = 0; step < launches; step++) {
		if (step == warm) {
			CHECK(clFinish(cl.queue));
			if (holds)
				CHECK(clEnqueueBarrierWithWaitList(cl.queue, 1, &gate, NULL));
			start = clock_ns();
		}
		out = !shape->swaps || step % 2 == 0;
		SET_ARG(kernel, 0, buffers[!out]);
		SET_ARG(kernel, 1, buffers[out]);
		SET_ARG(kernel, 2, step);
		SET_ARG(kernel, 3, (cl_uint)(shape->sizes[0] / sizeof(float)));
		launch(kernel, shape->items);
		for (size_t i = 0; looks && is_cpu && i < COUNT_OF(buffers); i++)
			if (shape->sizes[i] >= MIB(1))
				look_at(buffers[i], shape->sizes[i]);
		if (looks)
			CHECK(clFinish(cl.queue));
	}

	uint64_t queued = clock_ns();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(cl.queue));
	printf("\"launches\": %u, \"queue_us\": %.3f, \"launch_us\": %.3f, ", launches,
	       (double)(queued - start) / 1e3 / (launches - warm),
	       (double)(clock_ns() - start) / 1e3 / (launches - warm));
	printf("\"checksum\": %u, ", checksum(buffers[out], shape->sizes[out]));
}

int main(int argc, char **argv)
{
	char device[256];

	for (size_t i = 0; argc > 2 && i < COUNT_OF(shapes); i++) {
		if (strcmp(argv[1], shapes[i].name) != 0)
			continue;
		open_device();
		CHECK(clGetDeviceInfo(cl.device, CL_DEVICE_NAME, sizeof device, device, NULL));
		printf("{\"device\": \"%s\", ", device);
		run(&shapes[i], (cl_uint)(shapes[i].launches * strtod(argv[2], NULL)),
		    argc > 3 ? argv[3] : "");
		printf("\"end_mib\": %ld, \"peak_mib\": %ld}\n", status_mib("VmRSS:"),
		       status_mib("VmHWM:"));
		return 0;
	}
	die("usage: workloads tiny|stream|table|sparse|nbody TIMES [look|held]");
}
