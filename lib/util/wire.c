/* The layout of a message, and its transfer over a Unix socket. */
#include "lib/util/wire.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "lib/util/util.h"

#define MAX_MESSAGE_SIZE GIB(4)

/* A message starts with its size, and so does each field. */
#define HEADER_SIZE sizeof(uint64_t)

/* Rounds up to a multiple of 8 that leaves room for a NUL. */
static size_t padded(size_t size)
{
	return (size + HEADER_SIZE) / HEADER_SIZE * HEADER_SIZE;
}

static void reserve(struct message *message, size_t size)
{
	if (size <= message->capacity)
		return;
	message->capacity = MAX(size, MAX(2 * message->capacity, 1024));
	message->data = must(realloc(message->data, message->capacity));
}

void message_put(struct message *message, const void *data, size_t size)
{
	size_t start = MAX(message->size, HEADER_SIZE);

	message->size = start + HEADER_SIZE + padded(size);
	reserve(message, message->size);
	memset(message->data + message->size - HEADER_SIZE, 0, HEADER_SIZE);
	memcpy(message->data, &(uint64_t){message->size}, HEADER_SIZE);
	memcpy(message->data + start, &(uint64_t){size}, HEADER_SIZE);
	if (size)
		memcpy(message->data + start + HEADER_SIZE, data, size);
}

void message_put_number(struct message *message, uint64_t number)
{
	message_put(message, &number, sizeof number);
}

void message_put_text(struct message *message, const char *text)
{
	message_put(message, text, text ? strlen(text) : 0);
}

struct bytes message_take(struct message *message)
{
	size_t start = message->cursor + HEADER_SIZE;
	uint64_t size;

	if (start >= message->size)
		return (struct bytes){"", 0};
	memcpy(&size, message->data + message->cursor, HEADER_SIZE);
	if (size >= message->size - start)
		return (struct bytes){"", 0};
	message->cursor = start + padded(size);
	message->data[start + size] = '\0';
	return (struct bytes){message->data + start, size};
}

void message_take_object(struct message *message, void *object, size_t size)
{
	struct bytes field = message_take(message);

	if (field.size == size)
		memcpy(object, field.data, size);
	else
		memset(object, 0, size);
}

uint64_t message_take_number(struct message *message)
{
	uint64_t number;

	message_take_object(message, &number, sizeof number);
	return number;
}

const char *message_take_text(struct message *message)
{
	return message_take(message).data;
}

void message_free(struct message *message)
{
	free(message->data);
	*message = (struct message){0};
}

static bool transfer(int socket, short direction, char *data, size_t size, wire_wait *wait,
		     void *context)
{
	int flags = MSG_NOSIGNAL | (wait ? MSG_DONTWAIT : 0);

	for (size_t done = 0; done < size;) {
		ssize_t moved = direction == POLLOUT
					? send(socket, data + done, size - done, flags)
					: recv(socket, data + done, size - done, flags);

		if (moved > 0)
			done += (size_t)moved;
		else if (moved < 0 && errno == EINTR)
			continue;
		else if (moved == 0 || errno != EAGAIN || !wait || !wait(context, direction))
			return false;
	}
	return true;
}

bool wire_send(int socket, const struct message *message, wire_wait *wait, void *context)
{
	return transfer(socket, POLLOUT, message->data, message->size, wait, context);
}

bool wire_receive(int socket, struct message *message, wire_wait *wait, void *context)
{
	uint64_t size = 0;

	message->size = 0;
	message->cursor = HEADER_SIZE;
	if (!transfer(socket, POLLIN, (char *)&size, HEADER_SIZE, wait, context) ||
	    size < HEADER_SIZE || size > MAX_MESSAGE_SIZE)
		return false;
	reserve(message, size);
	if (!transfer(socket, POLLIN, message->data + HEADER_SIZE, size - HEADER_SIZE, wait,
		      context))
		return false;
	message->size = size;
	return true;
}

struct fd_message {
	struct msghdr header;
	struct iovec object;
	alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct cmsghdr *init_fd_message(struct fd_message *fd_message, void *object, size_t size)
{
	*fd_message = (struct fd_message){.object = {object, size}};
	fd_message->header = (struct msghdr){.msg_iov = &fd_message->object,
					     .msg_iovlen = 1,
					     .msg_control = fd_message->control,
					     .msg_controllen = sizeof fd_message->control};
	return (struct cmsghdr *)fd_message->control;
}

bool wire_send_file(int socket, int file, void *object, size_t size)
{
	struct fd_message fd_message;
	struct cmsghdr *control = init_fd_message(&fd_message, object, size);

	control->cmsg_len = CMSG_LEN(sizeof file);
	control->cmsg_level = SOL_SOCKET;
	control->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(control), &file, sizeof file);
	return sendmsg(socket, &fd_message.header, MSG_NOSIGNAL) == (ssize_t)size;
}

int wire_receive_file(int socket, void *object, size_t size)
{
	struct fd_message fd_message;
	struct cmsghdr *control = init_fd_message(&fd_message, object, size);
	ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &fd_message.header, MSG_CMSG_CLOEXEC));
	int file = -1;

	if (got == (ssize_t)size && control->cmsg_type == SCM_RIGHTS)
		memcpy(&file, CMSG_DATA(control), sizeof file);
	return file;
}
