/* The digest kernel, its self-test and its launches. */
#include "lib/driver/digester.h"

#include <stdlib.h>

#include "lib/store/digest_xxh3.h"

#define MAX_CHUNKS_PER_LAUNCH 16384
#define MAX_GROUP_SIZE 256
#define SELF_TEST_CHUNKS 2

/*
 * XXH3-128 of 64 KiB, with one work-group for each chunk. XXH3 sums each KiB into eight 64-bit
 * lanes, and scrambles the lanes only between one KiB and the next. So the 64 sums can be computed
 * in parallel, with two lanes to a work-item, and combined afterwards.
 */
static const char source[] =
	"typedef struct {\n"
	"	ulong stripe[24], last_stripe[8], merge[2][8], lanes[8], seeds[2];\n"
	"} keys;\n"
	"kernel void cldiverge_digest(global const ulong2 *data, ulong first,\n"
	"			     global const keys *key, global uchar *digests)\n"
	"{\n"
	"	local ulong sums[64][8];\n"
	"	uint me = get_local_id(0), all = get_local_size(0);\n"
	"	data += first + (ulong)get_group_id(0) * 4096;\n"
	"	for (uint i = me; i < 256; i += all) {\n"
	"		uint block = i / 4, lane = i % 4 * 2;\n"
	"		ulong2 sum = 0;\n"
	"#pragma unroll\n"
	"		for (uint s = 0; s < 16; s++) {\n"
	"			ulong2 word = data[block * 64 + s * 4 + lane / 2];\n"
	"			global const ulong *k = s == 15 && block == 63 ?\n"
	"				key->last_stripe : key->stripe + s;\n"
	"			ulong2 mixed = word ^ (ulong2)(k[lane], k[lane + 1]);\n"
	"			sum += word.yx + (mixed & 0xffffffffUL) * (mixed >> 32);\n"
	"		}\n"
	"		sums[block][lane] = sum.x;\n"
	"		sums[block][lane + 1] = sum.y;\n"
	"	}\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	for (uint lane = me; lane < 8; lane += all) {\n"
	"		ulong a = key->lanes[lane], k = key->stripe[16 + lane];\n"
	"		for (uint block = 0; block < 63; block++) {\n"
	"			a += sums[block][lane];\n"
	"			a = (a ^ a >> 47 ^ k) * 0x9e3779b1UL;\n"
	"		}\n"
	"		sums[63][lane] += a;\n"
	"	}\n"
	"	barrier(CLK_LOCAL_MEM_FENCE);\n"
	"	for (uint part = me; part < 2; part += all) {\n"
	"		ulong h = key->seeds[part];\n"
	"		for (uint lane = 0; lane < 8; lane += 2) {\n"
	"			ulong a = sums[63][lane] ^ key->merge[part][lane];\n"
	"			ulong b = sums[63][lane + 1] ^ key->merge[part][lane + 1];\n"
	"			h += a * b ^ mul_hi(a, b);\n"
	"		}\n"
	"		h = (h ^ h >> 37) * 0x165667919e3779f9UL;\n"
	"		h ^= h >> 32;\n"
	"		for (uint i = 0; i < 8; i++)\n"
	"			digests[get_group_id(0) * 16 + part * 8 + i] = h >> (56 - 8 * i);\n"
	"	}\n"
	"}\n";

/* The kernel's `keys`. In `merge` and `seeds`, index 0 is for the high half of the digest. */
struct keys {
	uint64_t stripe[24], last_stripe[8], merge[2][8], lanes[8], seeds[2];
};

static struct keys make_keys(void)
{
	const uint8_t *last = XXH3_kSecret + sizeof XXH3_kSecret - XXH_STRIPE_LEN;
	struct keys keys = {
		.lanes = XXH3_INIT_ACC,
		.seeds = {~(CHUNK_SIZE * XXH_PRIME64_2), CHUNK_SIZE * XXH_PRIME64_1},
	};

	memcpy(keys.stripe, XXH3_kSecret, sizeof keys.stripe);
	memcpy(keys.last_stripe, last - XXH_SECRET_LASTACC_START, sizeof keys.last_stripe);
	memcpy(keys.merge[0], last - XXH_SECRET_MERGEACCS_START, sizeof keys.merge[0]);
	memcpy(keys.merge[1], XXH3_kSecret + XXH_SECRET_MERGEACCS_START, sizeof keys.merge[1]);
	return keys;
}

static cl_kernel build_kernel(const cl_icd_dispatch *cl, cl_context context, cl_device_id device)
{
	const char *text = source;
	cl_program program = cl->clCreateProgramWithSource(context, 1, &text, NULL, NULL);
	cl_kernel kernel = NULL;

	if (!program)
		return NULL;
	if (cl->clBuildProgram(program, 1, &device, "-w", NULL, NULL) == CL_SUCCESS)
		kernel = cl->clCreateKernel(program, "cldiverge_digest", NULL);
	cl->clReleaseProgram(program);
	return kernel;
}

