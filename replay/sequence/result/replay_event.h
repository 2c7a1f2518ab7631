/* A replay as a series of events, which can be shown at once, or saved and shown later. */
#pragma once

#include "replay/sequence/result/replay_info.h"
#include "replay/sequence/split.h"

enum replay_event_kind {
	EVENT_LAUNCH,
	/* Each capture that is taken ends with one of these. */
	EVENT_END,
	EVENT_ERROR,
	EVENT_KINDS,
};

struct replay_event {
	enum replay_event_kind kind;
	/* The index of the capture in the split. */
	size_t portion;
	/* One of these, by kind. Whoever takes the event may take over the launch's arena. */
	struct launch_result result;
	struct replay_info info;
	const char *error;
	struct arena arena;
};
