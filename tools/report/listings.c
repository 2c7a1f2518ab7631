#include "tools/report/listings.h"

#include "lib/program/build_source.h"
#include "lib/util/util.h"
#include "tools/report/embedded_json.h"
#include "tools/view/field.h"

#define MAX_NAME_LENGTH 300
/* A shorter excerpt is not worth showing. */
#define MIN_EXCERPT_SIZE 256

static void cite(struct listings *listings, struct listing wanted, uint64_t last_line,
		 json_t *object)
{
	size_t i = 0;

	while (i < listings->count && !bytes_equal(listings->items[i].text, wanted.text))
		i++;
	if (i == listings->count)
		*APPEND(&listings->arena, listings->items, listings->count) = wanted;
	else if (wanted.has_finding && !listings->items[i].has_finding)
		listings->items[i] = wanted;
	json_set(object, "source",
		 json_pack("{so so so}", "listing", json_unsigned(i), "line",
			   json_unsigned(wanted.line), "last_line", json_unsigned(last_line)));
}

/* The build that compiled the kernel's source, if there is one; else the kernel's own. */
static const struct build *find_build(struct types *types, uint64_t launch,
				      const struct signature **signature, struct error *err)
{
	SCOPED_ARENA(arena);
	struct reader *reader = types_reader(types);
	struct command command;
	int found = reader_next_launch(reader, launch, &command, &arena, err);

	if (!found)
		error_set(err, "%s has lost a launch", reader_path(reader));
	if (found <= 0)
		return NULL;

	const struct kernel *kernel = reader_kernel(reader, command.launch.kernel, err);
	if (!kernel)
		return NULL;
	*signature = types_signature(types, &command, err);
	if (!*signature)
		return NULL;
	return reader_build(reader, (*signature)->build ? (*signature)->build : kernel->build, err);
}

int listings_cite_kernel(struct listings *listings, struct types *types, uint64_t launch,
			 json_t *object, struct error *err)
{
	const struct signature *signature;
	const struct build *build = find_build(types, launch, &signature, err);

	if (!build)
		return -1;
	if (build->form == FORM_SOURCE)
		cite(listings,
		     (struct listing){build->program, NULL, build_source(build),
				      signature->first_line, false},
		     signature->last_line, object);
	return 0;
}

/* The compiler may know a file by less than its whole path. */
static bool is_input_named(const struct build_input *input, const char *file)
{
	if (input->role != INPUT_FILE && input->role != INPUT_HEADER)
		return false;

	size_t length = strlen(input->name), tail = strlen(file);
	return length >= tail && strcmp(input->name + length - tail, file) == 0 &&
	       (length == tail || input->name[length - tail - 1] == '/');
}

int listings_cite_line(struct listings *listings, struct types *types, uint64_t launch,
		       const char *file, uint64_t line, json_t *object, struct error *err)
{
	const struct signature *signature;
	const struct build *build = find_build(types, launch, &signature, err);

	if (!build)
		return -1;

	struct listing listing = {build->program, .line = line, .has_finding = true};
	if (!file && build->form == FORM_SOURCE)
		listing.text = build->code;
	for (size_t i = 0; file && i < build->input_count && !listing.file; i++)
		if (is_input_named(&build->inputs[i], file)) {
			listing.file = build->inputs[i].name;
			listing.text = build->inputs[i].data;
		}
	if (listing.text.data)
		cite(listings, listing, line, object);
	return 0;
}

/* An excerpt of whole lines and at most `size` bytes, about a third of it before the cited line. */
static json_t *excerpt_json(const struct listing *listing, size_t size)
{
	SCOPED_ARENA(arena);
	const char *text = listing->text.data, *end = text + listing->text.size, *cited = text;
	uint64_t line = 1;

	for (; line < listing->line; line++) {
		const char *newline = memchr(cited, '\n', (size_t)(end - cited));

		if (!newline)
			break;
		cited = newline + 1;
	}

	const char *start = cited;
	for (; start > text; line--) {
		const char *newline = memrchr(text, '\n', (size_t)(start - 1 - text));
		const char *previous = newline ? newline + 1 : text;

		if ((size_t)(cited - previous) > size / 3 && (size_t)(end - previous) > size)
			break;
		start = previous;
	}

	size_t length = MIN(size, (size_t)(end - start));
	if (start + length < end) {
		const char *newline = memrchr(cited, '\n', (size_t)(start + length - cited));

		if (newline)
			length = (size_t)(newline - start);
	}
	return must(json_pack(
		"{so so so so sb}", "program", json_unsigned(listing->program), "file",
		json_text(listing->file ? abridged(listing->file, MAX_NAME_LENGTH, &arena) : NULL),
		"first_line", json_unsigned(line), "text", json_text_sized(start, length), "whole",
		length == listing->text.size));
}

static json_t *listing_json(const struct listing *listing, size_t room)
{
	for (size_t size = room; size >= MIN_EXCERPT_SIZE; size /= 2) {
		json_t *excerpt = excerpt_json(listing, size);

		if (embedded_json_size(excerpt) <= room)
			return excerpt;
		json_decref(excerpt);
	}
	return json_null();
}

json_t *listings_json(const struct listings *listings, size_t room)
{
	json_t *list = must(json_array());
	size_t left = listings->count;

	for (size_t i = 0; i < listings->count; i++)
		json_append(list, json_null());
	/* Texts with findings come first. Each may take twice its share of the remaining room. */
	for (int has_finding = 1; has_finding >= 0; has_finding--)
		for (size_t i = 0; i < listings->count; i++) {
			if (listings->items[i].has_finding != has_finding)
				continue;

			json_t *item = listing_json(&listings->items[i], room / (left / 2 + 1));
			left--;
			room -= MIN(room, embedded_json_size(item));
			must_succeed(json_array_set_new(list, i, item) == 0);
		}
	return list;
}
