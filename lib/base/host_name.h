/* The name of the machine that this process runs on. */
#pragma once

#include <limits.h>
#include <unistd.h>

struct host_name {
	/* Padded with zeros; empty if the name cannot be had. */
	char text[HOST_NAME_MAX + 1];
};

static inline struct host_name host_name(void)
{
	struct host_name name = {""};

	if (gethostname(name.text, sizeof name.text) < 0)
		return (struct host_name){""};
	return name;
}
