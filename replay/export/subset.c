#include "replay/export/subset.h"

#include "lib/store/writer.h"

struct subset {
	struct output_options options;
	struct launch_iter *iter;
	struct reader *reader;
	struct output_file file;
	/* Digests of the records and contents that have been copied. */
	struct map copied;
	/* Builds whose own references have yet to be followed. */
	uint64_t *builds;
	size_t build_count, builds_done;
	struct arena arena;
};

struct subset *subset_open(const struct output_options *options, struct launch_iter *iter,
			   struct error *err)
{
	if (output_check_path(options, iter->reader, err) < 0)
		return NULL;

	struct subset *subset = must(calloc(1, sizeof *subset));
	subset->options = *options;
	subset->iter = iter;
	subset->reader = iter->reader;
	return subset;
}

static int create_file(struct subset *subset, struct error *err)
{
	const struct output_options *options = &subset->options;
	struct run run = *reader_run(subset->reader);

	run.mode = MODE_FULL;
	run.stop_reason = NULL;
	if (options->launches)
		run.selected_launches = options->launches;
	if (options->kernels)
		run.selected_kernels = options->kernels;
	/* This is how readers know that transfers and waits are absent. */
	if (!run_is_selective(&run))
		run.selected_launches = "0-";
	/* The copy is a recording of its own, whichever process it was taken from. */
	run.process = 1;
	run.later_launchers = 0;
	return output_file_open(&subset->file, options, subset->reader, &run, err);
}

/* Also marks the key as copied, so this is true only once for each key. */
static bool is_new(struct subset *subset, struct digest key)
{
	return MAP_MARK(&subset->copied, key);
}

static bool is_new_record(struct subset *subset, enum record_kind kind, uint64_t id)
{
	uint64_t name[] = {kind, id};

	return id && is_new(subset, digest_of(name, sizeof name));
}

/* `record` is NULL if it could not be read. */
static int put_record(struct subset *subset, enum record_kind kind, const void *record,
		      struct error *err)
{
	return record ? writer_put(subset->file.writer, kind, record, err) : -1;
}

static int copy_device(struct subset *subset, uint64_t id, struct error *err)
{
	if (!is_new_record(subset, RECORD_DEVICE, id))
		return 0;
	return put_record(subset, RECORD_DEVICE, reader_device(subset->reader, id, err), err);
}

static int copy_queue(struct subset *subset, uint64_t id, struct error *err)
{
	if (!is_new_record(subset, RECORD_QUEUE, id))
		return 0;

	const struct queue *queue = reader_queue(subset->reader, id, err);
	if (put_record(subset, RECORD_QUEUE, queue, err) < 0)
		return -1;
	return copy_device(subset, queue->device, err);
}

static void want_build(struct subset *subset, uint64_t id)
{
	if (is_new_record(subset, RECORD_BUILD, id))
		*APPEND(&subset->arena, subset->builds, subset->build_count) = id;
}

static int copy_kernel(struct subset *subset, const struct kernel *kernel, struct error *err)
{
	if (!is_new_record(subset, RECORD_KERNEL, kernel->id))
		return 0;
	want_build(subset, kernel->build);
	while (subset->builds_done < subset->build_count) {
		const struct build *build =
			reader_build(subset->reader, subset->builds[subset->builds_done++], err);

		if (!build)
			return -1;

		struct build copy = *build;
		copy.site = 0;
		if (put_record(subset, RECORD_BUILD, &copy, err) < 0 ||
		    copy_device(subset, build->device, err) < 0)
			return -1;
		want_build(subset, build->origin);
		for (size_t i = 0; i < build->input_count; i++)
			if (build->inputs[i].role == INPUT_OBJECT)
				want_build(subset, build->inputs[i].reference);
	}
	return put_record(subset, RECORD_KERNEL, kernel, err);
}

/* Copies a memory object, and the object that it is a part of. */
static int copy_memory(struct subset *subset, uint64_t id, struct error *err)
{
	for (struct memory memory; is_new_record(subset, RECORD_MEMORY, id); id = memory.root)
		if (reader_memory(subset->reader, id, &memory, err) < 0 ||
		    put_record(subset, RECORD_MEMORY, &memory, err) < 0)
			return -1;
	return 0;
}

static int copy_content(struct subset *subset, const struct content *content, struct error *err)
{
	if (!content_known(content) || !is_new(subset, content->digest))
		return 0;
	return output_store(subset->file.writer,
			    &(struct byte_source){*content, .reader = subset->reader}, err);
}

int subset_add(struct subset *subset, const struct selected_launch *selected, struct error *err)
{
	struct command command = selected->command;

	if ((!subset->file.writer && create_file(subset, err) < 0) ||
	    copy_kernel(subset, selected->kernel, err) < 0 ||
	    copy_queue(subset, command.queue, err) < 0)
		return -1;
	for (size_t i = 0; i < command.argument_count; i++)
		if (copy_memory(subset, command.arguments[i].memory, err) < 0)
			return -1;
	for (size_t i = 0; i < command.access_count; i++)
		if (copy_memory(subset, command.accesses[i].memory, err) < 0 ||
		    copy_content(subset, &command.accesses[i].before, err) < 0 ||
		    copy_content(subset, &command.accesses[i].after, err) < 0)
			return -1;
	command.wait_count = 0;
	/* An export is for others to read, and says nothing of the host program. */
	command.site = 0;
	return put_record(subset, RECORD_COMMAND, &command, err);
}

int subset_close(struct subset *subset, const char *stop_reason, bool has_failed, struct error *err)
{
	int status = 0;

	if (subset->file.writer)
		status = output_file_close(&subset->file, stop_reason, has_failed, err);
	map_free(&subset->copied);
	arena_free(&subset->arena);
	free(subset);
	return status;
}
