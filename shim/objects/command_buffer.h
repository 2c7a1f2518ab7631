/*
 * A command buffer gives no chance to read memory between its commands. So the shim keeps the
 * commands itself, and when the application queues the buffer, queues them one by one instead.
 */
#pragma once

#include "shim/commands/launch.h"

#define BUFFERED_COMMAND_WORDS 10

struct buffered_command {
	/* Queues the command. */
	cl_int (*run)(const struct buffered_command *buffered, cl_command_queue queue,
		      struct event_args events);
	/*
	 * A transfer's parameters, or a launch's dimensions; arrays point into the buffer's
	 * arena.
	 */
	uintptr_t words[BUFFERED_COMMAND_WORDS];
	/* A launch's kernel: a clone, which keeps the arguments as they were. */
	cl_kernel kernel;
};

struct command_buffer_object {
	struct object object;
	cl_command_queue queue;
	/* Whether transfers take a list of properties, as they do from version 0.9.5 on. */
	bool transfers_have_properties;
	bool finalized;
	/* Why it must run as the driver has it, with its launches skipped; or NULL. */
	const char *unsupported;
	struct buffered_command *commands;
	size_t command_count;
	/* Memory that stays valid for the buffer's sake. */
	cl_mem *memories;
	size_t memory_count;
};

void command_buffer_track(void *handle, cl_uint queue_count, const cl_command_queue *queues);
void command_buffer_add(struct command_buffer_object *buffer, struct buffered_command buffered);
void command_buffer_retain_memory(struct command_buffer_object *buffer, cl_mem memory);
/* A copy that lasts as long as the buffer, as a word of a step. NULL stays NULL. */
uintptr_t command_buffer_copy(struct command_buffer_object *buffer, const void *data, size_t size);
/* Queues the steps in turn. The event stands for them all. */
cl_int command_buffer_run(struct command_buffer_object *buffer, cl_command_queue queue,
			  struct event_args events);
