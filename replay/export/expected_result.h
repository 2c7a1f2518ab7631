/* For --expect-from: finds the same launch in another capture, whose result is to be expected. */
#pragma once

#include "replay/export/launch_iter.h"

struct expected_result {
	struct command command;
	const struct device *device;
};

/* Fails unless the capture has the result of a launch with that number and the same inputs. */
int expected_result_find(struct expected_result *expected, struct reader *reader,
			 const struct selected_launch *selected, struct arena *arena,
			 struct error *err);
