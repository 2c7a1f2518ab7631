#include "tools/shard/transcript.h"

#include <errno.h>

#include "lib/base/file.h"
#include "lib/compare/expect.h"
#include "lib/compare/rule.h"
#include "lib/program/drivers.h"
#include "lib/util/buffer.h"
#include "tools/shard/code_result.h"
#include "tools/shard/code_setting.h"
#include "tools/subcommand.h"

/* The file is these two, the heading, the events, and the digest of all that. */
#define MAGIC "cldiverge results\n"
#define EDITION PACKAGE_VERSION ", layout 3\n"
#define LARGEST_FILE GIB(16)

struct transcriber {
	/* The request is copied only at the end, when it is known which rules were used. */
	const struct request *request;
	struct transcript transcript;
	struct buffer buffer;
};

static void code_heading(struct codec *codec, struct transcript *transcript)
{
	code_request(codec, &transcript->request);
	code_split(codec, &transcript->split);
	code_digest(codec, &transcript->options);
	CODE_ARRAY(codec, transcript->routes, transcript->route_count);
	for (size_t i = 0; i < transcript->route_count; i++) {
		code_device(codec, &transcript->routes[i].recorded);
		code_target(codec, &transcript->routes[i].target);
	}
}

/* For a launch, `route` and `kernel` stand for what its result points to. */
static void code_event(struct codec *codec, struct event *event, size_t *route, const char **kernel)
{
	CODE_AT_MOST(codec, event->kind, EVENT_KINDS - 1);
	CODE(codec, event->portion);
	if (event->kind == EVENT_LAUNCH) {
		CODE(codec, *route);
		code_result(codec, &event->result, kernel);
	} else if (event->kind == EVENT_END) {
		code_facts(codec, &event->facts);
	} else {
		code_name(codec, &event->error);
	}
}

static struct digest digest_of_options(const struct request *request)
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
	for (const struct rule *rule = request->judge.rules; rule; rule = rule->next)
		if (rule->expectation)
			digest_fold(&digest, &rule->expectation->digest, sizeof digest);
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		digest_fold_text(&digest, getenv(variable->name));
	digest_fold_text(&digest, request->output.launches);
	digest_fold_text(&digest, request->output.kernels);
	return digest;
}

int transcript_make_way(const char *path, struct error *err)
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

struct transcriber *transcriber_open(const struct request *request, const struct split *split,
				     struct error *err)
{
	if (transcript_make_way(request->results, err) < 0)
		return NULL;

	struct transcriber *transcriber = must(calloc(1, sizeof *transcriber));
	transcriber->request = request;
	transcriber->transcript.split = *split;
	transcriber->transcript.options = digest_of_options(request);
	transcriber->transcript.events.out = buffer_open(&transcriber->buffer);
	return transcriber;
}

static size_t route_of(struct transcript *transcript, const struct launch_result *result)
{
	struct arena *arena = &transcript->arena;

	for (size_t i = 0; i < transcript->route_count; i++) {
		const struct saved_route *route = &transcript->routes[i];

		if (route->shown == result->target && route->recorded.id == result->recorded->id &&
		    device_is_same(&route->recorded, result->recorded))
			return i;
	}
	*APPEND(arena, transcript->routes, transcript->route_count) = (struct saved_route){
		*(struct device *)must(record_copy(RECORD_DEVICE, result->recorded, arena)),
		*result->target, result->target};
	return transcript->route_count - 1;
}

void transcriber_take(struct transcriber *transcriber, struct event *event)
{
	struct transcript *transcript = &transcriber->transcript;
	bool is_launch = event->kind == EVENT_LAUNCH;
	size_t route = is_launch ? route_of(transcript, &event->result) : 0;
	const char *kernel = is_launch ? event->result.kernel->name : NULL;

	if (event->kind == EVENT_ERROR)
		remark("%s", event->error);
	code_event(&transcript->events, event, &route, &kernel);
}

int transcriber_close(struct transcriber *transcriber, struct error *err)
{
	struct transcript *transcript = &transcriber->transcript;
	const char *path = transcriber->request->results;
	struct bytes events = buffer_close(&transcriber->buffer, &transcript->arena);
	struct buffer file;
	struct codec codec = {.out = buffer_open(&file)};

	transcript->request = *transcriber->request;
	fputs(MAGIC EDITION, codec.out);
	code_heading(&codec, transcript);
	fwrite(events.data, 1, events.size, codec.out);
	must_succeed(fflush(codec.out) == 0);
	fwrite(digest_of(file.data, file.size).bytes, sizeof(struct digest), 1, codec.out);
	must_succeed(fclose(codec.out) == 0);

	int status = file_publish(path, file.data, file.size)
			     ? 0
			     : fail(err, "%s: %s", path, strerror(errno));
	free(file.data);
	transcript_free(transcript);
	free(transcriber);
	return status;
}

static int check_codec(const struct transcript *transcript, struct error *err)
{
	return transcript->events.failed ? fail(err, "%s is damaged", transcript->path) : 0;
}

int transcript_read(struct transcript *transcript, const char *path, struct error *err)
{
	struct codec *codec = &transcript->events;
	struct digest digest;
	size_t size;

	*transcript = (struct transcript){.path = path};

	const char *data = file_read(path, LARGEST_FILE, &size, &transcript->arena, err);
	if (!data)
		return -1;
	if (strncmp(data, MAGIC, strlen(MAGIC)) != 0)
		return fail(err, "%s was not written by 'cldiverge replay --results'", path);
	if (size < strlen(MAGIC EDITION) + sizeof digest)
		return fail(err, "%s is cut short", path);
	if (strncmp(data, MAGIC EDITION, strlen(MAGIC EDITION)) != 0)
		return fail(err, "%s was written by another version of cldiverge", path);
	size -= sizeof digest;
	memcpy(&digest, data + size, sizeof digest);
	*codec = (struct codec){NULL, data + strlen(MAGIC EDITION), data + size, &transcript->arena,
				!digest_confirms(digest, data, size)};
	code_heading(codec, transcript);
	for (size_t i = 0; i < transcript->route_count; i++)
		transcript->routes[i].shown = &transcript->routes[i].target;
	return check_codec(transcript, err);
}

static const struct kernel *kernel_named(struct transcript *transcript, const char *name)
{
	struct kernel *kernel = map_get(&transcript->kernels, name, strlen(name), sizeof *kernel);

	kernel->name = name;
	return kernel;
}

int transcript_next(struct transcript *transcript, struct event *event, struct error *err)
{
	struct codec *codec = &transcript->events;
	const char *kernel = "";
	size_t route = 0;

	*event = (struct event){0};
	if (codec->at == codec->end)
		return 0;
	codec->arena = &event->arena;
	code_event(codec, event, &route, &kernel);
	code_require(codec,
		     event->portion < transcript->split.count &&
			     (event->kind != EVENT_LAUNCH || route < transcript->route_count));
	if (check_codec(transcript, err) < 0)
		return -1;
	if (event->kind == EVENT_LAUNCH) {
		event->result.kernel = kernel_named(transcript, kernel);
		event->result.recorded = &transcript->routes[route].recorded;
		event->result.target = transcript->routes[route].shown;
	}
	return 1;
}

void transcript_free(struct transcript *transcript)
{
	map_free(&transcript->kernels);
	arena_free(&transcript->arena);
}
