/* What became of a call's arguments between the hook that records it and the driver. */
#pragma once

#include "lib/base/arena.h"
#include "lib/driver/driver.h"
#include "lib/store/records.h"

enum forwarded_kind {
	FORWARDED_OPTIONS,
	FORWARDED_SOURCE,
	FORWARDED_PROPERTIES,
};

struct forwarded_value {
	enum forwarded_kind kind;
	const char *options;
	struct bytes source;
	cl_command_queue_properties properties;
};

struct forwarding {
	/* Where copies go; NULL for a queue's. */
	struct arena *arena;
	/* As it entered the user's layers, and as it left the shim's inner one. */
	struct forwarded_value at_layers, at_driver;
	bool reached_driver;
	/* What the driver was given to make a program from. */
	enum build_form form;
};

/* Has the shim's layers fill in `forwarding` until forwarding_end(). */
void forwarding_begin(struct forwarding *forwarding, struct forwarded_value requested,
		      struct arena *arena);
void forwarding_end(void);

/* For the layers. They do nothing outside a passage. */
void forwarding_saw_options(bool is_inner, const char *options);
void forwarding_saw_source(bool is_inner, cl_uint count, const char **strings,
			   const size_t *lengths);
void forwarding_saw_form(enum build_form form);
void forwarding_saw_queue(bool is_inner, cl_command_queue_properties properties);

/* The value of CL_QUEUE_PROPERTIES in a list, which may be NULL. */
cl_command_queue_properties queue_properties_in(const cl_queue_properties *list);
