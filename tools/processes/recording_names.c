#include "tools/processes/recording_names.h"

#include <sys/stat.h>

#include "lib/base/shim_settings.h"
#include "lib/util/map.h"
#include "lib/util/util.h"
#include "replay/sequence/lookahead.h"
#include "replay/sequence/option_check.h"
#include "tools/subcommand.h"
#include "tools/view/field.h"

struct recording recording_named(const char *name, struct arena *arena)
{
	struct recording recording;

	must_succeed(recording_find(&recording, name, arena));
	return recording;
}

bool may_have_launch(struct reader *reader, const struct selection *selection)
{
	struct lookahead lookahead = {reader, .selection = selection};
	struct upcoming_command *first;
	struct error ignored;
	int found = lookahead_take(&lookahead, &first, &ignored);

	lookahead_free(&lookahead);
	return found != 0;
}

const char *recording_capture_with(const struct recording *recording,
				   const struct selection *selection)
{
	const char *first = NULL;

	for (size_t i = 0; recording->count > 1 && i < recording->count; i++) {
		struct error ignored;
		struct reader *reader = reader_open(recording->paths[i], &ignored);
		bool has_launch = !reader || may_have_launch(reader, selection);

		reader_close(reader);
		if (has_launch && first) {
			print_diagnostic("taking launches from %s; name another process, such as "
					 "%s, for its own",
					 first, recording->paths[i]);
			break;
		}
		if (has_launch)
			first = recording->paths[i];
	}
	return first ? first : recording->paths[0];
}

/* Adds a file to the set. Returns false if it was there already, under any name. */
static bool mark_file(struct map *files, const char *path)
{
	struct stat info;

	if (stat(path, &info) != 0)
		return true;

	uint64_t key[] = {info.st_dev, info.st_ino};
	return map_mark(files, key, sizeof key);
}

static bool has_later_process_among(const struct recording *recording, char *const *names,
				    size_t count)
{
	struct map files = {0};
	bool found = false;

	for (size_t i = 0; i < count; i++)
		mark_file(&files, names[i]);
	for (size_t i = 1; i < recording->count; i++)
		found |= !mark_file(&files, recording->paths[i]);
	map_free(&files);
	return found;
}

struct recording *recordings_named(char *const *names, size_t count, struct arena *arena)
{
	struct recording *recordings = must(arena_alloc(arena, count, sizeof *recordings));

	for (size_t i = 0; i < count; i++) {
		recordings[i] = recording_named(names[i], arena);
		if (has_later_process_among(&recordings[i], names, count))
			recordings[i] = (struct recording){recordings[i].paths, .count = 1};
	}
	return recordings;
}

int recordings_refuse_unmatched(char *const *names, size_t count, const struct selection *selection,
				const struct side *side, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct recording *recordings = recordings_named(names, count, &arena);
	struct recording all = {0};

	for (size_t i = 0; i < count; i++)
		for (size_t at = 0; at < recordings[i].count; at++)
			*APPEND(&arena, all.paths, all.count) = recordings[i].paths[at];
	return check_options_match(all.paths, all.count, selection, side, err);
}

const char *recording_missing_text(const struct recording *recording, struct arena *arena)
{
	return must(arena_printf(
		arena, "its recording lacks %s with launches; %s names the first process alone",
		counted(recording->missing, "other capture", "other captures", arena),
		(char *)must(output_numbered(recording->paths[0], 1, arena))));
}

struct recording recordings_joined(char *const *names, size_t count, struct arena *arena)
{
	struct recording all = {0};
	struct map files = {0};

	for (size_t i = 0; i < count; i++)
		mark_file(&files, names[i]);
	for (size_t i = 0; i < count; i++) {
		struct recording one = recording_named(names[i], arena);

		for (size_t at = 0; at < one.count; at++)
			if (mark_file(&files, one.paths[at]) ||
			    strcmp(one.paths[at], names[i]) == 0)
				*APPEND(arena, all.paths, all.count) = one.paths[at];
		if (one.missing) {
			print_diagnostic("%s: %s", one.paths[0],
					 recording_missing_text(&one, arena));
			*APPEND(arena, all.paths, all.count) = one.unused_path;
		}
	}
	map_free(&files);
	return all;
}
