#include "analysis/explain/observe/rounding/fp_probe.h"

#include "analysis/explain/observe/observe.h"

/* The operands come from memory, so that nothing is worked out at compile time. */
static const char behaviour_source[] =
	"kernel void " PROBE_KERNEL "(global float *x)\n"
	"{\n"
	"	float sum = x[0] * x[1] + x[2], small = x[3] * x[4];\n"
	"	x[0] = sum;\n"
	"	x[1] = small;\n"
	"	for (int i = 5; i < 1024; i++)\n"
	"		x[i] = x[4] / x[i];\n"
	"}\n";

struct fp_behaviour probe_fp_behaviour(const struct launch_analysis *analysis,
				       const struct setup *setup, const struct variation *variation)
{
	SCOPED_ARENA(arena);
	float x[1024] = {1 + 0x1p-13f, 1 - 0x1p-13f, -1, 0x1p-126f, 0.5f};
	const size_t first_divisor = 5;

	for (size_t i = first_divisor; i < COUNT_OF(x); i++)
		x[i] = (float)i;

	struct execution result =
		runner_probe(analysis->runner, analysis->launch, setup, variation,
			     &(struct probe){behaviour_source, .data = {x, sizeof x}}, &arena);
	if (!result.outputs)
		return (struct fp_behaviour){0};
	memcpy(x, result.outputs->data, sizeof x);

	struct fp_behaviour behaviour = {true, x[0] != 0, x[1] == 0, true};
	for (size_t i = first_divisor; i < COUNT_OF(x); i++)
		behaviour.divides_exactly &= x[i] == 0.5f / (float)i;
	return behaviour;
}

void observe_flushing(const struct launch_analysis *analysis, struct flushing_fact *fact)
{
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		struct fp_behaviour behaviour =
			probe_fp_behaviour(analysis, &analysis->sides[side].setup, NULL);

		fact->is_probed[side] = behaviour.is_known;
		fact->flushes[side] = behaviour.flushes;
	}
	if (fact->is_probed[REFERENCE] && fact->is_probed[OTHER])
		fact->fact.answer = yes_or_no(fact->flushes[REFERENCE] != fact->flushes[OTHER]);
}
