#include "replay/runner/compile/headers.h"

#include <sys/stat.h>

#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/driver/includes.h"
#include "lib/program/build_source.h"
#include "lib/util/util.h"

struct search {
	const struct build *recorded;
	const char *working_directory;
	const char *capture;
	/* The folder and the name of the --source file, or NULL. */
	const char *source_directory, *source_name;
	/* Files beside the --source file that have the name of a header found elsewhere. */
	struct namesake {
		const char *path, *header;
	} * namesakes;
	size_t namesake_count;
	struct notes *notes;
	struct arena *arena;
};

static bool is_header(const struct build_input *input)
{
	return input->role == INPUT_FILE || input->role == INPUT_HEADER;
}

/* The path of the regular file `name` in `directory`; NULL if there is none. */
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

/*
 * Looks for the end of `path` below the --source file's folder and those above it. The nearest
 * folder wins, and there the longest end. The bare file name does not count.
 */
static const char *in_source_tree(const struct search *search, const char *path)
{
	SCOPED_ARENA(scratch);

	for (const char *folder = search->source_directory; folder && folder[0] && folder[1];
	     folder = must(path_directory(folder, &scratch)))
		for (const char *tail = path; strchr(tail + 1, '/'); tail = strchr(tail + 1, '/')) {
			const char *found = file_in(folder, tail + 1, search->arena);

			if (found && !is_ambiguous(search->recorded, path, tail))
				return found;
		}
	return NULL;
}

static const char *recorded_directory(const struct build *build)
{
	return build->directory ? build->directory : "/";
}

/* Steps 1 to 3 of headers.h. `path` is `recorded_path`, normalised. */
static const char *find_relocated(const struct search *search, const char *recorded_path,
				  const char *path)
{
	const char *directory = recorded_directory(search->recorded);
	const char *found = in_source_tree(search, path);
	size_t length = strlen(directory);

	/*
	 * The path as recorded is used, so that "-I ../include" counts as below the directory too.
	 */
	if (!found && strncmp(recorded_path, directory, length) == 0 &&
	    recorded_path[length] == '/')
		found = file_in(search->working_directory, recorded_path + length + 1,
				search->arena);
	return found ? found : file_in("/", path, search->arena);
}

static bool is_newer_than_capture(const struct search *search, const char *path)
{
	struct stat file, capture;

	if (stat(path, &file) < 0 || stat(search->capture, &capture) < 0)
		return false;
	return file.st_ctim.tv_sec != capture.st_mtim.tv_sec
		       ? file.st_ctim.tv_sec > capture.st_mtim.tv_sec
		       : file.st_ctim.tv_nsec > capture.st_mtim.tv_nsec;
}

/* Whether the file beside the source is a version of `relocated`, and no mere namesake. */
static bool supersedes(const struct search *search, const char *beside_source,
		       const char *relocated)
{
	SCOPED_ARENA(scratch);

	return file_in(must(path_directory(relocated, &scratch)), search->source_name, &scratch) ||
	       (is_newer_than_capture(search, beside_source) &&
		!is_newer_than_capture(search, relocated));
}

static const char *locate(void *context, const char *recorded_path)
{
	SCOPED_ARENA(scratch);
	struct search *search = context;
	const char *path =
		must(path_normalize(recorded_directory(search->recorded), recorded_path, &scratch));
	const char *relocated = find_relocated(search, recorded_path, path),
		   *name = strrchr(path, '/');
	const char *beside_source = search->source_directory ? file_in(search->source_directory,
								       name + 1, search->arena)
							     : NULL;

	if (!beside_source)
		return relocated;
	if (!is_ambiguous(search->recorded, path, name) &&
	    (!relocated || supersedes(search, beside_source, relocated)))
		return beside_source;
	*APPEND(search->arena, search->namesakes, search->namesake_count) = (struct namesake){
		beside_source, relocated ? relocated : must(arena_strdup(search->arena, path))};
	return relocated;
}

static char *read_header(const char *file, size_t limit, size_t *size, struct arena *arena)
{
	struct error ignored;

	return file_read(file, limit, size, arena, &ignored);
}

