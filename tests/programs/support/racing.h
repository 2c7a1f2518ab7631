/* The commands that tests/programs/races.c makes its races of. `after` may be NULL. */
#pragma once

#include "tests/programs/support/support.h"

/* Whether the correctly ordered twins are running. */
extern bool ordered;
/* What upload() writes. */
extern cl_uint host[ITEMS];

/* The last three arguments of a command that only the twin makes wait for an event. */
#define AFTER(event) ordered, ordered ? &(event) : NULL, NULL

cl_command_queue other(void);
cl_event produce_part(cl_command_queue queue, cl_mem out, size_t first, size_t items,
		      cl_event after);
cl_event produce(cl_command_queue queue, cl_mem out, cl_event after);
cl_mem fresh(void);
cl_event consume(cl_command_queue queue, cl_mem in, cl_event after);
cl_event upload_from(cl_command_queue queue, cl_mem buffer, const void *data, size_t size);
cl_event upload(cl_command_queue queue, cl_mem buffer);
void download(cl_command_queue queue, cl_mem buffer);
cl_event if_ordered(cl_event event);
void finish_queues(void);
