/*
 * How the shim tells `record` that a process could write no capture.
 *
 * Normally the shim reports that in the capture list (SETTING_CAPTURE_LIST). A process of another
 * user cannot write that file either, and sends a datagram instead. The socket is in the abstract
 * namespace, which has no permissions and leaves no file. Since anybody can send to it, a message
 * holds nothing but the id of the recording, and counts only if that id is right.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns a socket that is named after the capture list's path, or -1 with errno set. */
int lost_capture_listen(const char *capture_list);
/* Sends one message. Never blocks. */
void lost_capture_report(const char *capture_list, uint64_t recording);
/* Returns the number of valid messages, and closes the socket. Linux queues at least ten. */
size_t lost_capture_count(int listener, uint64_t recording);
