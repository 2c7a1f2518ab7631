#include "replay/sequence/shard/shard_file.h"

#include <errno.h>

#include "lib/base/file.h"
#include "lib/compare/compare_options.h"
#include "lib/compare/expectation.h"
#include "lib/program/quirks.h"
#include "lib/util/text_buffer.h"
#include "tools/shard/code_result.h"
#include "tools/shard/code_setting.h"
#include "tools/subcommand.h"

/* The file is these two, the heading, the events, and the digest of all that. */
#define MAGIC "cldiverge results\n"
#define VERSION_LINE PACKAGE_VERSION ", layout 3\n"
#define LARGEST_FILE GIB(16)

struct shard_writer {
	/* The request is copied only at the end, when it is known which rules were used. */
	const struct replay_request *request;
	struct shard_file file;
	struct text_buffer buffer;
};

static void code_heading(struct codec *codec, struct shard_file *file)
{
	code_request(codec, &file->request);
	code_split(codec, &file->split);
	code_digest(codec, &file->options);
	CODE_ARRAY(codec, file->device_pairs, file->device_pair_count);
	for (size_t i = 0; i < file->device_pair_count; i++) {
		code_device(codec, &file->device_pairs[i].recorded);
		code_target(codec, &file->device_pairs[i].target);
	}
}

/* For a launch, `pair` and `kernel` stand for what its result points to. */
static void code_event(struct codec *codec, struct replay_event *event, size_t *pair,
		       const char **kernel)
{
	CODE_AT_MOST(codec, event->kind, EVENT_KINDS - 1);
	CODE(codec, event->portion);
	if (event->kind == EVENT_LAUNCH) {
		CODE(codec, *pair);
		code_result(codec, &event->result, kernel);
	} else if (event->kind == EVENT_END) {
		code_info(codec, &event->info);
	} else {
		code_name(codec, &event->error);
	}
}

static struct digest digest_of_options(const struct replay_request *request)
{
	struct digest digest = digest_of(&request->chain, sizeof request->chain);

	digest_fold(&digest, &request->repeat, sizeof request->repeat);
	for (size_t i = 0; i < request->word_count; i++)
		if (!strcmp(request->words[i], "--device") || !strcmp(request->words[i], "--icd"))
			i++;
		else
			digest_fold_text(&digest, request->words[i]);
	for (size_t i = 0; i < request->side.edit_count; i++)
		digest_fold(&digest, request->side.edits[i].text.data,
			    request->side.edits[i].text.size);
	for (const struct rule *rule = request->compare_options.rules; rule; rule = rule->next)
		if (rule->expectation)
			digest_fold(&digest, &rule->expectation->digest, sizeof digest);
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		digest_fold_text(&digest, getenv(variable->name));
	digest_fold_text(&digest, request->output.launches);
	digest_fold_text(&digest, request->output.kernels);
	return digest;
}

int shard_file_remove_old(const char *path, struct error *err)
{
	SCOPED_ARENA(arena);
	char start[sizeof MAGIC] = "";
	FILE *old = fopen(path, "re");

	if (old) {
		bool is_results = fread(start, 1, strlen(MAGIC), old) && !strcmp(start, MAGIC);

		fclose(old);
		if (!is_results)
			return fail(err, "%s exists, and does not hold a replay's results", path);
	}
	if ((old ? unlink(path) : access(must(path_directory(path, &arena)), W_OK)) < 0)
		return fail(err, "%s: %s", path, strerror(errno));
	return 0;
}

struct shard_writer *shard_writer_open(const struct replay_request *request,
				       const struct split *split, struct error *err)
{
	if (shard_file_remove_old(request->results, err) < 0)
		return NULL;

	struct shard_writer *writer = must(calloc(1, sizeof *writer));
	writer->request = request;
	writer->file.split = *split;
	writer->file.options = digest_of_options(request);
	writer->file.events.out = text_buffer_open(&writer->buffer);
	return writer;
}

static size_t device_pair_index(struct shard_file *file, const struct launch_result *result)
{
	struct arena *arena = &file->arena;

	for (size_t i = 0; i < file->device_pair_count; i++) {
		const struct saved_device_pair *pair = &file->device_pairs[i];

		if (pair->shown == result->target && pair->recorded.id == result->recorded->id &&
		    device_is_same(&pair->recorded, result->recorded))
			return i;
	}
	*APPEND(arena, file->device_pairs, file->device_pair_count) = (struct saved_device_pair){
		*(struct device *)must(record_copy(RECORD_DEVICE, result->recorded, arena)),
		*result->target, result->target};
	return file->device_pair_count - 1;
}

