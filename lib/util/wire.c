#include "lib/util/wire.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "lib/base/must.h"

#define MESSAGE_MAX_SIZE GIB(4)

/* A message starts with its size, and so does each field. */
#define HEADER sizeof(uint64_t)

static size_t padded(size_t size)
{
	return (size + HEADER) / HEADER * HEADER;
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
	size_t start = MAX(message->size, HEADER);

	message->size = start + HEADER + padded(size);
	reserve(message, message->size);
	memset(message->data + message->size - HEADER, 0, HEADER);
	memcpy(message->data, &(uint64_t){message->size}, HEADER);
	memcpy(message->data + start, &(uint64_t){size}, HEADER);
	if (size)
		memcpy(message->data + start + HEADER, data, size);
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
	size_t start = message->cursor + HEADER;
	uint64_t size;

	if (start >= message->size)
		return (struct bytes){"", 0};
	memcpy(&size, message->data + message->cursor, HEADER);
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
		else if (moved == 0 ||
			 (errno != EINTR && !(errno == EAGAIN && wait && wait(context, direction))))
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
	message->cursor = HEADER;
	if (!transfer(socket, POLLIN, (char *)&size, HEADER, wait, context) || size < HEADER ||
	    size > MESSAGE_MAX_SIZE)
		return false;
	reserve(message, size);
	if (!transfer(socket, POLLIN, message->data + HEADER, size - HEADER, wait, context))
		return false;
	message->size = size;
	return true;
}

struct envelope {
	struct msghdr header;
	struct iovec object;
	alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct cmsghdr *open_envelope(struct envelope *envelope, void *object, size_t size)
{
	*envelope = (struct envelope){.object = {object, size}};
	envelope->header = (struct msghdr){.msg_iov = &envelope->object,
					   .msg_iovlen = 1,
					   .msg_control = envelope->control,
					   .msg_controllen = sizeof envelope->control};
	return (struct cmsghdr *)envelope->control;
}

bool wire_send_file(int socket, int file, void *object, size_t size)
{
	struct envelope envelope;
	struct cmsghdr *control = open_envelope(&envelope, object, size);

	control->cmsg_len = CMSG_LEN(sizeof file);
	control->cmsg_level = SOL_SOCKET;
	control->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(control), &file, sizeof file);
	return sendmsg(socket, &envelope.header, MSG_NOSIGNAL) == (ssize_t)size;
}

int wire_receive_file(int socket, void *object, size_t size)
{
	struct envelope envelope;
	struct cmsghdr *control = open_envelope(&envelope, object, size);
	ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.header, MSG_CMSG_CLOEXEC));
	int file = -1;

	if (got == (ssize_t)size && control->cmsg_type == SCM_RIGHTS)
		memcpy(&file, CMSG_DATA(control), sizeof file);
	return file;
}
