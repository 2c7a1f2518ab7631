#include "replay/sequence/result/output_capture.h"

#include "lib/base/clock.h"
#include "lib/driver/describe.h"
#include "replay/runner/context_properties.h"

#define RECENT_COUNT 1024
#define COMMIT_INTERVAL_NS NS_PER_S

struct output_capture {
	struct output_file file;
	struct reader *reader;
	const struct builder *builder;
	/* Of uint64_t, by the address of a device, recipe or kernel: its id in the output. */
	struct map ids;
	uint64_t counts[RECORD_KINDS];
	/* Caches of what was written lately. Writing a record again is harmless, but slow. */
	uint64_t recent_memory[RECENT_COUNT];
	struct content recent_contents[RECENT_COUNT];
	uint64_t start_ns, last_commit_ns;
};

struct output_capture *output_capture_create(const struct output_options *options,
					     struct reader *reader, const struct builder *builder,
					     struct error *err)
{
	SCOPED_ARENA(arena);
	const struct run *recorded = reader_run(reader);
	struct run run = {
		.origin = RUN_ORIGIN_REPLAY,
		.selected_launches =
			options->launches ? options->launches : recorded->selected_launches,
		.selected_kernels =
			options->kernels ? options->kernels : recorded->selected_kernels,
		.launches_made = recorded->launches_made,
		.recording = options->recording,
		.process = options->process,
		.later_launchers = options->later_launchers,
	};
	struct output_file file;

	must_succeed(describe_process(&run, &arena));
	if (options->recording)
		run.rank = recorded->rank;
	if (output_file_open(&file, options, reader, &run, err) < 0)
		return NULL;

	struct output_capture *output = must(calloc(1, sizeof *output));
	output->file = file;
	output->reader = reader;
	output->builder = builder;
	output->start_ns = output->last_commit_ns = clock_ns();
	return output;
}

/* 0 if the object has not been written. */
static uint64_t id_of(const struct output_capture *output, const void *object)
{
	const uint64_t *id = MAP_FIND(&output->ids, object);

	return id ? *id : 0;
}

static uint64_t new_id(struct output_capture *output, enum record_kind kind, const void *object)
{
	uint64_t id = ++output->counts[kind];

	*MAP_GET(&output->ids, object, uint64_t) = id;
	return id;
}

/* Each device has one in-order queue, with the same id. */
static int put_device(struct output_capture *output, const struct target *target, struct error *err)
{
	struct device device = target->device;

	if (id_of(output, target))
		return 0;
	device.id = new_id(output, RECORD_DEVICE, target);
	if (writer_put(output->file.writer, RECORD_DEVICE, &device, err) < 0)
		return -1;

	struct queue queue = {device.id, .context = 1, .device = device.id};
	uint64_t property[] = {CL_CONTEXT_MEMORY_INITIALIZE_KHR,
			       context_properties_read(output->reader).initialized_memory};
	if (property[1] && has_word(device.extensions, "cl_khr_initialize_memory"))
		queue.context_properties = (struct bytes){property, sizeof property};
	return writer_put(output->file.writer, RECORD_QUEUE, &queue, err);
}

/*
 * The build of a binary that could not be used names the recorded device. Otherwise the binary
 * would seem to be one for the target.
 */
static int put_foreign_device(struct output_capture *output, struct build *build, struct error *err)
{
	const struct device *recorded = reader_device(output->reader, build->device, err);

	if (!recorded)
		return -1;
	build->device = id_of(output, recorded);
	if (build->device)
		return 0;

	struct device device = *recorded;
	build->device = device.id = new_id(output, RECORD_DEVICE, recorded);
	return writer_put(output->file.writer, RECORD_DEVICE, &device, err);
}

static int put_build(struct output_capture *output, const struct recipe *recipe, struct error *err)
{
	if (id_of(output, recipe))
		return 0;

	SCOPED_ARENA(arena);
	const struct job_outcome *outcome = builder_outcome(output->builder, recipe);
	const struct build *used = recipe->used;
	struct build build = {
		.program = recipe->recorded->program,
		.device = used->device,
		.step = recipe->step,
		.form = recipe->form,
		.code = recipe->code,
		.requested = recipe->options,
		.passed = recipe->options,
		.reported = outcome ? outcome->reported : NULL,
		.status = outcome ? outcome->status : 0,
		.log = outcome ? outcome->log : NULL,
		.directory = used->directory,
		.globals_size = recipe->recorded->globals_size,
	};

	build.inputs = must(arena_alloc(&arena, used->input_count + recipe->object_count,
					sizeof *build.inputs));

	for (size_t i = 0; i < used->input_count; i++)
		if (used->inputs[i].role != INPUT_OBJECT)
			build.inputs[build.input_count++] = used->inputs[i];
	for (size_t i = 0; i < recipe->object_count; i++) {
		if (put_build(output, recipe->objects[i], err) < 0)
			return -1;
		build.inputs[build.input_count++] = (struct build_input){
			INPUT_OBJECT, .reference = id_of(output, recipe->objects[i])};
	}
	if (recipe->form != FORM_BINARY || !recipe->reason)
		build.device = id_of(output, recipe->name.target);
	else if (put_foreign_device(output, &build, err) < 0)
		return -1;
	build.id = new_id(output, RECORD_BUILD, recipe);
	return writer_put(output->file.writer, RECORD_BUILD, &build, err);
}

