#include "replay/export/expected_result.h"

#include <inttypes.h>

static bool have_same_inputs(const struct command *a, const struct command *b)
{
	if (a->access_count != b->access_count || a->argument_count != b->argument_count ||
	    memcmp(a->launch.global, b->launch.global, sizeof a->launch.global) != 0 ||
	    memcmp(a->launch.offset, b->launch.offset, sizeof a->launch.offset) != 0)
		return false;
	for (size_t i = 0; i < a->access_count; i++)
		if (!content_equal(&a->accesses[i].before, &b->accesses[i].before))
			return false;
	for (size_t i = 0; i < a->argument_count; i++) {
		const struct argument *own = &a->arguments[i], *other = &b->arguments[i];

		if (own->access != other->access || own->offset != other->offset ||
		    !bytes_equal(own->value, other->value))
			return false;
	}
	return true;
}

int expected_result_find(struct expected_result *expected, struct reader *reader,
			 const struct selected_launch *selected, struct arena *arena,
			 struct error *err)
{
	struct command *command = &expected->command;
	int64_t number = selected->command.launch.number;
	int found = reader_next_launch(reader, (uint64_t)number, command, arena, err);

	if (found < 0)
		return -1;
	if (!found || command->launch.number != number || command->state != STATE_DONE ||
	    reader_run(reader)->mode == MODE_LIGHT)
		return fail(err, "%s lacks the result of launch %" PRId64, reader_path(reader),
			    number);

	const struct kernel *kernel = reader_kernel(reader, command->launch.kernel, err);
	if (!kernel)
		return -1;

	const struct build *build = reader_build(reader, kernel->build, err);
	if (!build)
		return -1;
	expected->device = reader_device(reader, build->device, err);
	if (!expected->device)
		return -1;
	if (strcmp(kernel->name, selected->kernel->name) != 0 ||
	    !have_same_inputs(command, &selected->command))
		return fail(err,
			    "launch %" PRId64 " of %s has another kernel or other inputs; make "
			    "that capture with 'cldiverge replay -o'",
			    number, reader_path(reader));
	return 0;
}
