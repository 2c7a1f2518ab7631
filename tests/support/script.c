#include "tests/support/script.h"

#include "lib/driver/driver.h"
#include "tests/support/capture.h"

static const char *const sources[] = {
	"kernel void copy(global const int *a, global int *b) { *b = *a; }\n"
	"kernel void plain(global int *a, global int *b) { *b = (*a)++; }\n"
	"kernel void idle(global int *a, global int *b) { *b = 1; }\n",
	"kernel void tally(global int *a, global int *b) { *b = atomic_inc(a); }\n",
};
static const char *const kernels[] = {"copy", "plain", "idle", "tally"};

uint64_t script_thread;

static struct {
	struct writer *writer;
	uint64_t last[RECORD_KINDS];
	int64_t launches;
	struct order_report report;
} script;

/* The id is a record's first member. */
static uint64_t put(enum record_kind kind, void *record)
{
	*(uint64_t *)record = ++script.last[kind];
	assert_done(writer_put(script.writer, kind, record, &err));
	return script.last[kind];
}

static void put_program(void)
{
	struct parameter unnamed[2] = {{"", ""}, {"", ""}};
	struct device device = {0,
				"d",
				"v",
				"OpenCL 1.2",
				"1",
				"OpenCL C 1.2",
				"p",
				"OpenCL 1.2",
				.extensions = "",
				.features = "",
				.address_bits = 64,
				.little_endian = 1};

	put(RECORD_DEVICE, &device);
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		put(RECORD_BUILD, &(struct build){.program = i + 1,
						  .device = 1,
						  .code = {sources[i], strlen(sources[i])},
						  .directory = "/"});
	for (size_t i = 0; i < COUNT_OF(kernels); i++)
		put(RECORD_KERNEL, &(struct kernel){0, i + 1 == KERNEL_ATOMIC ? 2 : 1, kernels[i],
						    unnamed, COUNT_OF(unnamed)});
}

int script_free(void **state)
{
	order_free(&script.report);
	return 0;
}

void script_begin(enum run_mode mode)
{
	script_free(NULL);
	memset(&script, 0, sizeof script);
	script_thread = 1;
	script.writer = create_capture("order.db", 0);
	writer_run(script.writer)->mode = mode;
	put_program();
}

uint64_t script_queue(bool out_of_order)
{
	uint64_t properties = out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;

	return put(RECORD_QUEUE, &(struct queue){0, 1, 1, properties, properties});
}

uint64_t script_memory(struct memory memory)
{
	return put(RECORD_MEMORY, &memory);
}

uint64_t script_new_kernel(const char *name)
{
	struct parameter unnamed[2] = {{"", ""}, {"", ""}};

	return put(RECORD_KERNEL, &(struct kernel){0, 1, name, unnamed, COUNT_OF(unnamed)});
}

uint64_t script_command(struct command command)
{
	command.call = command.call ? command.call : command_kind_names[command.kind];
	command.thread = script_thread;
	command.launch.number = command.kind == COMMAND_LAUNCH ? script.launches++ : -1;
	if (!command.status && !command.reason)
		command.state = STATE_DONE;
	return put(RECORD_COMMAND, &command);
}

uint64_t script_transfer(enum command_kind kind, uint64_t queue, uint64_t memory,
			 struct region region, uint64_t after)
{
	struct access access = {memory, kind == COMMAND_READ ? ACCESS_READ : ACCESS_WRITE, region};

	return script_command((struct command){.kind = kind,
					       .queue = queue,
					       .accesses = &access,
					       .access_count = 1,
					       .waits = &(struct wait){after},
					       .wait_count = after != 0});
}

uint64_t script_launch(enum script_kernel kernel, uint64_t queue, struct access first,
		       struct access second, uint64_t after)
{
	struct argument arguments[] = {
		{ARG_BUFFER, first.region.width, .memory = first.memory, .access = 0},
		{ARG_BUFFER, second.region.width, .memory = second.memory, .access = 1},
	};

	return script_command((struct command){.kind = COMMAND_LAUNCH,
					       .queue = queue,
					       .launch = {0, kernel, 1, .global = {1, 1, 1}},
					       .arguments = arguments,
					       .argument_count = 2,
					       .accesses = (struct access[]){first, second},
					       .access_count = 2,
					       .waits = &(struct wait){after},
					       .wait_count = after != 0});
}

/* Stores only the lists of digests. */
static struct digest keep_lists(void *data, const void *chunk, size_t size)
{
	const struct bytes *bytes = data;
	struct digest digest = digest_of(chunk, size);

	if ((uintptr_t)chunk - (uintptr_t)bytes->data >= bytes->size)
		assert_done(writer_put_chunk(script.writer, digest, chunk, size, &err));
	return digest;
}

struct access script_change(uint64_t memory, const void *before, const void *after, size_t size)
{
	struct access access = {memory, ACCESS_BOTH, region_range(0, size)};

	assert_done(put_content(script.writer, before, size, &access.before, &err));
	if (writer_run(script.writer)->mode == MODE_LIGHT)
		access.after = content_of(after, size, keep_lists, &(struct bytes){after, size});
	else
		assert_done(put_content(script.writer, after, size, &access.after, &err));
	return access;
}

const struct order_report *script_check(int64_t launch)
{
	writer_run(script.writer)->launches_made = (uint64_t)script.launches;
	assert_done(writer_close(script.writer, NULL, &err));

	struct reader *reader = reader_open("order.db", &err);
	assert_done(reader ? 0 : -1);
	assert_done(order_check(reader, launch, &script.report, &err));
	reader_close(reader);
	return &script.report;
}
