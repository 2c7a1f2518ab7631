/*
 * Messages between the command and its child processes. A message is a sequence of fields of any
 * size, which the receiver takes in the order in which the sender put them.
 */
#pragma once

#include "lib/base/base.h"
#include "lib/base/bytes.h"

/* A zeroed message is empty. */
struct message {
	char *data;
	size_t size, capacity;
	/* The offset of the next field to take. */
	size_t cursor;
};

#define SCOPED_MESSAGE(name) CLEANUP(message_free) struct message name = {0}

void message_put(struct message *message, const void *data, size_t size);
void message_put_number(struct message *message, uint64_t number);
/* NULL arrives as "". */
void message_put_text(struct message *message, const char *text);

/*
 * A field that is taken points into the message, is aligned to 8 bytes, and has a NUL after it. A
 * kernel can corrupt the child's memory, so a missing or malformed field is taken as empty.
 */
struct bytes message_take(struct message *message);
uint64_t message_take_number(struct message *message);
const char *message_take_text(struct message *message);
/* Copies the next field to `object`. Zeroes `object` if the field has another size. */
void message_take_object(struct message *message, void *object, size_t size);

void message_free(struct message *message);

/* Waits until the socket is ready for `events`. Returns false to give up. */
typedef bool wire_wait(void *context, short events);

/* With a NULL `wait` these block. False if the other end is gone, or if `wait` gave up. */
bool wire_send(int socket, const struct message *message, wire_wait *wait, void *context);
bool wire_receive(int socket, struct message *message, wire_wait *wait, void *context);

/* Pass a file descriptor along with a small object. The receiver gets a descriptor, or -1. */
bool wire_send_file(int socket, int file, void *object, size_t size);
int wire_receive_file(int socket, void *object, size_t size);