static bool create_objects(struct digester *digester, cl_context context, cl_device_id device)
{
	const cl_icd_dispatch *cl = digester->cl;
	struct keys keys = make_keys();

	digester->kernel = build_kernel(cl, context, device);
	digester->keys = cl->clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
					    sizeof keys, &keys, NULL);
	digester->results =
		cl->clCreateBuffer(context, CL_MEM_WRITE_ONLY,
				   MAX_CHUNKS_PER_LAUNCH * sizeof(struct digest), NULL, NULL);
	if (!digester->kernel || !digester->keys || !digester->results ||
	    cl->clSetKernelArg(digester->kernel, 2, sizeof(cl_mem), &digester->keys) ||
	    cl->clSetKernelArg(digester->kernel, 3, sizeof(cl_mem), &digester->results) ||
	    cl->clGetKernelWorkGroupInfo(digester->kernel, device, CL_KERNEL_WORK_GROUP_SIZE,
					 sizeof(size_t), &digester->group_size, NULL))
		return false;
	digester->group_size = MIN(digester->group_size, MAX_GROUP_SIZE);
	return true;
}

/* The device's compiler may be the very thing that is wrong, so compare with the host's digests. */
static bool passes_self_test(const struct digester *digester, cl_context context,
			     cl_command_queue queue)
{
	size_t size = DIGESTER_ALIGNMENT + SELF_TEST_CHUNKS * CHUNK_SIZE;
	struct digest digests[SELF_TEST_CHUNKS];
	uint64_t *words = malloc(size);

	if (!words)
		return false;
	for (size_t i = 0; i < size / sizeof *words; i++)
		words[i] = checksum_add(0, &i, sizeof i);

	/* Applications keep results in write-only buffers, and reading those may not work here. */
	cl_mem buffer = digester->cl->clCreateBuffer(
		context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, size, words, NULL);
	struct digester_request request = {
		.queue = queue,
		.buffer = buffer,
		.offset = DIGESTER_ALIGNMENT,
		.chunk_count = SELF_TEST_CHUNKS,
		.digests = digests,
		.blocking = CL_TRUE,
	};
	bool passes = buffer && digester_run(digester, request) == CL_SUCCESS;
	for (size_t i = 0; passes && i < SELF_TEST_CHUNKS; i++)
		passes = digest_equal(
			digests[i],
			digest_of((char *)words + request.offset + i * CHUNK_SIZE, CHUNK_SIZE));
	if (buffer)
		digester->cl->clReleaseMemObject(buffer);
	free(words);
	return passes;
}

bool digester_open(struct digester *digester, const cl_icd_dispatch *cl, cl_context context,
		   cl_device_id device, cl_command_queue queue)
{
	*digester = (struct digester){.cl = cl};
	if (create_objects(digester, context, device) && passes_self_test(digester, context, queue))
		return true;
	digester_close(digester);
	return false;
}

void digester_close(struct digester *digester)
{
	if (digester->kernel)
		digester->cl->clReleaseKernel(digester->kernel);
	if (digester->keys)
		digester->cl->clReleaseMemObject(digester->keys);
	if (digester->results)
		digester->cl->clReleaseMemObject(digester->results);
	*digester = (struct digester){0};
}

static cl_int run_part(const struct digester *digester, const struct digester_request *part)
{
	const cl_icd_dispatch *cl = digester->cl;
	cl_ulong first = part->offset / DIGESTER_ALIGNMENT;
	size_t items = part->chunk_count * digester->group_size;
	cl_event ran = NULL;
	cl_int status = cl->clSetKernelArg(digester->kernel, 0, sizeof(cl_mem), &part->buffer);

	if (status == CL_SUCCESS)
		status = cl->clSetKernelArg(digester->kernel, 1, sizeof first, &first);
	if (status == CL_SUCCESS)
		status = cl->clEnqueueNDRangeKernel(part->queue, digester->kernel, 1, NULL, &items,
						    &digester->group_size, part->wait_count,
						    part->waits, part->blocking ? &ran : NULL);
	if (status == CL_SUCCESS)
		status = cl->clEnqueueReadBuffer(part->queue, digester->results, part->blocking, 0,
						 part->chunk_count * sizeof(struct digest),
						 part->digests, ran != NULL, ran ? &ran : NULL,
						 part->event);
	if (ran)
		cl->clReleaseEvent(ran);
	return status;
}

cl_int digester_run(const struct digester *digester, struct digester_request request)
{
	for (; request.chunk_count > MAX_CHUNKS_PER_LAUNCH;
	     request.chunk_count -= MAX_CHUNKS_PER_LAUNCH) {
		struct digester_request part = request;

		part.chunk_count = MAX_CHUNKS_PER_LAUNCH;
		part.event = NULL;

		cl_int status = run_part(digester, &part);
		if (status != CL_SUCCESS)
			return status;
		request.offset += MAX_CHUNKS_PER_LAUNCH * CHUNK_SIZE;
		request.digests += MAX_CHUNKS_PER_LAUNCH;
	}
	return run_part(digester, &request);
}
