/* What a report says of a capture and its replay, other than results. It needs neither of them. */
#pragma once

#include "replay/sequence/replayer.h"

struct build_info {
	uint64_t build, program;
	enum build_step step;
	enum build_form form;
	const char *flags, *recorded_flags;
	/* A build is not tried if its launches are skipped. */
	bool was_tried;
	const char *log;
};

struct replay_info {
	const char *command_line;
	/* Why the capture is incomplete, or NULL. */
	const char *incomplete;
	bool is_light;
	uint64_t launches_held, launches_made;
	/* A word for --device that picks another device than the recorded one, or NULL. */
	const char *other_device;

	bool has_globals, took_recorded_results;
	struct build_info *programs;
	size_t program_count;
	/* Only `items` and `count` are used. */
	struct notes notes;
};

/* After the last launch. `recorded` is the device of the first. They last as the replayer does. */
struct replay_info replay_info_gather(const struct reader *reader, const struct replayer *replayer,
				      const struct catalog *catalog, const struct device *recorded,
				      struct arena *arena);
/* Adds those of a later part of the same replay. Its texts are not copied. */
void replay_info_merge(struct replay_info *info, const struct replay_info *later,
		       struct arena *arena);
