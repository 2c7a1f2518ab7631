/*
 * Takes pairs of numbers through the four kernels of transform.cl, twice, with factors from a
 * table. The kernels are correct, but Intel's CPU runtime 2026 miscompiles two of them.
 */
#include "example.h"

enum {
	PAIRS = 64,
	ROUNDS = 2,
	KERNELS = 4
};

int main(void)
{
	static const char *const kernels[KERNELS] = {"one_stage", "two_stages", "scale",
						     "mirrored"};
	struct example example = open_example(read_source("transform.cl"), "");
	double values[2 * PAIRS], factors[PAIRS], total = 0;

	for (int i = 0; i < 2 * PAIRS; i++)
		values[i] = next_random();
	for (int i = 0; i < PAIRS; i++)
		factors[i] = next_random();

	cl_mem pairs = make_buffer(&example, sizeof values, values);
	cl_mem table = make_buffer(&example, sizeof factors, factors);

	example.group = PAIRS;
	for (int i = 0; i < ROUNDS * KERNELS; i++)
		launch(&example, kernels[i % KERNELS], PAIRS,
		       (struct kernel_arg[]){{sizeof pairs, &pairs}, {sizeof table, &table}, {0}});
	read_buffer(&example, pairs, sizeof values, values);
	for (int i = 0; i < 2 * PAIRS; i++)
		total += values[i];
	printf("The values add up to %.6f\n", total);

	clReleaseMemObject(pairs);
	clReleaseMemObject(table);
	close_example(&example);
	return 0;
}
