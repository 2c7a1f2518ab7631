#include "replay/sequence/shard/shard_file.h"

#include <errno.h>

#include "lib/base/file.h"
#include "lib/compare/expectation.h"
#include "lib/program/quirks.h"
#include "lib/util/text_buffer.h"

#define MAGIC "cldiverge results\n"
/* Raise the layout for a change of the encoding, or of what this file encodes without a table. */
#define FIRST_LINES MAGIC PACKAGE_VERSION ", layout 4\n"
#define MAX_FILE_SIZE GIB(16)

struct shard_writer {
	const char *path;
	const struct replay_options *options;
	/* It is complete only after the last event, so the events wait in a buffer. */
	struct shard_heading heading;
	struct text_buffer events;
	struct arena arena;
};

static struct digest digest_of_tables(void)
{
	struct digest digest = {0};

	digest_fold_table(&digest, &shard_heading_fields);
	digest_fold_table(&digest, &launch_result_fields);
	digest_fold_table(&digest, &replay_info_fields);
	return digest;
}

static struct digest digest_of_options(const struct replay_options *options)
{
	struct digest digest = digest_of(&options->chain, sizeof options->chain);

	digest_fold(&digest, &options->repeat, sizeof options->repeat);
	for (size_t i = 0; i < options->word_count; i++) {
		const char *word = options->words[i];

		/* Shards may name different cards. shard_check() compares the devices instead. */
		if (strcmp(word, "--device") == 0 || strcmp(word, "--icd") == 0)
			i++;
		else
			digest_fold_text(&digest, word);
	}
	for (size_t i = 0; i < options->side.edit_count; i++)
		digest_fold(&digest, options->side.edits[i].text.data,
			    options->side.edits[i].text.size);
	for (const struct rule *rule = options->compare.rules; rule; rule = rule->next)
		if (rule->expectation)
			digest_fold(&digest, &rule->expectation->digest, sizeof digest);
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		digest_fold_text(&digest, getenv(variable->name));
	digest_fold_text(&digest, options->launches);
	digest_fold_text(&digest, options->kernels);
	return digest;
}

int shard_file_remove_old(const char *path, struct error *err)
{
	SCOPED_ARENA(arena);
	char start[sizeof MAGIC] = "";
	FILE *old = fopen(path, "re");
	int status;

	if (old) {
		bool is_results = fread(start, 1, strlen(MAGIC), old) && strcmp(start, MAGIC) == 0;

		fclose(old);
		if (!is_results)
			return fail(err, "%s exists, and does not hold a replay's results", path);
		status = unlink(path);
	} else {
		status = access(must(path_directory(path, &arena)), W_OK);
	}
	return status < 0 ? fail(err, "%s: %s", path, strerror(errno)) : 0;
}

struct shard_writer *shard_writer_open(const char *path, const struct replay_options *options,
				       const struct split *split, struct error *err)
{
	if (shard_file_remove_old(path, err) < 0)
		return NULL;

	struct shard_writer *writer = must(calloc(1, sizeof *writer));
	writer->path = path;
	writer->options = options;
	writer->heading.options = *options;
	writer->heading.options_digest = digest_of_options(options);
	writer->heading.split = *split;
	text_buffer_open(&writer->events);
	return writer;
}

static size_t find_or_add_device_pair(struct shard_writer *writer,
				      const struct launch_result *result)
{
	struct shard_heading *heading = &writer->heading;

	for (size_t i = 0; i < heading->device_pair_count; i++) {
		const struct saved_device_pair *pair = &heading->device_pairs[i];

		if (pair->shown == result->target && pair->recorded.id == result->recorded->id &&
		    device_is_same(&pair->recorded, result->recorded))
			return i;
	}

	/* The capture's reader is closed before the heading is written. */
	const struct device *recorded =
		must(record_copy(RECORD_DEVICE, result->recorded, &writer->arena));
	*APPEND(&writer->arena, heading->device_pairs, heading->device_pair_count) =
		(struct saved_device_pair){*recorded, *result->target, result->target};
	return heading->device_pair_count - 1;
}

/* Of a result's local fields, reports need the launch's number, kernel name and devices. */
static void encode_launch(struct shard_writer *writer, const struct launch_result *result)
{
	FILE *out = writer->events.out;

	encode_number(out, (uint64_t)result->command.launch.number);
	encode_text(out, result->kernel->name);
	encode_number(out, find_or_add_device_pair(writer, result));
	encode_struct(out, &launch_result_fields, result);
}

void shard_writer_add_event(struct shard_writer *writer, const struct replay_event *event)
{
	FILE *out = writer->events.out;

	encode_number(out, event->kind);
	encode_number(out, event->portion);
	if (event->kind == EVENT_LAUNCH)
		encode_launch(writer, &event->result);
	else if (event->kind == EVENT_END)
		encode_struct(out, &replay_info_fields, &event->info);
	else
		encode_text(out, event->error);
}

