/*
 * any_kernel SOURCE OPTIONS ITEMS[/GROUP] LAUNCHES ARGUMENT...
 *
 * Runs the kernel `k` of a source text. An argument is value:FILE, local:SIZE, null, same (the
 * buffer of the argument before), or the FILE that a buffer starts with; that buffer is written to
 * FILE.out at the end.
 */
#include "tests/programs/support/support.h"

static void save(const char *path, cl_mem buffer)
{
	size_t size = INFO(size_t, clGetMemObjectInfo, buffer, CL_MEM_SIZE);
	void *bytes = malloc(size);
	char name[4096];

	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
	snprintf(name, sizeof name, "%s.out", path);
	write_file(name, bytes, size);
	free(bytes);
}

static cl_mem set_argument(cl_kernel kernel, cl_uint index, const char *word)
{
	cl_mem buffer = NULL;
	void *bytes = NULL;
	size_t size;

	if (strncmp(word, "value:", 6) == 0) {
		bytes = read_file(word + 6, &size);
		CHECK(clSetKernelArg(kernel, index, size, bytes));
	} else if (strncmp(word, "local:", 6) == 0) {
		CHECK(clSetKernelArg(kernel, index, strtoul(word + 6, NULL, 10), NULL));
	} else if (strcmp(word, "null") == 0) {
		SET_ARG(kernel, index, buffer);
	} else {
		bytes = read_file(word, &size);
		buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, size, bytes);
		SET_ARG(kernel, index, buffer);
	}
	free(bytes);
	return buffer;
}

int main(int argc, char **argv)
{
	if (argc < 5)
		die("usage: any_kernel SOURCE OPTIONS ITEMS[/GROUP] LAUNCHES ARGUMENT...");
	open_device();

	cl_kernel kernel = new_kernel(argv[1], "k", argv[2]);
	cl_mem buffers[argc];
	for (int i = 5; i < argc; i++) {
		buffers[i] = NULL;
		if (i > 5 && strcmp(argv[i], "same") == 0)
			SET_ARG(kernel, i - 5, buffers[i - 1]);
		else
			buffers[i] = set_argument(kernel, i - 5, argv[i]);
	}

	char *slash;
	size_t items = strtoul(argv[3], &slash, 10),
	       group = *slash ? strtoul(slash + 1, NULL, 10) : 0;
	for (long left = strtol(argv[4], NULL, 10); left > 0; left--)
		CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &items,
					     group ? &group : NULL, 0, NULL, NULL));
	for (int i = 5; i < argc; i++)
		if (buffers[i])
			save(argv[i], buffers[i]);
	return 0;
}