static void reread_header(struct search *search, struct build_input *input)
{
	struct notes *notes = search->notes;
	const char *path = locate(search, input->name);
	struct bytes text = {0};

	if (path)
		text.data = read_header(path, MAX_INCLUDED_FILE_SIZE, &text.size, search->arena);
	if (!text.data) {
		notes_add(notes, "%s is not found here, so it comes from the capture", input->name);
	} else if (!bytes_equal(text, input->data)) {
		notes_add(notes, "%s has changed since the recording, and is included as it is now",
			  path);
		input->data = text;
	}
}

static bool includes(const struct build *build, const struct build_input *header)
{
	for (size_t i = 0; i < build->input_count; i++)
		if (is_header(&build->inputs[i]) &&
		    strcmp(build->inputs[i].name, header->name) == 0 &&
		    bytes_equal(build->inputs[i].data, header->data))
			return true;
	return false;
}

/* The edit of a program that includes the same file, or NULL. */
static const struct source_edit *edit_sharing(const struct edits *edits,
					      const struct build_input *header)
{
	for (size_t i = 0; i < edits->side->edit_count && is_header(header); i++)
		if (edits->replaced[i] && includes(edits->replaced[i], header))
			return &edits->side->edits[i];
	return NULL;
}

bool shares_header_with_edit(const struct build *build, const struct edits *edits)
{
	for (size_t i = 0; i < build->input_count; i++)
		if (edit_sharing(edits, &build->inputs[i]))
			return true;
	return false;
}

static bool has_header_text(const struct build *build, struct bytes text)
{
	for (size_t i = 0; i < build->input_count; i++)
		if (is_header(&build->inputs[i]) && bytes_equal(build->inputs[i].data, text))
			return true;
	return false;
}

/*
 * Names a namesake that may hold an edit which the build lacks; or NULL. A namesake with the text
 * of a header, as recorded or as included here, holds no such edit.
 */
static const char *missed_edit(const struct search *search, const struct build *current)
{
	for (size_t i = 0; i < search->namesake_count; i++) {
		SCOPED_ARENA(scratch);
		const struct namesake *namesake = &search->namesakes[i];
		struct bytes text = {0};

		text.data =
			read_header(namesake->path, MAX_INCLUDED_FILE_SIZE, &text.size, &scratch);
		if (!text.data ||
		    !(has_header_text(search->recorded, text) || has_header_text(current, text)))
			return must(arena_printf(search->arena, "%s is included, not %s",
						 namesake->header, namesake->path));
	}
	return NULL;
}

static void search_near(struct search *search, const struct source_edit *edit)
{
	const char *path =
		must(path_normalize(search->working_directory, edit->path, search->arena));

	search->source_directory = must(path_directory(path, search->arena));
	search->source_name = strrchr(path, '/') + 1;
}

const struct build *with_current_headers(const struct build *build, const struct edits *edits,
					 struct flags flags, const char *capture,
					 const char **untested, struct notes *notes,
					 struct arena *arena)
{
	const struct source_edit *edit = edits_find(edits, build);
	struct search search = {build, must(process_directory(arena)), capture, .notes = notes,
				.arena = arena};
	struct build *current = must(arena_copy(arena, build, sizeof *build));
	struct build scanned = {.code = edit ? edit->text : build_source(build),
				.requested = must(flags_join(&flags, arena)),
				.directory = recorded_directory(build)};

	if (edit)
		search_near(&search, edit);
	for (size_t i = 0; i < build->input_count; i++) {
		struct build_input *input = APPEND(arena, scanned.inputs, scanned.input_count);

		*input = build->inputs[i];

		const struct source_edit *owner = edit ? edit : edit_sharing(edits, input);
		if (owner && is_header(input)) {
			search_near(&search, owner);
			reread_header(&search, input);
		}
	}
	includes_embed(&scanned, (struct include_files){read_header, locate, &search}, arena);
	must_succeed(!arena->failed);
	current->inputs = scanned.inputs;
	current->input_count = scanned.input_count;

	const char *missed = missed_edit(&search, current);
	if (missed) {
		notes_add(notes, "%s", missed);
		*untested = missed;
	}
	return current;
}