static void write_digest(FILE *out, struct digest digest)
{
	fwrite(&digest, sizeof digest, 1, out);
}

int shard_writer_close(struct shard_writer *writer, struct error *err)
{
	struct shard_heading *heading = &writer->heading;
	struct bytes events = text_buffer_close(&writer->events, &writer->arena);
	struct text_buffer file;
	FILE *out = text_buffer_open(&file);
	int status = 0;

	for (const struct rule *rule = writer->options->compare.rules; rule; rule = rule->next)
		*APPEND(&writer->arena, heading->rules, heading->rule_count) = *rule;
	fputs(FIRST_LINES, out);
	write_digest(out, digest_of_tables());
	encode_struct(out, &shard_heading_fields, heading);
	fwrite(events.data, 1, events.size, out);
	must_succeed(fflush(out) == 0);
	write_digest(out, digest_of(file.data, file.size));
	must_succeed(fclose(out) == 0);

	if (!file_publish(writer->path, file.data, file.size))
		status = fail(err, "%s: %s", writer->path, strerror(errno));
	free(file.data);
	arena_free(&writer->arena);
	free(writer);
	return status;
}

static struct digest digest_at(const char *bytes)
{
	struct digest digest;

	memcpy(&digest, bytes, sizeof digest);
	return digest;
}

static int fail_as_damaged(const struct shard_file *file, struct error *err)
{
	return fail(err, "%s is damaged", file->path);
}

/* Sets the pointers of a decoded heading that the file does not hold. */
static void link_heading(struct shard_heading *heading)
{
	heading->options.compare.rules = heading->rules;
	for (size_t i = 1; i < heading->rule_count; i++)
		heading->rules[i - 1].next = &heading->rules[i];
	for (size_t i = 0; i < heading->device_pair_count; i++)
		heading->device_pairs[i].shown = &heading->device_pairs[i].target;
}

int shard_file_read(struct shard_file *file, const char *path, struct error *err)
{
	const size_t text_size = strlen(FIRST_LINES), digest_size = sizeof(struct digest);
	size_t size;

	*file = (struct shard_file){.path = path};

	const char *data = file_read(path, MAX_FILE_SIZE, &size, &file->arena, err);
	if (!data)
		return -1;
	if (strncmp(data, MAGIC, strlen(MAGIC)) != 0)
		return fail(err, "%s was not written by 'cldiverge replay --results'", path);
	if (size < text_size + 2 * digest_size)
		return fail(err, "%s is cut short", path);
	if (strncmp(data, FIRST_LINES, text_size) != 0 ||
	    !digest_equal(digest_at(data + text_size), digest_of_tables()))
		return fail(err, "%s was written by another version of cldiverge", path);
	size -= digest_size;
	if (!digest_matches(digest_at(data + size), data, size))
		return fail_as_damaged(file, err);

	file->events = (struct decoder){.at = data + text_size + digest_size, .end = data + size};
	decode_struct(&file->events, &shard_heading_fields, &file->heading, &file->arena);
	if (file->events.failed)
		return fail_as_damaged(file, err);
	link_heading(&file->heading);
	return 0;
}

static void decode_launch(struct shard_file *file, struct launch_result *result,
			  struct arena *arena)
{
	struct decoder *decoder = &file->events;
	uint64_t number = decode_number(decoder, INT64_MAX);
	const char *name = decode_text(decoder);
	uint64_t pair = decode_number(decoder, UINT64_MAX);

	decode_struct(decoder, &launch_result_fields, result, arena);
	if (pair >= file->heading.device_pair_count) {
		decoder->failed = true;
		return;
	}

	struct kernel *kernel = map_get(&file->kernels, name, strlen(name), sizeof *kernel);
	kernel->name = name;
	result->command.launch.number = (int64_t)number;
	result->kernel = kernel;
	result->recorded = &file->heading.device_pairs[pair].recorded;
	result->target = file->heading.device_pairs[pair].shown;
}

int shard_file_next(struct shard_file *file, struct replay_event *event, struct error *err)
{
	struct decoder *decoder = &file->events;

	*event = (struct replay_event){0};
	if (decoder->at == decoder->end)
		return 0;
	event->kind = (enum replay_event_kind)decode_number(decoder, EVENT_KINDS - 1);
	event->portion = (size_t)decode_number(decoder, SIZE_MAX);
	if (event->kind == EVENT_LAUNCH)
		decode_launch(file, &event->result, &event->arena);
	else if (event->kind == EVENT_END)
		decode_struct(decoder, &replay_info_fields, &event->info, &file->arena);
	else
		event->error = decode_text(decoder);
	if (decoder->failed || event->portion >= file->heading.split.count)
		return fail_as_damaged(file, err);
	return 1;
}

void shard_file_free(struct shard_file *file)
{
	map_free(&file->kernels);
	arena_free(&file->arena);
}
