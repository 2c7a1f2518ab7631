/* Messages between the command and its children: sequences of fields of any size. */
#pragma once

#include "lib/base/base.h"
#include "lib/base/bytes.h"

/* A zeroed message is empty. */
struct message {
	char *data;
	size_t size, capacity;
	/* Where the next field will be taken from. */
	size_t cursor;
};

#define SCOPED_MESSAGE(name) CLEANUP(message_free) struct message name = {0}

void message_put(struct message *message, const void *data, size_t size);
void message_put_number(struct message *message, uint64_t number);
/* NULL arrives as "". */
void message_put_text(struct message *message, const char *text);

/*
 * What is taken lies in the message, is aligned, and has a NUL after it. A child that a kernel has
 * damaged can send anything, so a field that is missing or malformed is taken as empty.
 */
struct bytes message_take(struct message *message);
uint64_t message_take_number(struct message *message);
const char *message_take_text(struct message *message);
/* Zeroes `object` unless the field has its size. */
void message_take_object(struct message *message, void *object, size_t size);

void message_free(struct message *message);

/* Waits until the socket is ready for `events`. False gives up. */
typedef bool wire_wait(void *context, short events);

/* With a NULL `wait` these block. False if the other end is gone, or if `wait` gave up. */
bool wire_send(int socket, const struct message *message, wire_wait *wait, void *context);
bool wire_receive(int socket, struct message *message, wire_wait *wait, void *context);

/* Passes an open file along with a small object. The second returns the file, or -1. */
bool wire_send_file(int socket, int file, void *object, size_t size);
int wire_receive_file(int socket, void *object, size_t size);
