/* Writes embedded files to disk, and finds the absolute paths in directives and flags. */
#include "lib/program/include_tree.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/base/directive.h"
#include "lib/base/file.h"
#include "lib/util/scratch.h"
#include "lib/util/text_buffer.h"
#include "lib/util/util.h"

static bool is_embedded(const struct build_input *input)
{
	return input->role == INPUT_FILE || input->role == INPUT_DIRECTORY;
}

/* Whether an absolute path names something embedded, or a folder above it. */
static bool leads_to_embedded(const struct build *build, const char *start, size_t length)
{
	SCOPED_ARENA(arena);

	if (length >= PATH_MAX)
		return false;

	const char *path =
		must(path_normalize("/", must(arena_copy(&arena, start, length)), &arena));
	length = path[1] ? strlen(path) : 0;
	for (size_t i = 0; i < build->input_count; i++) {
		const char *name = build->inputs[i].name;

		if (is_embedded(&build->inputs[i]) && strncmp(name, path, length) == 0 &&
		    (!name[length] || name[length] == '/'))
			return true;
	}
	return false;
}

/* The length of an absolute path at `at`; 0 if the slash may be a division or start a comment. */
static size_t path_length(const char *body, const char *at, const char *end)
{
	const char *before = at, *stop = at;

	while (before > body && isblank((unsigned char)before[-1]))
		before--;
	if (*at != '/' || (before > body && !strchr("\"'<(,", before[-1])))
		return 0;

	bool quoted = at > body && strchr("\"<", at[-1]);
	while (stop < end && !strchr(quoted ? "\">\\" : "\"'\\), \t", *stop))
		stop++;
	if (stop - at < 2 || (!quoted && strchr("/*", at[1])))
		return 0;
	return (size_t)(stop - at);
}

/* Copies the body of a macro, or the operand of an #include, with its paths redirected. */
static void redirect_body(const struct include_tree *tree, const char *body, const char *end,
			  FILE *out)
{
	for (const char *at = body; at < end;) {
		size_t length = *at == '/' ? path_length(body, at, end) : 0;

		if (length && leads_to_embedded(tree->build, at, length))
			fputs(tree->root, out);
		at += fwrite(at, 1, MAX(length, 1), out);
		must_succeed(!ferror(out));
	}
}

static const char *directive_body(const struct directive *directive)
{
	const char *at = directive->operand, *end = at + directive->length;

	if (directive->kind == DIRECTIVE_INCLUDE)
		return at;
	while (at < end && (isalnum((unsigned char)*at) || *at == '_'))
		at++;

	const char *close = at < end && *at == '(' ? memchr(at, ')', (size_t)(end - at)) : NULL;
	return close ? close + 1 : at;
}

struct bytes include_tree_redirect_text(const struct include_tree *tree, struct bytes text,
					struct arena *arena)
{
	if (!tree->root || !text.size)
		return text;

	const char *copied = text.data, *cursor = copied, *end = copied + text.size;
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);
	for (struct directive directive; directive_next(&cursor, end, &directive);
	     copied = cursor) {
		const char *body = directive_body(&directive);

		fwrite(copied, 1, (size_t)(body - copied), out);
		redirect_body(tree, body, cursor, out);
	}
	fwrite(copied, 1, (size_t)(end - copied), out);
	return text_buffer_close(&buffer, arena);
}

static const char *redirect_flag(const struct include_tree *tree, const struct flag *flag,
				 struct arena *arena)
{
	const char *equals = strchr(flag->text, '=');

	if (strcmp(flag->name, "-D") == 0 && equals) {
		struct text_buffer buffer;

		fwrite(flag->text, 1, (size_t)(equals + 1 - flag->text), text_buffer_open(&buffer));
		redirect_body(tree, equals + 1, strchr(equals, '\0'), buffer.out);
		return text_buffer_close(&buffer, arena).data;
	}
	if (!flag_takes_path(flag) || !flag->value || flag->value[0] != '/' ||
	    !leads_to_embedded(tree->build, flag->value, strlen(flag->value)))
		return flag->text;

	/* PoCL 3 does not understand quotes, so they are added only if the path needs them. */
	const char *quote = strpbrk(flag->value, " \t") ? "\"" : "";
	return must(arena_printf(arena, "%s %s%s%s%s", flag->name, quote, tree->root, flag->value,
				 quote));
}

struct flags include_tree_redirect_flags(const struct include_tree *tree, struct flags flags,
					 struct arena *arena)
{
	struct flags redirected = {0};

	if (!tree->root)
		return flags;
	for (size_t i = 0; i < flags.count; i++)
		must_succeed(flags_parse(&redirected, redirect_flag(tree, &flags.items[i], arena),
					 arena));
	return redirected;
}

const char *include_tree_restore_paths(const struct include_tree *tree, const char *log,
				       struct arena *arena)
{
	if (!tree->root)
		return log;

	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);
	for (const char *at; (at = strstr(log, tree->root)); log = at + strlen(tree->root))
		fwrite(log, 1, (size_t)(at - log), out);
	fputs(log, out);
	return text_buffer_close(&buffer, arena).data;
}

/* Creates every folder in `path`, up to its last slash. */
static bool make_folders(const struct include_tree *tree, char *path)
{
	for (char *slash = strchr(path + strlen(tree->root), '/'); slash;
	     slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		bool made = mkdir(path, 0700) == 0 || errno == EEXIST;
		*slash = '/';
		if (!made)
			return false;
	}
	return true;
}

/* `text` is NULL for a folder. */
static int write_entry(const struct include_tree *tree, const char *name, const struct bytes *text,
		       struct error *err)
{
	SCOPED_ARENA(arena);
	char *path = must(arena_printf(&arena, "%s%s%s", tree->root, name, text ? "" : "/"));
	bool done = make_folders(tree, path);

	if (done && text && access(path, F_OK) != 0) {
		struct bytes redirected = include_tree_redirect_text(tree, *text, &arena);

		done = file_publish(path, redirected.data, redirected.size);
	}
	return done ? 0 : fail(err, "unpacking %s: %s", name, strerror(errno));
}

int include_tree_unpack(struct include_tree *tree, const struct build *build, struct arena *arena,
			struct error *err)
{
	uint64_t checksum = 0;
	bool any = false;

	*tree = (struct include_tree){.build = build};
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (!is_embedded(input))
			continue;
		any = true;
		checksum = checksum_add(checksum, input->name, strlen(input->name) + 1);
		checksum = checksum_add(checksum, input->data.data, input->data.size);
	}
	if (!any)
		return 0;

	const char *scratch = scratch_folder(err);
	if (!scratch)
		return -1;

	const char *directory =
		must(path_normalize("/", build->directory ? build->directory : "/", arena));
	tree->root = must(arena_printf(arena, "%s/m%016" PRIx64, scratch, checksum));
	tree->directory = must(arena_printf(arena, "%s%s", tree->root, directory));
	for (size_t i = 0; i < build->input_count; i++) {
		const struct build_input *input = &build->inputs[i];

		if (is_embedded(input) &&
		    write_entry(tree, input->name, input->role == INPUT_FILE ? &input->data : NULL,
				err) < 0)
			return -1;
	}
	return write_entry(tree, directory, NULL, err);
}
