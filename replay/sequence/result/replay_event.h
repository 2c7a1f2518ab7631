/* A replay as a series of events, which are either shown at once or saved in a shard's file. */
#pragma once

#include "replay/sequence/result/replay_info.h"

enum replay_event_kind {
	EVENT_LAUNCH,
	/* The events of each capture end with EVENT_END or with EVENT_ERROR. */
	EVENT_END,
	EVENT_ERROR,
	EVENT_KINDS,
};

struct replay_event {
	enum replay_event_kind kind;
	/* The index of the capture in the split. */
	size_t portion;
	/* For EVENT_LAUNCH, EVENT_END and EVENT_ERROR respectively. */
	struct launch_result result;
	struct replay_info info;
	const char *error;
	/* The memory of `result`. The event's receiver may take it over, leaving this empty. */
	struct arena arena;
};
