/* Programs that reach the runtime as something other than source. The operand is a file. */
#include "tests/programs/support/support.h"

static const unsigned char *code;
static size_t code_size;

static void fetch(cl_program program)
{
	code = binary_of(program, &code_size);
	CHECK(clReleaseProgram(program));
}

static cl_program from_binary(void)
{
	return CREATE(clCreateProgramWithBinary, cl.context, 1, &cl.device, &code_size, &code,
		      NULL);
}

static void read_code(void)
{
	code = read_file(operands[0], &code_size);
}

static void reloaded(void)
{
	fetch(build(new_program(advance_source), NULL));
	run_advance(build(from_binary(), NULL));
}

static void reloaded_object(void)
{
	cl_program object = new_program(advance_source);

	CHECK(clCompileProgram(object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
	fetch(object);
	object = from_binary();
	run_advance(CREATE(clLinkProgram, cl.context, 0, NULL, NULL, 1, &object, NULL, NULL));
}

static void save(void)
{
	fetch(build(new_program(advance_source), NULL));
	write_file(operands[0], code, code_size);
}

static void load(void)
{
	read_code();
	run_advance(build(from_binary(), NULL));
}

static void require_spirv(void)
{
	char versions[1024] = "";

	if (platform_version() >= 210)
		CHECK(clGetDeviceInfo(cl.device, CL_DEVICE_IL_VERSION, sizeof versions, versions,
				      NULL));
	require(strstr(versions, "SPIR-V"), "SPIR-V");
	read_code();
}

static void spirv(void)
{
	require_spirv();
	run_advance(build(CREATE(clCreateProgramWithIL, cl.context, code, code_size), NULL));
}

static void spirv_extension(void)
{
	require(has_extension("cl_khr_il_program"), "cl_khr_il_program");
	require_spirv();

	clCreateProgramWithILKHR_fn create = extension_function("clCreateProgramWithILKHR");
	run_advance(build(CREATE(create, cl.context, code, code_size), NULL));
}

/* Constant 1 is set twice, and the last value counts. */
static void specialised(void)
{
	require_spirv();

	cl_program program = CREATE(clCreateProgramWithIL, cl.context, code, code_size);
	for (cl_uint factor = 8; factor <= 9; factor++)
		CHECK(clSetProgramSpecializationConstant(program, 1, sizeof factor, &factor));
	run_advance(build(program, NULL));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"reloaded", reloaded},
		{"reloaded-object", reloaded_object},
		{"save", save},
		{"load", load},
		{"spirv", spirv},
		{"spirv-extension", spirv_extension},
		{"specialised", specialised},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
