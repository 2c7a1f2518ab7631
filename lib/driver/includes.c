/* Scans the source, and each file that it finds, until no new file turns up. */
#include "lib/driver/includes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/directive.h"
#include "lib/base/file.h"
#include "lib/base/flags.h"
#include "lib/driver/include_names.h"

#define MAX_INPUTS 16384

/* An #include whose operand is made of macros. It is resolved once the definitions are known. */
struct computed_include {
	const char *directory, *operand;
};

struct include_scan {
	struct build *build;
	struct include_files files;
	struct arena *arena;
	/* The search path: the build's working directory, and those of -I and the like. */
	const char **directories;
	size_t directory_count;
	struct include_macros macros;
	struct computed_include *computed;
	size_t computed_count;
	/* The directory of the file whose #include is being followed. */
	const char *current_directory;
};

static bool is_embedded(const struct build *build, enum input_role role, const char *path)
{
	for (size_t i = 0; i < build->input_count; i++)
		if (build->inputs[i].role == role && strcmp(build->inputs[i].name, path) == 0)
			return true;
	return false;
}

static void add_input(struct include_scan *scan, struct build_input input)
{
	struct build *build = scan->build;
	struct build_input *inputs =
		arena_grow(scan->arena, build->inputs, build->input_count, sizeof input);

	if (inputs) {
		inputs[build->input_count++] = input;
		build->inputs = inputs;
	}
}

/* A compiler finds "a/../b.h" only if the directory "a" exists, so that is recorded too. */
static void embed_directories_before_dotdot(struct include_scan *scan, const char *path)
{
	for (const char *at = path; (at = strstr(at, "/../")); at++) {
		const char *prefix = arena_copy(scan->arena, path, (size_t)(at - path));
		const char *name = prefix ? path_normalize("/", prefix, scan->arena) : NULL;

		if (name && !is_embedded(scan->build, INPUT_DIRECTORY, name))
			add_input(scan,
				  (struct build_input){.role = INPUT_DIRECTORY, .name = name});
	}
}

static void embed_file_if_present(struct include_scan *scan, const char *directory,
				  const char *name)
{
	SCOPED_ARENA(scratch);
	const char *path = name[0] == '/' ? name : arena_printf(&scratch, "%s/%s", directory, name);
	const char *file =
		path && scan->files.locate ? scan->files.locate(scan->files.context, path) : path;
	struct build_input input = {.role = INPUT_FILE};
	struct stat info;

	if (!file || stat(file, &info) < 0 || !S_ISREG(info.st_mode) ||
	    scan->build->input_count >= MAX_INPUTS)
		return;
	embed_directories_before_dotdot(scan, path);
	input.name = path_normalize("/", path, scan->arena);
	if (!input.name || is_embedded(scan->build, INPUT_FILE, input.name))
		return;
	input.data.data =
		scan->files.read(file, MAX_INCLUDED_FILE_SIZE, &input.data.size, scan->arena);
	if (input.data.data)
		add_input(scan, input);
}

/* Drivers differ in the order in which they search, so every match is kept. */
static void embed_all_matches(void *context, const char *name)
{
	struct include_scan *scan = context;

	embed_file_if_present(scan, scan->current_directory, name);
	for (size_t i = 0; name[0] != '/' && i < scan->directory_count; i++)
		embed_file_if_present(scan, scan->directories[i], name);
}

static void add_computed(struct include_scan *scan, struct computed_include include)
{
	scan->computed =
		arena_grow(scan->arena, scan->computed, scan->computed_count, sizeof include);
	if (scan->computed)
		scan->computed[scan->computed_count++] = include;
}

static void scan_text(struct include_scan *scan, struct bytes text, const char *directory)
{
	const char *cursor = text.data, *end = cursor + text.size;
	struct directive directive;

	while (text.data && directory && !scan->arena->failed &&
	       directive_next(&cursor, end, &directive)) {
		const char *operand = arena_copy(scan->arena, directive.operand, directive.length);

		scan->current_directory = directory;
		if (!operand)
			return;
		if (directive.kind == DIRECTIVE_DEFINE) {
			include_macros_add(&scan->macros, operand, scan->arena);
		} else if (operand[0] == '"' || operand[0] == '<') {
			include_names(&scan->macros, operand, embed_all_matches, scan);
		} else {
			add_computed(scan, (struct computed_include){directory, operand});
		}
	}
}

static void add_directory(struct include_scan *scan, const char *path)
{
	const char *absolute =
		path[0] == '/' ? path
			       : arena_printf(scan->arena, "%s/%s", scan->build->directory, path);

	for (size_t i = 0; absolute && i < scan->directory_count; i++)
		if (strcmp(scan->directories[i], absolute) == 0)
			return;
	scan->directories =
		arena_grow(scan->arena, scan->directories, scan->directory_count, sizeof absolute);
	if (scan->directories)
		scan->directories[scan->directory_count++] = absolute;
}

static void read_flags(struct include_scan *scan, const char *options)
{
	struct flags flags = {0};

	flags_parse(&flags, options, scan->arena);
	for (size_t i = 0; i < flags.count && !scan->arena->failed; i++) {
		const struct flag *flag = &flags.items[i];

		if (!flag->value)
			continue;
		if (strcmp(flag->name, "-D") == 0)
			include_macros_add(&scan->macros, flag->value, scan->arena);
		else if (strcmp(flag->name, "-include") == 0)
			embed_all_matches(scan, flag->value);
		else if (strcmp(flag->name, "-I") == 0 || strncmp(flag->name, "-i", 2) == 0)
			add_directory(scan, flag->value);
	}
}

void includes_embed(struct build *build, struct include_files files, struct arena *arena)
{
	struct include_scan scan = {build, files, arena, .current_directory = build->directory};
	size_t scanned = 0;

	add_directory(&scan, build->directory);
	read_flags(&scan, build->requested);
	read_flags(&scan, build->passed);
	read_flags(&scan, build->reported);
	read_flags(&scan, getenv("OCLGRIND_BUILD_OPTIONS"));
	scan_text(&scan, build->code, build->directory);
	if (build->swapped_code.data)
		scan_text(&scan, build->swapped_code, build->directory);
	do {
		for (; scanned < build->input_count; scanned++) {
			struct build_input input = build->inputs[scanned];

			scan_text(&scan, input.data,
				  input.role == INPUT_FILE ? path_directory(input.name, arena)
							   : build->directory);
		}
		/* The files just scanned may have defined the macros of a computed #include. */
		for (size_t i = 0; i < scan.computed_count && !arena->failed; i++) {
			scan.current_directory = scan.computed[i].directory;
			include_names(&scan.macros, scan.computed[i].operand, embed_all_matches,
				      &scan);
		}
	} while (scanned < build->input_count);
}
