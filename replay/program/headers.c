#include "replay/program/headers.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/must.h"
#include "driver/includes.h"
#include "driver/process.h"
#include "replay/program/sources.h"

struct search {
	const struct build *recorded;
	const char *working_directory;
	/* The folder of the --source file, or NULL. */
	const char *source_directory;
	struct arena *arena;
};

static bool is_header(const struct build_input *input)
{
	return input->role == INPUT_FILE || input->role == INPUT_HEADER;
}

/* NULL unless there is such a file. */
static const char *file_in(const char *directory, const char *name, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	const char *path = must(path_normalize(directory, name, &scratch));
	struct stat info;

	return stat(path, &info) == 0 && S_ISREG(info.st_mode) ? must(arena_strdup(arena, path))
							       : NULL;
}

/* Whether the path of another recorded file ends in `tail` too, which starts with a slash. */
static bool is_ambiguous(const struct build *build, const char *path, const char *tail)
{
	for (size_t i = 0; i < build->input_count; i++) {
		const char *other = build->inputs[i].name;

		if (is_header(&build->inputs[i]) && strcmp(other, path) != 0 &&
		    strlen(other) >= strlen(tail) &&
		    strcmp(strchr(other, '\0') - strlen(tail), tail) == 0)
			return true;
	}
	return false;
}

/* The nearest folder wins, and there the longest tail. A bare name counts only in the nearest. */
static const char *near_source(const struct search *search, const char *path)
{
	SCOPED_ARENA(scratch);

	for (const char *folder = search->source_directory; folder && folder[0] && folder[1];
	     folder = must(path_directory(folder, &scratch)))
		for (const char *tail = path; tail; tail = strchr(tail + 1, '/')) {
			bool may_match =
				folder == search->source_directory || strchr(tail + 1, '/');
			const char *found =
				may_match ? file_in(folder, tail + 1, search->arena) : NULL;

			if (found && !is_ambiguous(search->recorded, path, tail))
				return found;
		}
	return NULL;
}

static const char *recorded_directory(const struct build *build)
{
	return build->directory ? build->directory : "/";
}

static const char *locate(void *context, const char *recorded_path)
{
	SCOPED_ARENA(scratch);
	const struct search *search = context;
	const char *directory = recorded_directory(search->recorded);
	const char *path = must(path_normalize(directory, recorded_path, &scratch));
	const char *found = near_source(search, path);
	size_t length = strlen(directory);

	/* Not yet normalised, so that "-I ../include" is relative to the working directory too. */
	if (!found && strncmp(recorded_path, directory, length) == 0 &&
	    recorded_path[length] == '/')
		found = file_in(search->working_directory, recorded_path + length + 1,
				search->arena);
	return found ? found : file_in("/", path, search->arena);
}

static char *read_header(const char *file, size_t limit, size_t *size, struct arena *arena)
{
	struct error ignored;

	return file_read(file, limit, size, arena, &ignored);
}

static void refresh(struct search *search, struct build_input *input, struct notes *notes)
{
	const char *path = locate(search, input->name);
	struct bytes text = {0};

	if (path)
		text.data = read_header(path, INCLUDED_FILE_LIMIT, &text.size, search->arena);
	if (!text.data) {
		notes_add(notes, "%s is not found here, so it comes from the capture", input->name);
	} else if (!bytes_equal(text, input->data)) {
		notes_add(notes, "%s has changed since the recording, and is included as it is now",
			  path);
		input->data = text;
	}
}

const struct build *with_current_headers(const struct build *build, const struct source_edit *edit,
					 struct flags flags, struct notes *notes,
					 struct arena *arena)
{
	struct search search = {build, must(process_directory(arena)), .arena = arena};
	struct build *current = must(arena_copy(arena, build, sizeof *build));
	struct build scanned = {.code = edit ? edit->text : build_source(build),
				.requested = must(flags_join(&flags, arena)),
				.directory = recorded_directory(build)};

	if (edit)
		search.source_directory = must(path_directory(
			must(path_normalize(search.working_directory, edit->path, arena)), arena));
	for (size_t i = 0; i < build->input_count; i++) {
		struct build_input *input = APPEND(arena, scanned.inputs, scanned.input_count);

		*input = build->inputs[i];
		if (edit && is_header(input))
			refresh(&search, input, notes);
	}
	includes_embed(&scanned, (struct include_files){read_header, locate, &search}, arena);
	must_succeed(!arena->failed);
	current->inputs = scanned.inputs;
	current->input_count = scanned.input_count;
	return current;
}
