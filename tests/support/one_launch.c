#include "tests/support/one_launch.h"

#include "lib/driver/driver.h"
#include "replay/runner/kernel_probe.h"
#include "tests/support/capture.h"

#define PATH "launch.db"

static struct one_launch current;

static void put_program(struct writer *writer, const struct launch_plan *plan)
{
	struct parameter parameters[MAX_ARGUMENTS];
	struct build build = {
		.id = 1,
		.program = 1,
		.device = 1,
		.form = plan->source ? FORM_SOURCE : FORM_BINARY,
		.code = {plan->source ? plan->source : "?",
			 plan->source ? strlen(plan->source) : 1},
		.requested = plan->flags,
		.directory = "/",
	};

	for (size_t i = 0; i < plan->count; i++)
		parameters[i] =
			plan->parameters[i].name ? plan->parameters[i] : (struct parameter){"", ""};
	for (const struct sample_record *at = sample_records(writer, &err); at->record; at++)
		if (at->kind == RECORD_DEVICE || at->kind == RECORD_QUEUE)
			assert_done(writer_put(writer, at->kind, at->record, &err));
	assert_done(writer_put(writer, RECORD_BUILD, &build, &err));
	assert_done(writer_put(writer, RECORD_KERNEL,
			       &(struct kernel){1, 1, "k", parameters, plan->count}, &err));
}

static struct argument put_argument(struct writer *writer, const struct launch_plan *plan,
				    size_t index, uint64_t size)
{
	struct argument argument = plan->arguments[index];

	if (argument.kind == ARG_VALUE && argument.value.data) {
		argument.size = argument.value.size;
		return argument;
	}
	argument.kind = argument.kind == ARG_VALUE ? ARG_BUFFER : argument.kind;
	argument.size = argument.size ? argument.size : size - argument.offset;
	argument.memory = 1;
	if (argument.kind == ARG_BUFFER && argument.size != size) {
		struct memory part = {.id = 2 + index,
				      .context = 1,
				      .size = argument.size,
				      .root = 1,
				      .offset = argument.offset};

		assert_done(writer_put(writer, RECORD_MEMORY, &part, &err));
		argument.memory = part.id;
	}
	return argument;
}

static void put_launch(struct writer *writer, const struct launch_plan *plan)
{
	struct bytes bytes = plan->memory.data ? plan->memory : (struct bytes){"0123456", 8};
	struct memory root = {.id = 1,
			      .context = 1,
			      .size = bytes.size,
			      .address = plan->address,
			      .image = plan->image};
	struct access access = {1, ACCESS_BOTH, region_range(0, bytes.size)};
	struct argument arguments[MAX_ARGUMENTS];
	struct command command = {
		.id = 1,
		.call = "clEnqueueNDRangeKernel",
		.thread = 1,
		.queue = 1,
		.state = STATE_DONE,
		.launch = {0, 1, 1, {0}, {1, 1, 1}},
		.arguments = arguments,
		.argument_count = plan->count,
		.accesses = &access,
		.access_count = 1,
	};

	root.kind = plan->image.type			     ? MEMORY_IMAGE
		    : plan->arguments[0].kind == ARG_POINTER ? MEMORY_SVM
							     : MEMORY_BUFFER;
	assert_done(writer_put(writer, RECORD_MEMORY, &root, &err));
	assert_done(put_content(writer, bytes.data, bytes.size, &access.after, &err));
	access.before = access.after;
	for (size_t i = 0; i < plan->count; i++)
		arguments[i] = put_argument(writer, plan, i, bytes.size);
	assert_done(writer_put(writer, RECORD_COMMAND, &command, &err));
}

struct one_launch *one_launch_open(const struct launch_plan *plan)
{
	one_launch_close(NULL);

	struct writer *writer = create_capture(PATH, 0);
	put_program(writer, plan);
	put_launch(writer, plan);
	assert_done(writer_close(writer, NULL, &err));
	current.reader = open_capture(PATH, NULL);
	current.types = types_open(current.reader, probe_list_kernels);
	assert_done(reader_command(current.reader, 1, &current.command, &current.arena, &err));
	return &current;
}

int one_launch_close(void **state)
{
	types_close(current.types);
	reader_close(current.reader);
	arena_free(&current.arena);
	current = (struct one_launch){0};
	return 0;
}