static int put_kernel(struct output_capture *output, const struct launch_result *result,
		      struct error *err)
{
	struct kernel kernel = *result->kernel;

	if (id_of(output, result->kernel))
		return 0;
	if (put_device(output, result->target, err) < 0 ||
	    put_build(output, result->recipe, err) < 0)
		return -1;
	kernel.id = new_id(output, RECORD_KERNEL, result->kernel);
	kernel.build = id_of(output, result->recipe);
	return writer_put(output->file.writer, RECORD_KERNEL, &kernel, err);
}

static int put_memory(struct output_capture *output, uint64_t id, struct error *err)
{
	struct memory memory;

	if (!id || output->recent_memory[id % RECENT_COUNT] == id)
		return 0;
	output->recent_memory[id % RECENT_COUNT] = id;
	if (reader_memory(output->reader, id, &memory, err) < 0)
		return -1;
	return writer_put(output->file.writer, RECORD_MEMORY, &memory, err);
}

static int put_content(struct output_capture *output, const struct byte_source *source,
		       struct error *err)
{
	const struct content *content = &source->content;
	size_t hash = (size_t)content->digest.bytes[0] << 8 | content->digest.bytes[1];
	struct content *recent = &output->recent_contents[hash % RECENT_COUNT];

	if (content_equal(recent, content))
		return 0;
	*recent = *content;
	return output_store(output->file.writer, source, err);
}

/* A launch that did not run to its end keeps its memory objects, but none of their contents. */
static int put_accesses(struct output_capture *output, struct command *command,
			const struct byte_source *outputs, struct error *err)
{
	for (size_t i = 0; i < command->argument_count; i++)
		if (put_memory(output, command->arguments[i].memory, err) < 0)
			return -1;
	for (size_t i = 0; i < command->access_count; i++) {
		struct access *access = &command->accesses[i];
		struct byte_source input = {access->before, .reader = output->reader};

		if (put_memory(output, access->memory, err) < 0)
			return -1;
		if (!outputs) {
			access->before = access->after = (struct content){0};
			continue;
		}
		if (put_content(output, &input, err) < 0 ||
		    put_content(output, &outputs[i], err) < 0)
			return -1;
		access->after = outputs[i].content;
	}
	return 0;
}

int output_capture_add(struct output_capture *output, const struct launch_result *result,
		       struct error *err)
{
	SCOPED_ARENA(arena);
	struct command *recorded = must(record_copy(RECORD_COMMAND, &result->command, &arena));
	enum command_state state_without_outputs =
		result->verdict == VERDICT_FAILED ? STATE_FAILED : STATE_SKIPPED;

	if (put_kernel(output, result, err) < 0 ||
	    put_accesses(output, recorded, result->outputs, err) < 0)
		return -1;

	struct command command = {
		.id = ++output->counts[RECORD_COMMAND],
		.kind = COMMAND_LAUNCH,
		.call = "clEnqueueNDRangeKernel",
		.thread = 1,
		.queue = id_of(output, result->target),
		.state = result->outputs ? STATE_DONE : state_without_outputs,
		.reason = result->outputs ? NULL : result->reason,
		.start_ns = clock_ns() - output->start_ns - result->duration_ns,
		.duration_ns = result->duration_ns,
		.launch = result->range,
		.arguments = recorded->arguments,
		.argument_count = recorded->argument_count,
		.accesses = recorded->accesses,
		.access_count = recorded->access_count,
	};
	command.launch.kernel = id_of(output, result->kernel);
	if (writer_put(output->file.writer, RECORD_COMMAND, &command, err) < 0)
		return -1;
	if (clock_ns() - output->last_commit_ns < COMMIT_INTERVAL_NS)
		return 0;
	output->last_commit_ns = clock_ns();
	return writer_commit(output->file.writer, err);
}

int output_capture_close(struct output_capture *output, const char *stop_reason, struct error *err)
{
	bool has_failed = stop_reason != NULL;

	if (!stop_reason && reader_run(output->reader)->state != RUN_SEALED)
		stop_reason = "the capture that was replayed is incomplete";

	int status = output_file_close(&output->file, stop_reason, has_failed, err);
	map_free(&output->ids);
	free(output);
	return status;
}
