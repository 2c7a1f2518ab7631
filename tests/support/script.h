/* Writes a capture command by command, for the tests of order. */
#pragma once

#include "analysis/order/order.h"

enum script_kernel {
	/* Each takes two buffers. The first of `copy` is const, and `idle` ignores it. */
	KERNEL_COPY = 1,
	KERNEL_PLAIN,
	KERNEL_IDLE,
	KERNEL_ATOMIC,
};

/* The thread that issues the commands; 1 at first. */
extern uint64_t script_thread;

void script_begin(enum run_mode mode);
/* These return ids. */
uint64_t script_queue(bool out_of_order);
uint64_t script_memory(struct memory memory);
/* A kernel that the sources lack. */
uint64_t script_new_kernel(const char *name);
/* It fills in the id, call and thread; and the state, unless there is a status or a reason. */
uint64_t script_command(struct command command);
/* `after` is an event to wait for, or 0. */
uint64_t script_transfer(enum command_kind kind, uint64_t queue, uint64_t memory,
			 struct region region, uint64_t after);
/* Each access is one argument, and the whole of a buffer. */
uint64_t script_launch(enum script_kernel kernel, uint64_t queue, struct access first,
		       struct access second, uint64_t after);
/* A launch's access. In a light capture, what it changes is known by digest only. */
struct access script_change(uint64_t memory, const void *before, const void *after, size_t size);

/* Seals the capture as "order.db", and checks it. The report lasts until the next script. */
const struct order_report *script_check(int64_t launch);
/* For cmocka_run_group_tests(). */
int script_free(void **state);
