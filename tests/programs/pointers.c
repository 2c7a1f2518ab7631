/* Memory that kernels reach by its address. The operand says which kind: see `kinds`. */
#include "tests/programs/support/support.h"

struct kind {
	const char *name;
	/* Skips if the device has no such memory. */
	void *(*allocate)(size_t size);
	void (*release)(void *memory);
	void (*copy)(void *to, const void *from, size_t size);
	void (*fill)(void *to, cl_uint word, size_t size);
	void (*set_argument)(cl_kernel kernel, cl_uint index, const void *pointer);
	/* The clSetKernelExecInfo that lists what is reached indirectly. */
	cl_kernel_exec_info list;
};

static void *coarse_allocate(size_t size)
{
	require(svm_capabilities(), "SVM");
	return clSVMAlloc(cl.context, CL_MEM_READ_WRITE, size, 0);
}

static void *fine_allocate(size_t size)
{
	require(svm_capabilities() & CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained SVM");
	return clSVMAlloc(cl.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
}

static void *system_allocate(size_t size)
{
	require(svm_capabilities() & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "system SVM");
	return aligned_alloc(128, size);
}

static void svm_release(void *memory)
{
	clSVMFree(cl.context, memory);
}

static void svm_copy(void *to, const void *from, size_t size)
{
	CHECK(clEnqueueSVMMemcpy(cl.queue, CL_TRUE, to, from, size, 0, NULL, NULL));
}

/* No OpenCL call tells of this change. */
static void host_copy(void *to, const void *from, size_t size)
{
	CHECK(clFinish(cl.queue));
	memcpy(to, from, size);
}

static void svm_fill(void *to, cl_uint word, size_t size)
{
	CHECK(clEnqueueSVMMemFill(cl.queue, to, &word, sizeof word, size, 0, NULL, NULL));
}

static void svm_set_argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
	CHECK(clSetKernelArgSVMPointer(kernel, index, pointer));
}

#define USM(name) ((name##_fn)usm_function(#name))

static void *usm_function(const char *name)
{
	require(has_extension("cl_intel_unified_shared_memory"), "cl_intel_unified_shared_memory");
	return extension_function(name);
}

static void *usm_host_allocate(size_t size)
{
	return CREATE(USM(clHostMemAllocINTEL), cl.context, NULL, size, 0);
}

static void *usm_device_allocate(size_t size)
{
	return CREATE(USM(clDeviceMemAllocINTEL), cl.context, cl.device, NULL, size, 0);
}

static void *usm_shared_allocate(size_t size)
{
	return CREATE(USM(clSharedMemAllocINTEL), cl.context, cl.device, NULL, size, 0);
}

static void usm_release(void *memory)
{
	CHECK(USM(clMemBlockingFreeINTEL)(cl.context, memory));
}

static void usm_copy(void *to, const void *from, size_t size)
{
	CHECK(USM(clEnqueueMemcpyINTEL)(cl.queue, CL_TRUE, to, from, size, 0, NULL, NULL));
}

static void usm_fill(void *to, cl_uint word, size_t size)
{
	CHECK(USM(clEnqueueMemFillINTEL)(cl.queue, to, &word, sizeof word, size, 0, NULL, NULL));
}

static void usm_set_argument(cl_kernel kernel, cl_uint index, const void *pointer)
{
	CHECK(USM(clSetKernelArgMemPointerINTEL)(kernel, index, pointer));
}

#define SVM_CALLS svm_fill, svm_set_argument, CL_KERNEL_EXEC_INFO_SVM_PTRS
#define USM_CALLS usm_fill, usm_set_argument, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL

static const struct kind kinds[] = {
	{"coarse", coarse_allocate, svm_release, svm_copy, SVM_CALLS},
	{"fine", fine_allocate, svm_release, host_copy, SVM_CALLS},
	{"system", system_allocate, free, host_copy, SVM_CALLS},
	{"usm-host", usm_host_allocate, usm_release, host_copy, USM_CALLS},
	{"usm-device", usm_device_allocate, usm_release, usm_copy, USM_CALLS},
	{"usm-shared", usm_shared_allocate, usm_release, host_copy, USM_CALLS},
};

static const struct kind *kind(void)
{
	for (size_t i = 0; operands[0] && i < COUNT_OF(kinds); i++)
		if (strcmp(kinds[i].name, operands[0]) == 0)
			return &kinds[i];
	die("no such kind of memory");
}

static void store_counting(cl_uint *memory, size_t count, cl_uint first)
{
	cl_uint values[ITEMS];

	count_from(values, count, first);
	kind()->copy(memory, values, count * sizeof *values);
}

static cl_uint *new_words(cl_uint first)
{
	cl_uint *memory = kind()->allocate(BYTES);

	store_counting(memory, ITEMS, first);
	return memory;
}

static void print_words(const cl_uint *memory)
{
	cl_uint values[ITEMS];

	kind()->copy(values, memory, BYTES);
	print_bytes("words", values, BYTES);
}

/* The whole allocation, then from word 3 on, after the host has changed it in two ways. */
static void interior(void)
{
	cl_uint *words = new_words(0);
	cl_kernel kernel = advance_kernel(NULL);

	kind()->set_argument(kernel, 0, words);
	launch(kernel, ITEMS);
	store_counting(words + 10, 16, 1000);
	kind()->fill(words + 32, 7, 64);
	kind()->set_argument(kernel, 0, words + 3);
	launch(kernel, ITEMS - 3);
	print_words(words);
	kind()->release(words);
}

/* Two pointers into one allocation, the lower reached by a negative index, and a NULL. */
static void aliased(void)
{
	static const char source[] =
		TUNABLE(kernel void reach(global uint * a, global uint * b, global uint * none) {
			a[-4] = (b - a) * FACTOR + (none == 0);
		});
	cl_uint *words = new_words(0);
	cl_kernel kernel = new_kernel(source, "reach", NULL);

	kind()->set_argument(kernel, 0, words + 9);
	kind()->set_argument(kernel, 1, words + 100);
	/* NVIDIA's driver takes a NULL pointer for an argument that was never set. */
	if (is_nvidia())
		SET_ARG(kernel, 2, (cl_mem)NULL);
	else
		kind()->set_argument(kernel, 2, NULL);
	launch(kernel, 1);
	print_words(words);
}

static void reallocated(void)
{
	for (cl_uint round = 0; round < 4; round++) {
		cl_uint *words = new_words(round);
		cl_kernel kernel = advance_kernel(NULL);

		kind()->set_argument(kernel, 0, words);
		launch(kernel, ITEMS);
		print_words(words);
		CHECK(clReleaseKernel(kernel));
		kind()->release(words);
	}
}

enum announcement {
	UNANNOUNCED,
	LISTED,
	FLAGGED
};

static void announce(cl_kernel kernel, enum announcement how, void *pointers, size_t count)
{
	cl_bool yes = CL_TRUE;

	if (how == LISTED)
		CHECK(clSetKernelExecInfo(kernel, kind()->list, count * sizeof(void *), pointers));
	if (how == FLAGGED)
		for (cl_uint flag = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
		     flag <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL; flag++)
			CHECK(clSetKernelExecInfo(kernel, flag, sizeof yes, &yes));
}

/* Three nodes and their words, each in an allocation of its own; only the head is an argument. */
static void walk_list(enum announcement announcement)
{
	static const char source[] =
		"struct node { global struct node *next; global uint *words; };\n" TUNABLE(
			kernel void walk(global void *head) {
				for (global struct node *node = head; node; node = node->next)
					node->words[get_global_id(0)] *= FACTOR;
			});
	void *all[6], *next = NULL;

	for (cl_uint i = 0; i < 3; i++) {
		cl_uint *words = all[i] = new_words(100 * i);
		void *node[] = {next, words + i};

		next = all[3 + i] = kind()->allocate(128);
		kind()->copy(next, node, sizeof node);
	}

	cl_kernel kernel = new_kernel(source, "walk", NULL);
	kind()->set_argument(kernel, 0, next);
	announce(kernel, announcement, all, COUNT_OF(all));
	launch(kernel, ITEMS / 2);
	launch(kernel, ITEMS / 2);
	for (size_t i = 0; i < 3; i++)
		print_words(all[i]);
}

/* The specification asks for an announcement, but where memory is the host's nobody notices. */
static void list_unannounced(void)
{
	require(DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU,
		"the host's memory");
	walk_list(UNANNOUNCED);
}

static void list_listed(void)
{
	walk_list(LISTED);
}

static void list_flagged(void)
{
	walk_list(FLAGGED);
}

/* The pointer travels inside an argument that is passed by value, as in SYCL. */
static void inside_value(void)
{
	static const char source[] = "struct span { ulong address, count; };\n" TUNABLE(
		kernel void scale(struct span span) {
			((global uint *)span.address)[get_global_id(0) % span.count] *= FACTOR;
		});
	cl_uint *words = new_words(0);
	cl_ulong span[] = {(uintptr_t)(words + 8), ITEMS};
	cl_kernel kernel = new_kernel(source, "scale", NULL);

	CHECK(clSetKernelArg(kernel, 0, sizeof span, span));
	announce(kernel, kind()->list == CL_KERNEL_EXEC_INFO_SVM_PTRS ? LISTED : FLAGGED, &words,
		 1);
	launch(kernel, ITEMS / 2);
	print_words(words);
}

/* The pointer lies in a plain buffer, which is unchanged from one launch to the next. */
static void inside_buffer(void)
{
	static const char source[] =
		TUNABLE(kernel void follow(global ulong * link, global uint * other) {
			((global uint *)*link)[get_global_id(0)] *= FACTOR + *other;
		});
	cl_uint *words = new_words(0);
	cl_kernel kernel = new_kernel(source, "follow", NULL);

	require(DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU,
		"the host's memory");
	SET_ARG(kernel, 0,
		CREATE(clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, sizeof words, &words));
	kind()->set_argument(kernel, 1, new_words(0));
	launch(kernel, ITEMS);
	launch(kernel, ITEMS);
	print_words(words);
}

/* SVM only: written through a map, seen through a buffer too, and freed by the queue. */
static void mapped(void)
{
	cl_uint *words = kind()->allocate(BYTES);
	cl_mem buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, BYTES, words);
	cl_kernel kernel = advance_kernel(NULL);

	CHECK(clEnqueueSVMMap(cl.queue, CL_TRUE, CL_MAP_WRITE, words, BYTES, 0, NULL, NULL));
	count_from(words, ITEMS, 0);
	CHECK(clEnqueueSVMUnmap(cl.queue, words, 0, NULL, NULL));
	kind()->set_argument(kernel, 0, words);
	launch(kernel, ITEMS);
	launch(advance_kernel(buffer), ITEMS);
	print_buffer("buffer", buffer);
	CHECK(clReleaseMemObject(buffer));
	kind()->set_argument(kernel, 0, words);
	launch(kernel, ITEMS);
	CHECK(clEnqueueSVMFree(cl.queue, 1, (void *[]){words}, NULL, NULL, 0, NULL, NULL));
	CHECK(clFinish(cl.queue));
}

