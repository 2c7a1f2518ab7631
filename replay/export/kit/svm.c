#include "svm.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Keeps the address just past one allocation from being the start of another. */
#define SLACK 64

enum {
	RECORDED,
	PRESENT,
};

static struct allocation {
	cl_ulong address[2];
	size_t size;
} * allocations;
static void **pointers;
static size_t count;

char *svm_allocate(size_t size, cl_ulong address)
{
	require_version(200, "shared virtual memory");

	char *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, size + SLACK, 0);
	allocations = realloc(allocations, (count + 1) * sizeof *allocations);
	pointers = realloc(pointers, (count + 1) * sizeof *pointers);
	if (!memory || !allocations || !pointers)
		die("cannot allocate %zu bytes of shared virtual memory", size);
	allocations[count] = (struct allocation){{address, (uintptr_t)memory}, size};
	pointers[count++] = memory;
	return memory;
}

void svm_declare(cl_kernel kernel)
{
	CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, count * sizeof *pointers,
				  pointers));
}

static void copy_mapped(void *memory, cl_map_flags flags, void *to, const void *from, size_t size)
{
	CHECK(clEnqueueSVMMap(queue, CL_TRUE, flags, memory, size, 0, NULL, NULL));
	memcpy(to, from, size);
	CHECK(clEnqueueSVMUnmap(queue, memory, 0, NULL, NULL));
}

void svm_write(void *memory, const void *bytes, size_t size)
{
	copy_mapped(memory, CL_MAP_WRITE, memory, bytes, size);
}

void *svm_read(void *memory, size_t size)
{
	void *bytes = malloc(size);

	if (!bytes)
		die("out of memory");
	copy_mapped(memory, CL_MAP_READ, bytes, memory, size);
	return bytes;
}

/* Where one allocation ends just as the next begins, the address belongs to the next. */
static cl_ulong moved(cl_ulong word, int from, int to)
{
	const struct allocation *owner = NULL;

	for (const struct allocation *at = allocations; at < allocations + count; at++)
		if (at->address[RECORDED] && word - at->address[from] <= at->size &&
		    (!owner || at->address[from] > owner->address[from]))
			owner = at;
	return owner ? word - owner->address[from] + owner->address[to] : word;
}

static void *move_all(char *bytes, size_t size, int from, int to)
{
	cl_ulong word;

	for (size_t at = 0; at + sizeof word <= size; at += sizeof word) {
		memcpy(&word, bytes + at, sizeof word);
		word = moved(word, from, to);
		memcpy(bytes + at, &word, sizeof word);
	}
	return bytes;
}

void *to_present_addresses(void *bytes, size_t size)
{
	return move_all(bytes, size, RECORDED, PRESENT);
}

void *to_recorded_addresses(void *bytes, size_t size)
{
	return move_all(bytes, size, PRESENT, RECORDED);
}
