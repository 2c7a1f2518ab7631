/* Both ends of the datagram socket. */
#include "lib/base/lost_capture.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_TYPE (SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC)

/* A path that is too long is cut at its start, since the folder's random name is near its end. */
static struct sockaddr_un address_of(const char *capture_list)
{
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	size_t length = strlen(capture_list),
	       kept = strnlen(capture_list, sizeof address.sun_path - 1);

	memcpy(address.sun_path + 1, capture_list + length - kept, kept);
	return address;
}

int lost_capture_listen(const char *capture_list)
{
	struct sockaddr_un address = address_of(capture_list);
	int fd = socket(AF_UNIX, SOCKET_TYPE, 0);

	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) == 0)
		return fd;
	close(fd);
	return -1;
}

void lost_capture_report(const char *capture_list, uint64_t recording)
{
	struct sockaddr_un address = address_of(capture_list);
	int fd = socket(AF_UNIX, SOCKET_TYPE, 0);

	if (fd < 0)
		return;
	sendto(fd, &recording, sizeof recording, MSG_NOSIGNAL, (struct sockaddr *)&address,
	       sizeof address);
	close(fd);
}

size_t lost_capture_count(int listener, uint64_t recording)
{
	size_t count = 0;
	ssize_t size;

	shutdown(listener, SHUT_RD);
	for (uint64_t id; (size = recv(listener, &id, sizeof id, 0)) > 0;)
		if (size == sizeof id && id == recording)
			count++;
	close(listener);
	return count;
}