/* The memory is freed as soon as the launch, held back by a user event, is known to be over. */
static void gated(void)
{
	cl_uint *words = new_words(0);
	cl_kernel kernel = advance_kernel(NULL);
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	kind()->set_argument(kernel, 0, words);
	cl_event done = launch_after(cl.queue, kernel, ITEMS, gate);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	wait_for(done);
	store_counting(words, ITEMS, 5000);
	kind()->release(words);
	print_event("launch", done);
}

/* A held-back launch follows one pointer. The other allocations are none of its business. */
static void gated_among_others(void)
{
	static const char source[] = TUNABLE(kernel void follow(global ulong * link) {
		((global uint *)*link)[get_global_id(0)] *= FACTOR;
	});
	cl_uint *freed = kind()->allocate(MIB(8)), *unrelated = new_words(0), *words = new_words(0);
	cl_ulong *link = kind()->allocate(sizeof *link), address = (uintptr_t)words;
	cl_kernel kernel = new_kernel(source, "follow", NULL);
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	kind()->copy(link, &address, sizeof address);
	kind()->set_argument(kernel, 0, link);
	cl_event done = launch_after(cl.queue, kernel, ITEMS, gate);
	kind()->release(freed);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	wait_for(done);
	print_words(words);
	print_words(unrelated);
}

