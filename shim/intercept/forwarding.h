/*
 * Follows a call's build options, source or queue properties from the hook that records the call to
 * the driver. Other tools in between may change them, which `audit` reports.
 */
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
	/* Holds the copies of options and source; NULL for a queue's properties. */
	struct arena *arena;
	/* The value as it entered the user's layers, and as it reached the shim's inner layer. */
	struct forwarded_value at_layers, at_driver;
	bool reached_driver;
	/* The form of the code from which the driver was asked to make the program. */
	enum build_form form;
};

/* Has the shim's layers fill in `forwarding` until forwarding_end(). */
void forwarding_begin(struct forwarding *forwarding, struct forwarded_value requested,
		      struct arena *arena);
void forwarding_end(void);

/* The layers report with these. They do nothing unless a hook has begun a forwarding. */
void forwarding_saw_options(bool is_inner, const char *options);
void forwarding_saw_source(bool is_inner, cl_uint count, const char **strings,
			   const size_t *lengths);
void forwarding_saw_form(enum build_form form);
void forwarding_saw_queue(bool is_inner, cl_command_queue_properties properties);

/* The value of CL_QUEUE_PROPERTIES in a list, which may be NULL. */
cl_command_queue_properties queue_properties_in(const cl_queue_properties *list);
