/*
 * Puts jobs and outcomes into messages. Both ends are the same program, so a structure travels
 * whole, followed by what it points to.
 */
#include "replay/runner/worker/job.h"

#include "lib/util/util.h"

static void *take_array(struct message *message, struct arena *arena)
{
	struct bytes field = message_take(message);

	return must(arena_copy(arena, field.data, field.size));
}

void program_job_put(struct message *message, const struct program_job *job)
{
	message_put(message, job, sizeof *job);
	message_put(message, job->code.data, job->code.size);
	message_put_text(message, job->options);
	message_put_text(message, job->directory);
	message_put(message, job->objects, job->object_count * sizeof *job->objects);
	message_put(message, job->inputs, job->input_count * sizeof *job->inputs);
	for (size_t i = 0; i < job->input_count; i++) {
		message_put_text(message, job->inputs[i].name);
		message_put(message, job->inputs[i].data.data, job->inputs[i].data.size);
	}
}

struct program_job program_job_take(struct message *message, struct arena *arena)
{
	struct program_job job;

	message_take_object(message, &job, sizeof job);
	job.code = message_take(message);
	job.options = message_take_text(message);
	job.directory = message_take_text(message);
	job.objects = message_take(message).data;

	struct build_input *inputs = take_array(message, arena);
	for (size_t i = 0; i < job.input_count; i++) {
		inputs[i].name = message_take_text(message);
		inputs[i].data = message_take(message);
	}
	job.inputs = inputs;
	return job;
}

void launch_job_put(struct message *message, const struct launch_job *job)
{
	message_put(message, job, sizeof *job);
	message_put_text(message, job->kernel);
	message_put(message, job->blocks, job->block_count * sizeof *job->blocks);
	message_put(message, job->arguments, job->argument_count * sizeof *job->arguments);
	for (size_t i = 0; i < job->argument_count; i++)
		message_put(message, job->arguments[i].value.data, job->arguments[i].value.size);
	for (size_t i = 0; job->is_tracked && i < job->block_count; i++)
		message_put(message, job->blocks[i].chunks,
			    content_chunk_count(job->blocks[i].size) * sizeof(struct digest));
}

struct launch_job launch_job_take(struct message *message, struct arena *arena)
{
	struct launch_job job;

	message_take_object(message, &job, sizeof job);
	job.kernel = message_take_text(message);
	job.blocks = take_array(message, arena);
	job.arguments = take_array(message, arena);
	for (size_t i = 0; i < job.argument_count; i++)
		job.arguments[i].value = message_take(message);
	for (size_t i = 0; job.is_tracked && i < job.block_count; i++)
		job.blocks[i].chunks = message_take(message).data;
	return job;
}

const struct digest *outcome_chunks(const struct job_outcome *outcome, const struct launch_job *job,
				    size_t block)
{
	size_t first = job->blocks[block].first_chunk;

	if (first >= outcome->chunk_count ||
	    content_chunk_count(job->blocks[block].size) > outcome->chunk_count - first ||
	    digest_is_none(outcome->chunks[first]))
		return NULL;
	return &outcome->chunks[first];
}

void outcome_put(struct message *message, const struct job_outcome *outcome)
{
	message_put(message, outcome, sizeof *outcome);
	message_put_text(message, outcome->reason);
	message_put_text(message, outcome->log);
	message_put_text(message, outcome->reported);
	message_put(message, outcome->chunks, outcome->chunk_count * sizeof *outcome->chunks);
	for (size_t i = 0; i < outcome->kernel.parameter_count; i++) {
		const struct parameter *parameter = &outcome->kernel.parameters[i];

		message_put(message, parameter, sizeof *parameter);
		message_put_text(message, parameter->name);
		message_put_text(message, parameter->type_name);
	}
}

static const char *take_optional(struct message *message, struct arena *arena)
{
	const char *text = message_take_text(message);

	return *text ? must(arena_strdup(arena, text)) : NULL;
}

static struct kernel take_parameters(struct message *message, size_t count, struct arena *arena)
{
	struct parameter *parameters = must(arena_alloc(arena, count, sizeof *parameters));

	for (size_t i = 0; i < count; i++) {
		message_take_object(message, &parameters[i], sizeof *parameters);
		parameters[i].name = must(arena_strdup(arena, message_take_text(message)));
		parameters[i].type_name = must(arena_strdup(arena, message_take_text(message)));
	}
	return (struct kernel){.name = "", .parameters = parameters, .parameter_count = count};
}

struct job_outcome outcome_take(struct message *message, struct arena *arena)
{
	struct job_outcome outcome;

	message_take_object(message, &outcome, sizeof outcome);
	outcome.reason = take_optional(message, arena);
	outcome.log = take_optional(message, arena);
	outcome.reported = take_optional(message, arena);
	outcome.printed = NULL;
	outcome.stdout_text = (struct bytes){0};

	struct bytes chunks = message_take(message);
	outcome.chunks = must(arena_copy(arena, chunks.data, chunks.size));
	outcome.chunk_count = chunks.size / sizeof *outcome.chunks;
	outcome.kernel =
		take_parameters(message, MIN(outcome.kernel.parameter_count, message->size), arena);
	/* A kernel that writes out of bounds can garble the worker's reply. */
	if (outcome.kind > OUTCOME_CRASHED || (outcome.kind != OUTCOME_DONE && !outcome.reason))
		return (struct job_outcome){OUTCOME_CRASHED,
					    .reason = "the runtime's memory is damaged"};
	return outcome;
}