/* On a CPU, a kernel can follow a pointer to memory that OpenCL has never heard of. */
static void foreign(void)
{
	static const char source[] =
		"struct link { global uint *words; };\n" TUNABLE(kernel void follow(
			global struct link * link) { link->words[get_global_id(0)] *= FACTOR; });
	require(DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU,
		"the host's memory");

	cl_uint *words = malloc(BYTES), **link = kind()->allocate(sizeof words);
	cl_kernel kernel = new_kernel(source, "follow", NULL);

	count_from(words, ITEMS, 0);
	kind()->copy(link, &words, sizeof words);
	kind()->set_argument(kernel, 0, link);
	launch(kernel, ITEMS);
	CHECK(clFinish(cl.queue));
	print_bytes("words", words, BYTES);
	free(words);
}

/* The other ways in which a host address can reach a kernel. */
static void foreign_elsewhere(void)
{
	static const char source[] =
		"typedef struct { ulong count; global uint *words; } span;\n" TUNABLE(
			kernel void by_value(span s) { s.words[get_global_id(0)] *= FACTOR; });
	static const char casting[] = TUNABLE(
		kernel void keep(ulong address, global ulong * kept) {
			*kept = address;
		} kernel void follow(global ulong * kept) {
			((global uint *)*kept)[get_global_id(0)] *= FACTOR;
		});
	cl_uint *words = kind()->allocate(BYTES);
	cl_ulong span[] = {ITEMS, (uintptr_t)words};
	cl_kernel by_value = new_kernel(source, "by_value", "-cl-std=CL3.0");
	cl_program program = build(new_program(casting), "-cl-std=CL3.0");
	cl_kernel keep = CREATE(clCreateKernel, program, "keep");
	cl_kernel follow = CREATE(clCreateKernel, program, "follow");
	cl_mem kept = CREATE(clCreateBuffer, cl.context, 0, sizeof words, NULL);

	count_from(words, ITEMS, 0);
	CHECK(clSetKernelArg(by_value, 0, sizeof span, span));
	launch(by_value, ITEMS);
	SET_ARG(follow, 0,
		CREATE(clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, sizeof words, &words));
	launch(follow, ITEMS);
	SET_ARG(keep, 0, span[1]);
	SET_ARG(keep, 1, kept);
	launch(keep, 1);
	SET_ARG(follow, 0, kept);
	launch(follow, ITEMS);
	launch(advance_kernel(new_buffer(0, ITEMS, 0)), ITEMS);
	print_words(words);
}

