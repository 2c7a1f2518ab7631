#include "tests/support/sample.h"

#include "lib/driver/driver.h"

/* clang-format off */
#define TEXT(text) {text, sizeof(text) - 1}
#define RANGE(size) {0, size, 1, 1, size, size}
#define LIST(items, count, array) .items = (array), .count = COUNT_OF(array)
#define ARRAY(type, ...) ((struct type[]){__VA_ARGS__})
#define LAUNCH(number, kernel, size) {number, kernel, 1, {0}, {size, 1, 1}, {0}}
/* clang-format on */

/* Two chunks and a short third. */
#define WORDS (2 * CHUNK_SIZE / 4 + 8)
#define BYTES (4 * WORDS)
#define PIXELS ((size_t)16)

const struct run sample_run = {
	.tool_version = "0.1.0",
	.command_line = "./sample",
	.directory = "/home/user",
	.host = "workstation",
	.pid = 100,
	.rank = -1,
	.started = 1700000000,
	.ways = WAY_SYMBOLS,
	.launches_made = SAMPLE_LAUNCHES,
	LIST(variables, variable_count,
	     ARRAY(variable, {"OCL_ICD_VENDORS", "/etc/OpenCL/vendors"})),
};

static const struct device device = {
	.id = 1,
	.name = "Sample device",
	.vendor = "Nobody",
	.version = "OpenCL 1.2",
	.driver_version = "1.0",
	.c_version = "OpenCL C 1.2",
	.platform = "Sample platform",
	.platform_version = "OpenCL 1.2",
	.extensions = "cl_khr_fp64",
	.features = "",
	.type = CL_DEVICE_TYPE_CPU,
	.address_bits = 64,
	.little_endian = 1,
	.images = 1,
	.compute_units = 2,
	.max_work_group = 256,
	.local_memory = KIB(32),
	.global_memory = GIB(4),
	.max_allocation = GIB(1),
	.base_alignment = 128,
};

static const struct queue queue = {.id = 1, .context = 1, .device = 1};

static const struct build builds[] = {
	{.id = 1,
	 .program = 1,
	 .device = 1,
	 .step = STEP_COMPILE,
	 .code = TEXT("#include \"word.h\"\n#include \"step.h\"\n"
		      "kernel void add(global word *data, word amount)\n"
		      "{ data[get_global_id(0)] += amount * STEP; }\n"
		      "kernel void first_channel(read_only image2d_t image, sampler_t sampler,\n"
		      "                          global word *out, local word *unused)\n"
		      "{ int i = get_global_id(0);\n"
		      "  out[i] = read_imageui(image, sampler, (int2)(i % 4, i / 4)).x; }\n"),
	 .requested = "-I /home/user/include",
	 .log = "",
	 .directory = "/home/user",
	 LIST(inputs, input_count,
	      ARRAY(build_input,
		    {INPUT_FILE, "/home/user/include/word.h", 0, TEXT("typedef uint word;\n")},
		    {INPUT_HEADER, "step.h", 0, TEXT("#define STEP 1\n")}))},
	{.id = 2,
	 .program = 2,
	 .device = 1,
	 .step = STEP_LINK,
	 .form = FORM_LINKED,
	 .directory = "/home/user",
	 LIST(inputs, input_count, ARRAY(build_input, {.role = INPUT_OBJECT, .reference = 1}))},
};

static const struct binary binary = {.id = 1, .build = 2, .digest = {{1, 2, 3}}};

#define GLOBAL CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE, 0
#define PRIVATE CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE, 0

static const struct kernel kernels[] = {
	{1, 2, "add",
	 LIST(parameters, parameter_count,
	      ARRAY(parameter, {"data", "word*", GLOBAL}, {"amount", "word", PRIVATE}))},
	{2, 2, "first_channel",
	 LIST(parameters, parameter_count,
	      ARRAY(parameter,
		    {"image", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL,
		     CL_KERNEL_ARG_ACCESS_READ_ONLY, 0},
		    {"sampler", "sampler_t", PRIVATE}, {"out", "word*", GLOBAL},
		    {"unused", "word*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ACCESS_NONE,
		     0}))},
};

static const struct memory memories[] = {
	{.id = 1, .context = 1, .flags = CL_MEM_READ_WRITE, .size = BYTES},
	{.id = 2, .context = 1, .flags = CL_MEM_READ_WRITE, .size = 4 * PIXELS, .root = 1},
	{.id = 3,
	 .context = 1,
	 .kind = MEMORY_IMAGE,
	 .flags = CL_MEM_READ_ONLY,
	 .size = 4 * PIXELS,
	 .image = {CL_MEM_OBJECT_IMAGE2D, CL_RGBA, CL_UNSIGNED_INT8, 4, 4, 4, 1, 16}},
};

static const uint32_t amount = 5;
static const struct sampler sampler = {CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};

