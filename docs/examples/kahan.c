/*
 * Sums the first terms of the harmonic series in blocks, with Kahan's compensation. In exact
 * arithmetic the compensation is zero, so a compiler that may reorder sums removes it.
 */
#include "example.h"

enum {
	BLOCKS = 64,
	BLOCK_LENGTH = 4096
};

static const char *source = "kernel void make_terms(global float *terms)\n"
			    "{\n"
			    "	size_t i = get_global_id(0);\n"
			    "	terms[i] = 1.0f / (float)(i + 1);\n"
			    "}\n"
			    "kernel void kahan_sum(global const float *terms, int length,\n"
			    "		      global float *sums)\n"
			    "{\n"
			    "	size_t block = get_global_id(0);\n"
			    "	float sum = 0, lost = 0;\n"
			    "	for (int i = 0; i < length; i++) {\n"
			    "		float term = terms[block * length + i] - lost;\n"
			    "		float next = sum + term;\n"
			    "		lost = (next - sum) - term;\n"
			    "		sum = next;\n"
			    "	}\n"
			    "	sums[block] = sum;\n"
			    "}\n";

int main(void)
{
	const cl_int length = BLOCK_LENGTH;
	const size_t count = (size_t)BLOCKS * BLOCK_LENGTH;
	struct example example = open_example(source, "");
	cl_mem terms = make_buffer(&example, count * sizeof(float), NULL);
	cl_mem sums = make_buffer(&example, BLOCKS * sizeof(float), NULL);

	launch(&example, "make_terms", count, (struct kernel_arg[]){{sizeof terms, &terms}, {0}});
	launch(&example, "kahan_sum", BLOCKS,
	       (struct kernel_arg[]){{sizeof terms, &terms},
				     {sizeof length, &length},
				     {sizeof sums, &sums},
				     {0}});

	float results[BLOCKS];
	double total = 0;
	read_buffer(&example, sums, sizeof results, results);
	for (int i = 0; i < BLOCKS; i++)
		total += results[i];
	printf("The first %zu terms add up to %.7f\n", count, total);

	clReleaseMemObject(terms);
	clReleaseMemObject(sums);
	close_example(&example);
	return 0;
}