/* Host addresses that no kernel follows: in a member that only the host uses, and in old heap. */
static void idle_addresses(void)
{
	static const char unused[] = "struct item { global char *label; uint count; };\n" TUNABLE(
		kernel void count(global struct item * item) { item->count *= FACTOR; });
	static const char linking[] = "struct link { global uint *words; };\n" TUNABLE(
		kernel void follow(global struct link * link) { *link->words *= FACTOR; });
	struct {
		const char *label;
		cl_ulong count;
	} item = {unused, 7};
	cl_kernel count = new_kernel(unused, "count", NULL);
	cl_kernel follow = new_kernel(linking, "follow", NULL);
	const void **old = kind()->allocate(BYTES), *addresses[BYTES / sizeof *old];
	cl_uint *words = new_words(1);

	SET_ARG(count, 0,
		CREATE(clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, sizeof item, &item));
	launch(count, 1);
	for (size_t i = 0; i < COUNT_OF(addresses); i++)
		addresses[i] = unused;
	kind()->copy(old, addresses, BYTES);
	kind()->release(old);

	void *link = kind()->allocate(BYTES);
	kind()->copy(link, &words, sizeof words);
	kind()->set_argument(follow, 0, link);
	launch(follow, 1);
	print_words(words);
}

/* The operand is the source of a kernel `k`, which gets a buffer that holds a host address. */
static void given_an_address(void)
{
	static cl_uint words[ITEMS];
	cl_kernel kernel = new_kernel(operands[0], "k", NULL);
	char data[2 * sizeof(void *)] = {0};

	require(DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU,
		"the host's memory");
	memcpy(data + (operands[1] ? strtoul(operands[1], NULL, 10) : 0), &(void *){words},
	       sizeof(void *));
	SET_ARG(kernel, 0,
		CREATE(clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, sizeof data, data));
	launch(kernel, 1);
	CHECK(clFinish(cl.queue));
}