static struct argument add_arguments[] = {
	{.kind = ARG_BUFFER, .size = BYTES, .memory = 1},
	{.kind = ARG_VALUE, .size = sizeof amount, .value = {&amount, sizeof amount}},
};
static struct argument image_arguments[] = {
	{.kind = ARG_IMAGE, .size = 4 * PIXELS, .memory = 3},
	{.kind = ARG_SAMPLER, .size = sizeof(cl_sampler), .value = {&sampler, sizeof sampler}},
	{.kind = ARG_BUFFER, .size = 4 * PIXELS, .memory = 2, .access = 1},
	{.kind = ARG_EMPTY, .size = 64},
};

static struct access written[] = {{.memory = 1, .mode = ACCESS_WRITE, .region = RANGE(BYTES)}};
static struct access added[2][1] = {
	{{.memory = 1, .mode = ACCESS_BOTH, .region = RANGE(BYTES)}},
	{{.memory = 1, .mode = ACCESS_BOTH, .region = RANGE(BYTES)}},
};
static struct access sampled[] = {
	{.memory = 3, .mode = ACCESS_BOTH, .region = RANGE(4 * PIXELS)},
	{.memory = 1, .mode = ACCESS_BOTH, .region = RANGE(4 * PIXELS)},
};

#define DONE(number, what, name) \
	.id = (number), .kind = (what), .call = (name), .thread = 1, .queue = 1, .state = STATE_DONE
#define DONE_LAUNCH(number) DONE(number, COMMAND_LAUNCH, "clEnqueueNDRangeKernel")

static const struct command commands[] = {
	{DONE(1, COMMAND_WRITE, "clEnqueueWriteBuffer"), .launch.number = -1,
	 LIST(accesses, access_count, written)},
	{DONE_LAUNCH(2), .launch = LAUNCH(0, 1, WORDS),
	 LIST(arguments, argument_count, add_arguments), LIST(accesses, access_count, added[0]),
	 LIST(waits, wait_count, ARRAY(wait, {1}))},
	{DONE_LAUNCH(3), .launch = LAUNCH(1, 1, WORDS),
	 LIST(arguments, argument_count, add_arguments), LIST(accesses, access_count, added[1])},
	{DONE_LAUNCH(4), .launch = LAUNCH(2, 2, PIXELS),
	 LIST(arguments, argument_count, image_arguments), LIST(accesses, access_count, sampled)},
	{DONE(5, COMMAND_FINISH, "clFinish"), .launch.number = -1},
};

static const struct sample_record records[] = {
	{RECORD_DEVICE, &device},	{RECORD_QUEUE, &queue},
	{RECORD_BUILD, &builds[0]},	{RECORD_BUILD, &builds[1]},
	{RECORD_BINARY, &binary},	{RECORD_KERNEL, &kernels[0]},
	{RECORD_KERNEL, &kernels[1]},	{RECORD_MEMORY, &memories[0]},
	{RECORD_MEMORY, &memories[1]},	{RECORD_MEMORY, &memories[2]},
	{RECORD_COMMAND, &commands[0]}, {RECORD_COMMAND, &commands[1]},
	{RECORD_COMMAND, &commands[2]}, {RECORD_COMMAND, &commands[3]},
	{RECORD_COMMAND, &commands[4]}, {0},
};

const struct sample_record *sample_records(struct writer *writer, struct error *err)
{
	static uint32_t words[WORDS];
	struct content versions[3];
	uint8_t pixels[PIXELS][4];
	uint32_t channels[PIXELS];

	for (uint32_t version = 0; version < COUNT_OF(versions); version++) {
		for (uint32_t i = 0; i < WORDS; i++)
			words[i] = i % 7 + version * amount;
		put_content(writer, words, BYTES, &versions[version], err);
	}
	written[0].after = added[0][0].before = versions[0];
	added[0][0].after = added[1][0].before = versions[1];
	added[1][0].after = versions[2];

	for (uint8_t i = 0; i < (uint8_t)PIXELS; i++) {
		channels[i] = 3u * i;
		memcpy(pixels[i], (uint8_t[]){3 * i, i, 255 - i, 7 * i}, 4);
	}
	put_content(writer, pixels, sizeof pixels, &sampled[0].before, err);
	sampled[0].after = sampled[0].before;
	put_content(writer, words, sizeof channels, &sampled[1].before, err);
	/* A writer remembers a failure, so the last call speaks for all. */
	return put_content(writer, channels, sizeof channels, &sampled[1].after, err) < 0 ? NULL
											  : records;
}

int sample_write(const char *path, struct error *err)
{
	struct writer *writer = writer_create(path, &sample_run, (struct writer_options){0}, err);

	if (!writer)
		return -1;
	for (const struct sample_record *at = sample_records(writer, err); at && at->record; at++)
		writer_put(writer, at->kind, at->record, err);
	return writer_close(writer, NULL, err);
}
