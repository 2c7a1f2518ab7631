/* What became of a call's arguments between the hook that records it and the driver. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/opencl.h"
#include "lib/store/records.h"

enum cargo_kind {
	CARGO_OPTIONS,
	CARGO_SOURCE,
	CARGO_PROPERTIES,
};

struct cargo {
	enum cargo_kind kind;
	const char *options;
	struct bytes source;
	cl_command_queue_properties properties;
};

struct passage {
	/* Where copies go; NULL for a queue's. */
	struct arena *arena;
	/* As it entered the user's layers, and as it left the shim's inner one. */
	struct cargo at_layers, at_driver;
	bool reached_driver;
	/* What the driver was given to make a program from. */
	enum build_form form;
};

/* Has the shim's layers fill in `passage` until passage_end(). */
void passage_begin(struct passage *passage, struct cargo requested, struct arena *arena);
void passage_end(void);

/* For the layers. They do nothing outside a passage. */
void passage_note_options(bool is_inner, const char *options);
void passage_note_source(bool is_inner, cl_uint count, const char **strings, const size_t *lengths);
void passage_note_form(enum build_form form);
void passage_note_queue(bool is_inner, cl_command_queue_properties properties);

/* The value of CL_QUEUE_PROPERTIES in a list, which may be NULL. */
cl_command_queue_properties queue_properties_in(const cl_queue_properties *list);
