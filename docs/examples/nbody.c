/*
 * A cluster of stars that collapses under its own gravity. The motion is chaotic: a difference in
 * the last bit of one force grows until the stars are somewhere else altogether.
 *
 * Usage: nbody [STEPS]
 */
#include "example.h"

enum {
	STARS = 128
};

static const char *source =
	"#ifndef SOFTENING\n"
	"#define SOFTENING 1e-3f\n"
	"#endif\n"
	"kernel void kick(global const float4 *position, global float4 *velocity, float dt)\n"
	"{\n"
	"	size_t i = get_global_id(0);\n"
	"	float3 pull = 0;\n"
	"	for (size_t j = 0; j < get_global_size(0); j++) {\n"
	"		float3 d = position[j].xyz - position[i].xyz;\n"
	"		float squared = dot(d, d) + SOFTENING;\n"
	"		pull += d * position[j].w / (squared * sqrt(squared));\n"
	"	}\n"
	"	velocity[i].xyz += dt * pull;\n"
	"}\n"
	"kernel void move(global float4 *position, global const float4 *velocity, float dt)\n"
	"{\n"
	"	size_t i = get_global_id(0);\n"
	"	position[i].xyz += dt * velocity[i].xyz;\n"
	"}\n";

int main(int argc, char **argv)
{
	const cl_float dt = 0.02f;
	long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 200;
	struct example example = open_example(source, "");
	cl_float4 stars[STARS], at_rest[STARS] = {0};

	for (int i = 0; i < STARS; i++) {
		for (int axis = 0; axis < 3; axis++)
			stars[i].s[axis] = 2 * next_random() - 1;
		stars[i].s[3] = 1.0f / STARS;
	}

	cl_mem position = make_buffer(&example, sizeof stars, stars);
	cl_mem velocity = make_buffer(&example, sizeof at_rest, at_rest);
	struct kernel_arg arguments[] = {
		{sizeof position, &position}, {sizeof velocity, &velocity}, {sizeof dt, &dt}, {0}};
	for (long step = 0; step < steps; step++) {
		launch(&example, "kick", STARS, arguments);
		launch(&example, "move", STARS, arguments);
	}
	read_buffer(&example, position, sizeof stars, stars);
	printf("After %ld steps the first star is at %.4f, %.4f, %.4f\n", steps, stars[0].s[0],
	       stars[0].s[1], stars[0].s[2]);

	clReleaseMemObject(position);
	clReleaseMemObject(velocity);
	close_example(&example);
	return 0;
}
