/*
 * What is made of the results of a replay's launches.
 *
 * A replay is a series of events: each launch's result, and an end or an error for each capture.
 * The events are either shown at once or saved in a shard's file. The other files of this folder
 * take the results one by one, in memory that does not grow with the number of launches:
 *
 *   replay_info     what a report says about a capture's replay as a whole
 *   growth          the error against the launch number, for --chain
 *   noise           how much results varied, for --repeat
 *   output_capture  writes the results as a capture, for -o
 *   output_file     the file of that capture, which `export` also uses
 */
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
