/*
 * A command buffer gives no chance to read memory between its commands. So the shim keeps its own
 * list of the commands. When the application queues the buffer, the shim queues them one by one
 * instead.
 */
#pragma once

#include "shim/commands/launch.h"

#define BUFFERED_COMMAND_WORDS 10

struct buffered_command {
	/* Queues the command. */
	cl_int (*run)(const struct buffered_command *buffered, cl_command_queue queue,
		      struct event_args events);
	/*
	 * A transfer's parameters, or a launch's range. Arrays lie in the command buffer's arena.
	 */
	uintptr_t words[BUFFERED_COMMAND_WORDS];
	/* For a launch: a clone of its kernel, which keeps the arguments as they were. */
	cl_kernel kernel;
};

struct command_buffer_object {
	struct object object;
	cl_command_queue queue;
	/* Whether transfers take a list of properties, as they do from version 0.9.5 on. */
	bool transfers_have_properties;
	bool finalized;
	/* Why the driver must run the buffer as a whole, with its launches skipped; or NULL. */
	const char *unsupported;
	struct buffered_command *commands;
	size_t command_count;
	/* Memory objects that are retained for as long as the command buffer lives. */
	cl_mem *memories;
	size_t memory_count;
};

void command_buffer_track(void *handle, cl_uint queue_count, const cl_command_queue *queues);
void command_buffer_add(struct command_buffer_object *buffer, struct buffered_command buffered);
void command_buffer_retain_memory(struct command_buffer_object *buffer, cl_mem memory);
/* Copies data into the buffer's arena, and returns its address as a word. NULL gives 0. */
uintptr_t command_buffer_copy(struct command_buffer_object *buffer, const void *data, size_t size);
/* Queues the commands, each behind the one before. The returned event stands for them all. */
cl_int command_buffer_run(struct command_buffer_object *buffer, cl_command_queue queue,
			  struct event_args events);
