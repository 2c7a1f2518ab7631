/*
 * Chooses the other side for `explain` and `report` when the user names none. If a tool or a
 * variable changed the recorded builds, a replay of those builds would repeat the change and hide
 * its effect. So the other side then builds what the application asked for.
 */
#pragma once

#include "replay/runner/device/catalog.h"
#include "replay/runner/side.h"
#include "replay/runner/survey.h"

/* The note that tells the user so. */
#define INJECTION_UNDONE \
	"a tool or a variable changed the recorded builds, so the other side builds as the " \
	"application asked"

/*
 * Sets `without_injected`, and returns true, if the side changes nothing so far and a tool or a
 * variable changed the build of a selected launch. A fault of the capture or of --device is left
 * for the replay to report.
 */
bool side_undo_injection(struct side *side, struct reader *reader, const struct survey *survey,
			 const struct catalog *catalog);
