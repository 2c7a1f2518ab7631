/*
 * The other side that `explain` and `report` take when the user names none. If a tool or a variable
 * changed the recorded builds, replaying those builds would repeat the change and hide its effect.
 */
#pragma once

#include "replay/runner/device/catalog.h"
#include "replay/runner/side.h"
#include "replay/runner/survey.h"

#define INJECTION_UNDONE \
	"a tool or a variable changed the recorded builds, so the other side builds as the " \
	"application asked"

/*
 * Sets `without_injected`, and returns true, if the side changes nothing so far and a selected
 * launch has such a build. What is wrong with the capture or --device is left for the replay to
 * find.
 */
bool side_undo_injection(struct side *side, struct reader *reader, const struct survey *survey,
			 const struct catalog *catalog);
