/*
 * One check for each kind of record. A check returns the reason why a record is invalid, or NULL.
 */
#include "lib/store/validate.h"

#include <inttypes.h>

#include "lib/base/file.h"
#include "lib/store/annotations.h"
#include "lib/store/range_check.h"
#include "lib/store/reader_private.h"

/* A check returns this if it failed to read another record, in which case `err` is set. */
static const char unreadable[] = "";

static const char *check_input(const struct build *build, const struct build_input *input)
{
	switch (input->role) {
	case INPUT_FILE:
	case INPUT_DIRECTORY:
		if (!input->name || !path_is_normal(input->name))
			return "the path of an included file is not absolute, or has '..' in it";
		return input->role == INPUT_FILE && !input->data.data ? "a file has no text" : NULL;
	case INPUT_HEADER:
		if (!input->name || !input->data.data)
			return "a header has no name or text";
		/* PoCL writes each header to a temporary folder, under the header's name. */
		if (path_climbs_out(input->name))
			return "a header's name climbs out of its folder with '..'";
		return NULL;
	case INPUT_OBJECT:
		if (!input->reference || input->reference >= build->id)
			return "it links a later build";
		return NULL;
	case INPUT_CONSTANT:
		break;
	}
	if (!input->data.data || input->reference > UINT32_MAX)
		return "a constant is malformed";
	return NULL;
}

static const char *check_build(const struct build *build)
{
	const char *reason = NULL;

	if ((build->form == FORM_LINKED) != (build->step == STEP_LINK) ||
	    (build->form == FORM_LINKED) == (build->code.data != NULL))
		return "its code does not fit its form";
	if (build->origin && (build->form != FORM_BINARY || build->origin == build->id))
		return "it has an origin but is no binary";
	if (!build->directory || !path_is_normal(build->directory))
		return "its directory is not absolute, or has '..' in it";
	for (size_t i = 0; i < build->input_count && !reason; i++)
		reason = check_input(build, &build->inputs[i]);
	return reason;
}

static const char *check_memory(const struct memory *memory)
{
	const struct image *image = &memory->image;

	if (!range_within(memory->offset, memory->size, CONTENT_MAX_SIZE) ||
	    memory->root >= memory->id ||
	    !range_within(memory->address, memory->size, UINT64_MAX) ||
	    (!memory->size && memory->kind != MEMORY_OTHER) || (!memory->root && memory->offset))
		return "its size or place is impossible";
	if (memory->kind != MEMORY_IMAGE)
		return NULL;
	if (!image->pixel_size || image->pixel_size > 16 || !image->width || !image->height ||
	    !image->depth || !product_within(image->width, image->pixel_size, image->row_pitch) ||
	    !product_within(image->row_pitch, image->height, memory->size) ||
	    !product_within(image->row_pitch * image->height, image->depth, memory->size) ||
	    image->row_pitch * image->height * image->depth != memory->size)
		return "the image's dimensions do not give its size";
	return NULL;
}

static bool content_fits(const struct content *content, uint64_t size, bool required)
{
	return content_known(content) ? content->size == size : !required;
}

static const char *check_access(struct reader *reader, const struct command *command,
				const struct access *access, struct error *err)
{
	const struct region *region = &access->region;
	struct memory memory;

	if (reader_memory(reader, access->memory, &memory, err) < 0)
		return unreadable;
	if (memory.root || !region_within(region, memory.size))
		return "it reaches outside its memory";

	bool is_launch = command->kind == COMMAND_LAUNCH;
	bool required = is_launch && command->state == STATE_DONE;
	uint64_t size = region_bytes(region);
	if (is_launch && size != region->width)
		return "a launch's memory is not a plain range";
	if (command->kind == COMMAND_FILL && access->after.size && size % access->after.size == 0)
		size = access->after.size;
	if (!content_fits(&access->before, size, required) ||
	    !content_fits(&access->after, size, required))
		return "its data is missing or of the wrong size";
	return NULL;
}

static bool memory_suits(const struct memory *memory, const struct argument *argument)
{
	if (argument->kind == ARG_POINTER)
		return (memory->kind == MEMORY_SVM || memory->kind == MEMORY_USM) &&
		       argument->size <= memory->size;
	return memory->kind == (argument->kind == ARG_IMAGE ? MEMORY_IMAGE : MEMORY_BUFFER) &&
	       argument->size == memory->size;
}

