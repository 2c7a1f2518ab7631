/*
 * What a report says about one capture's replay as a whole. The report needs neither the capture
 * nor the replayer beside it, so `combine` can make the same report from shards.
 */
#pragma once

#include "replay/sequence/replayer.h"

#define BUILD_INFO_FIELDS \
	FIELD(uint64_t, build, NO_KEY) \
	FIELD(uint64_t, program, "program") \
	FIELD(enum build_step, step, "step", .names = build_step_names, .limit = STEP_LOAD + 1) \
	FIELD(enum build_form, form, "form", .names = build_form_names, .limit = FORM_LINKED + 1) \
	FIELD(const char *, flags, "flags") \
	FIELD(const char *, recorded_flags, NO_KEY, .never_null = true) \
	/* A build is not tried if all its launches are skipped. */ \
	FIELD(bool, was_tried, NO_KEY) \
	FIELD(const char *, log, "log")

/* How the replay made one recorded build. */
struct build_info {
	BUILD_INFO_FIELDS
};

/* Keys go into the capture's entry of `files` in JSON. See replay_info_merge() for shards. */
#define REPLAY_INFO_FIELDS \
	FIELD(const char *, command_line, NO_KEY) \
	/* Why the capture is incomplete, or NULL. */ \
	FIELD(const char *, incomplete, "incomplete") \
	FIELD(bool, is_light, NO_KEY) \
	/* The launches that the capture holds, and all that the application made. */ \
	FIELD(uint64_t, launches_held, NO_KEY, .same_in_all_shards = true) \
	FIELD(uint64_t, launches_made, NO_KEY, .same_in_all_shards = true) \
	/* The device on which the first launch was recorded. */ \
	LOCAL_FIELD(const struct device *, recorded) \
	/* A word for --device that picks another device than `recorded`, or NULL. */ \
	FIELD(const char *, other_device, NO_KEY) \
	/* See replayer_has_globals() and replayer_took_recorded_results(). */ \
	FIELD(bool, has_globals, NO_KEY) \
	FIELD(bool, took_recorded_results, NO_KEY) \
	LIST_FIELD(struct build_info, builds, build_count, NO_KEY) \
	/* The texts belong to the replayer, so the arena of these notes must not be freed. */ \
	FIELD(struct notes, notes, NO_KEY) \
	/* The launches whose kernel printed text. */ \
	FIELD(uint64_t, printing_launches, NO_KEY)

/* Start with it zeroed. */
struct replay_info {
	REPLAY_INFO_FIELDS
};

void replay_info_add_launch(struct replay_info *info, const struct launch_result *result);
/* Fills in the rest after the last launch. The info needs the reader, the replayer and `arena`. */
void replay_info_finish(struct replay_info *info, const struct reader *reader,
			const struct replayer *replayer, const struct catalog *catalog,
			struct arena *arena);
/*
 * Adds the info of the next shard of the same capture. Counts are added up, a boolean is true if it
 * is in any shard, a double is the largest, and anything else is the first that is not empty.
 * Builds and notes are joined without repeats. Texts are not copied.
 */
void replay_info_merge(struct replay_info *info, const struct replay_info *next,
		       struct arena *arena);