/*
 * One kernel stores the address of a plain buffer in another, a second ignores it, and a third
 * follows it. The second operand is build options.
 */
static void buffer_address(void)
{
	static const char source[] = TUNABLE(
		struct link {
			global uint *to;
			ulong count;
		};
		kernel void tie(global struct link * link, global uint * words) {
			link->to = FACTOR ? words : 0;
			link->count = FACTOR == 5;
		} kernel void ignore(global struct link * link, global uint * words) {
			link->count = FACTOR;
		} kernel void follow(global struct link * link, global uint * words) {
			link->to[0] = 7;
		});
	static const char *const names[] = {"tie", "ignore", "follow"};
	cl_program program = build(new_program(source), operands[1]);

	/* Moves the next buffers, even where the heap is the same in every run. */
	if (operands[1])
		new_buffer(0, ITEMS, 0);

	cl_mem link = CREATE(clCreateBuffer, cl.context, 0, 2 * sizeof(cl_ulong), NULL);
	cl_mem words = new_buffer(0, ITEMS, 0);
	cl_ulong seen[2];

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		cl_kernel kernel = CREATE(clCreateKernel, program, names[i]);

		SET_ARG(kernel, 0, link);
		SET_ARG(kernel, 1, words);
		launch(kernel, 1);
	}
	CHECK(clEnqueueReadBuffer(cl.queue, link, CL_TRUE, 0, sizeof seen, seen, 0, NULL, NULL));
	print_buffer("words", words);
}

/* Two buffers over SVM, of which one comes to point into the other. */
static void buffers_over_svm(void)
{
	static const char source[] = TUNABLE(
		kernel void tie(global ulong * link, global uint * words) {
			*link = (ulong)(words + FACTOR);
		} kernel void follow(global ulong * link, global uint * words) {
			((global uint *)*link)[get_global_id(0)] *= FACTOR;
		});
	void *allocations[] = {new_words(0), new_words(1000)};
	cl_program program = build(new_program(source), NULL);
	cl_mem buffers[2];

	for (size_t i = 0; i < 2; i++)
		buffers[i] = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, BYTES,
				    allocations[i]);
	for (size_t i = 0; i < 2; i++) {
		cl_kernel kernel = CREATE(clCreateKernel, program, i ? "follow" : "tie");

		SET_ARG(kernel, 0, buffers[0]);
		SET_ARG(kernel, 1, i ? sub_buffer(buffers[1], BYTES / 2, BYTES / 2) : buffers[1]);
		launch(kernel, i ? ITEMS / 2 : 1);
	}
	print_buffer("words", buffers[1]);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"interior", interior},
		{"aliased", aliased},
		{"reallocated", reallocated},
		{"list-unannounced", list_unannounced},
		{"list-listed", list_listed},
		{"list-flagged", list_flagged},
		{"inside-value", inside_value},
		{"inside-buffer", inside_buffer},
		{"mapped", mapped},
		{"gated", gated},
		{"foreign", foreign},
		{"foreign-elsewhere", foreign_elsewhere},
		{"given-an-address", given_an_address},
		{"buffer-address", buffer_address},
		{"idle-addresses", idle_addresses},
		{"buffers-over-svm", buffers_over_svm},
		{"gated-among-others", gated_among_others},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