void shard_writer_add_event(struct shard_writer *writer, struct replay_event *event)
{
	struct shard_file *file = &writer->file;
	bool is_launch = event->kind == EVENT_LAUNCH;
	size_t pair = is_launch ? device_pair_index(file, &event->result) : 0;
	const char *kernel = is_launch ? event->result.kernel->name : NULL;

	if (event->kind == EVENT_ERROR)
		print_diagnostic("%s", event->error);
	code_event(&file->events, event, &pair, &kernel);
}

int shard_writer_close(struct shard_writer *writer, struct error *err)
{
	struct shard_file *file = &writer->file;
	const char *path = writer->request->results;
	struct bytes events = text_buffer_close(&writer->buffer, &file->arena);
	struct text_buffer whole;
	struct codec codec = {.out = text_buffer_open(&whole)};

	file->request = *writer->request;
	fputs(MAGIC VERSION_LINE, codec.out);
	code_heading(&codec, file);
	fwrite(events.data, 1, events.size, codec.out);
	must_succeed(fflush(codec.out) == 0);
	fwrite(digest_of(whole.data, whole.size).bytes, sizeof(struct digest), 1, codec.out);
	must_succeed(fclose(codec.out) == 0);

	int status = file_publish(path, whole.data, whole.size)
			     ? 0
			     : fail(err, "%s: %s", path, strerror(errno));
	free(whole.data);
	shard_file_free(file);
	free(writer);
	return status;
}

static int check_codec(const struct shard_file *file, struct error *err)
{
	return file->events.failed ? fail(err, "%s is damaged", file->path) : 0;
}

int shard_file_read(struct shard_file *file, const char *path, struct error *err)
{
	struct codec *codec = &file->events;
	struct digest digest;
	size_t size;

	*file = (struct shard_file){.path = path};

	const char *data = file_read(path, LARGEST_FILE, &size, &file->arena, err);
	if (!data)
		return -1;
	if (strncmp(data, MAGIC, strlen(MAGIC)) != 0)
		return fail(err, "%s was not written by 'cldiverge replay --results'", path);
	if (size < strlen(MAGIC VERSION_LINE) + sizeof digest)
		return fail(err, "%s is cut short", path);
	if (strncmp(data, MAGIC VERSION_LINE, strlen(MAGIC VERSION_LINE)) != 0)
		return fail(err, "%s was written by another version of cldiverge", path);
	size -= sizeof digest;
	memcpy(&digest, data + size, sizeof digest);
	*codec = (struct codec){NULL, data + strlen(MAGIC VERSION_LINE), data + size, &file->arena,
				!digest_matches(digest, data, size)};
	code_heading(codec, file);
	for (size_t i = 0; i < file->device_pair_count; i++)
		file->device_pairs[i].shown = &file->device_pairs[i].target;
	return check_codec(file, err);
}

static const struct kernel *kernel_named(struct shard_file *file, const char *name)
{
	struct kernel *kernel = map_get(&file->kernels, name, strlen(name), sizeof *kernel);

	kernel->name = name;
	return kernel;
}

int shard_file_next(struct shard_file *file, struct replay_event *event, struct error *err)
{
	struct codec *codec = &file->events;
	const char *kernel = "";
	size_t pair = 0;

	*event = (struct replay_event){0};
	if (codec->at == codec->end)
		return 0;
	codec->arena = &event->arena;
	code_event(codec, event, &pair, &kernel);
	code_require(codec, event->portion < file->split.count && (event->kind != EVENT_LAUNCH ||
								   pair < file->device_pair_count));
	if (check_codec(file, err) < 0)
		return -1;
	if (event->kind == EVENT_LAUNCH) {
		event->result.kernel = kernel_named(file, kernel);
		event->result.recorded = &file->device_pairs[pair].recorded;
		event->result.target = file->device_pairs[pair].shown;
	}
	return 1;
}

void shard_file_free(struct shard_file *file)
{
	map_free(&file->kernels);
	arena_free(&file->arena);
}
