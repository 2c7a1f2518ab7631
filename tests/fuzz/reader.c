/* A libFuzzer target that reads all of a capture, and holds the reader to lib/store/validate.h. */
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/store/check.h"
#include "lib/store/stream.h"

/* A few chunks can stand for a terabyte, so contents are read at both ends and in the middle. */
#define WINDOW 100

static char path[] = "capture-XXXXXX";
static struct error err;

static void touch(const char *text)
{
	volatile size_t length = text ? strlen(text) : 0;

	(void)length;
}

static void read_content(struct reader *reader, const struct content *content)
{
	uint64_t size = MIN(WINDOW, content->size), last = content->size - size;
	const uint64_t offsets[] = {0, last / 2, last};
	struct digest digest;
	char data[WINDOW];

	for (size_t i = 0; i < COUNT_OF(offsets); i++)
		if (reader_read(reader, content, offsets[i], data, size, &err) < 0 ||
		    reader_chunk_digest(reader, content, offsets[i], &digest, &err) < 0)
			return;
}

static void read_build(struct reader *reader, uint64_t id)
{
	const struct build *build = reader_build(reader, id, &err);

	if (!build)
		return;
	assert(path_is_normal(build->directory));
	assert(reader_device(reader, build->device, &err));
	touch(build->code.data);
	touch(build->requested);
	touch(build->log);
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		assert(input->role != INPUT_FILE || !strstr(input->name, "/../"));
		touch(input->data.data);
	}
}

static void read_launch(struct reader *reader, const struct command *command)
{
	const struct kernel *kernel = reader_kernel(reader, command->launch.kernel, &err);

	assert(kernel && kernel->parameter_count == command->argument_count);
	assert(!strchr(kernel->name, '\033'));
	read_build(reader, kernel->build);
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct argument *argument = &command->arguments[i];

		touch(kernel->parameters[i].type_name);
		touch(argument->value.data);
		if (argument->memory)
			assert(argument->offset + argument->size <=
			       command->accesses[argument->access].region.width);
	}
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		struct memory memory;

		assert(reader_memory(reader, access->memory, &memory, &err) == 0);
		assert(region_end(&access->region) <= memory.size);
		read_content(reader, &access->before);
		read_content(reader, &access->after);
	}
}

/* Goes on after a damaged launch, as a selection of launches could. */
static int visit(void *reader, const struct launch_entry *entry)
{
	SCOPED_ARENA(arena);
	struct command command;

	if (reader_next_launch(reader, entry->number, &command, &arena, &err) > 0)
		read_launch(reader, &command);
	return 0;
}

static int pass_over(void *context, const struct streamed_command *command)
{
	(void)context;
	(void)command;
	return 0;
}

static void remove_capture(void)
{
	unlink(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static int fd = -1;

	if (fd < 0 && (fd = mkstemp(path)) >= 0)
		atexit(remove_capture);
	if (pwrite(fd, data, size, 0) != (ssize_t)size || ftruncate(fd, (off_t)size) < 0)
		abort();

	struct reader *reader = reader_open(path, &err);
	if (reader) {
		struct check_totals totals;

		touch(reader_run(reader)->command_line);
		reader_scan_launches(reader, visit, reader, &err);
		stream_commands(reader, 0, pass_over, NULL, &err);
		check_capture(reader, &totals, NULL, NULL, &err);
	}
	reader_close(reader);
	return 0;
}
