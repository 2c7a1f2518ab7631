/*
 * How a process tells `record` that it could write neither a capture nor the roster, as happens to
 * another user. The socket is in the abstract namespace, which has no permissions and leaves no
 * file. So a message holds no path, and counts only if it is the id of the recording.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns the descriptor of a socket that is named after the roster, or -1 with errno set. */
int lost_capture_listen(const char *capture_list);
/* Never blocks. */
void lost_capture_report(const char *capture_list, uint64_t recording);
/* Counts the messages and closes the socket. The system queues at least ten. */
size_t lost_capture_count(int listener, uint64_t recording);
