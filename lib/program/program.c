/* Collects a kernel's builds breadth first. Each is added once, so a cycle ends the search. */
#include "lib/program/program.h"

static int add_build(struct program *program, struct reader *reader, uint64_t id, struct error *err)
{
	for (size_t i = 0; i < program->count; i++)
		if (program->builds[i]->id == id)
			return 0;
	if (program->count == MAX_PROGRAM_BUILDS)
		return 0;

	const struct build *build = reader_build(reader, id, err);
	if (!build)
		return -1;
	program->builds[program->count++] = build;
	return 0;
}

int program_of_kernel(struct program *program, struct reader *reader, const struct kernel *kernel,
		      struct error *err)
{
	program->count = 0;
	if (add_build(program, reader, kernel->build, err) < 0)
		return -1;
	for (size_t i = 0; i < program->count; i++) {
		const struct build *build = program->builds[i];

		if (build->origin && add_build(program, reader, build->origin, err) < 0)
			return -1;
		for (size_t j = 0; j < build->input_count; j++)
			if (build->inputs[j].role == INPUT_OBJECT &&
			    add_build(program, reader, build->inputs[j].reference, err) < 0)
				return -1;
	}
	return 0;
}