static const char *check_argument(struct reader *reader, const struct command *command,
				  const struct argument *argument, struct error *err)
{
	bool may_have_memory = argument->kind == ARG_BUFFER || argument->kind == ARG_IMAGE ||
			       argument->kind == ARG_POINTER;
	struct memory memory;

	if (argument->size > CONTENT_MAX_SIZE || (argument->memory && !may_have_memory) ||
	    (argument->kind == ARG_VALUE &&
	     (!argument->value.data || argument->value.size != argument->size)) ||
	    (argument->kind == ARG_SAMPLER && argument->value.size != sizeof(struct sampler)))
		return "an argument has an impossible size";
	if (argument->kind == ARG_OTHER && command->state == STATE_DONE)
		return "it has a result, but an argument that was not recorded";
	if (!may_have_memory || (argument->kind == ARG_POINTER && !argument->memory))
		return NULL;

	if (reader_memory(reader, argument->memory, &memory, err) < 0)
		return unreadable;
	if (argument->access >= command->access_count || !memory_suits(&memory, argument))
		return "an argument does not fit its memory";

	const struct access *access = &command->accesses[argument->access];
	if (access->memory != (memory.root ? memory.root : memory.id) ||
	    !range_within(argument->offset, argument->size, access->region.width))
		return "an argument lies outside its memory";
	return NULL;
}

static const char *check_launch(struct reader *reader, const struct command *command,
				struct error *err)
{
	const struct kernel *kernel = reader_kernel(reader, command->launch.kernel, err);
	const char *reason = NULL;

	if (!kernel || !reader_queue(reader, command->queue, err))
		return unreadable;
	if (command->launch.dimensions < 1 || command->launch.dimensions > 3)
		return "it has an impossible number of dimensions";
	if (command->argument_count != kernel->parameter_count)
		return "its arguments are not those of its kernel";
	for (size_t i = 0; i < command->argument_count && !reason; i++)
		reason = check_argument(reader, command, &command->arguments[i], err);
	return reason;
}

static const char *check_command(struct reader *reader, const struct command *command,
				 struct error *err)
{
	bool is_launch = command->kind == COMMAND_LAUNCH;
	const char *reason = NULL;

	if (is_launch != (command->launch.number >= 0) || (!is_launch && command->argument_count))
		return "it is and is not a launch";
	for (size_t i = 0; i < command->access_count && !reason; i++)
		reason = check_access(reader, command, &command->accesses[i], err);
	if (!reason && is_launch)
		reason = check_launch(reader, command, err);
	return reason;
}

static const char *check_sample(struct reader *reader, const struct run_sample *sample,
				struct error *err)
{
	if (!sample->first_command || sample->first_command > sample->last_command)
		return "it has no commands";
	for (size_t i = 0; i < sample->checkpoint_count; i++) {
		const struct checkpoint *checkpoint = &sample->checkpoints[i];
		struct memory memory;

		if (reader_memory(reader, checkpoint->memory, &memory, err) < 0)
			return unreadable;
		if (memory.root || !content_known(&checkpoint->content) ||
		    !range_within(checkpoint->offset, checkpoint->content.size, memory.size))
			return "a checkpoint does not fit its memory";
	}
	return NULL;
}

static const char *check_device(struct reader *reader, uint64_t id, struct error *err)
{
	return reader_device(reader, id, err) ? NULL : unreadable;
}

static const char *check_record(struct reader *reader, enum record_kind kind, const void *record,
				struct error *err)
{
	if ((int64_t)record_id(record) <= 0)
		return "its id is impossible";
	switch (kind) {
	case RECORD_QUEUE:
		return check_device(reader, ((const struct queue *)record)->device, err);
	case RECORD_BUILD:
		if (!reader_device(reader, ((const struct build *)record)->device, err))
			return unreadable;
		return check_build(record);
	case RECORD_MEMORY:
		return check_memory(record);
	case RECORD_COMMAND:
		return check_command(reader, record, err);
	case RECORD_REFUSED_LAUNCH:
		if (((const struct command *)record)->kind != COMMAND_LAUNCH)
			return "it is no launch";
		return check_command(reader, record, err);
	case RECORD_SAMPLE:
		return check_sample(reader, record, err);
	case RECORD_FACT:
		return check_device(reader, ((const struct stored_fact *)record)->device, err);
	default:
		return NULL;
	}
}

int validate_record(struct reader *reader, enum record_kind kind, const void *record,
		    struct error *err)
{
	const char *reason = check_record(reader, kind, record, err);

	if (reason && reason != unreadable)
		return fail_damaged(&reader->database, err, "%s %" PRIu64 ": %s",
				    tables[kind]->name, record_id(record), reason);
	return reason ? -1 : 0;
}
