/* A launch as another capture has it, whose result is to be expected in place of its own. */
#pragma once

#include "replay/export/picker.h"

struct answer {
	struct command command;
	const struct device *device;
};

/* Fails unless the capture has the result of a launch with that number and the same inputs. */
int answer_find(struct answer *answer, struct reader *reader, const struct pick *pick,
		struct arena *arena, struct error *err);
