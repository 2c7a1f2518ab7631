#include "replay/sequence/result/output_file.h"

#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/shim_settings.h"
#include "lib/store/destination.h"
#include "lib/util/util.h"

/* Whether `path` holds a capture whose name has that process number only by chance. */
static bool is_named_by_user(const char *path, uint64_t number)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);
	bool is_other = reader && reader_run(reader)->process != number;

	reader_close(reader);
	return is_other;
}

int output_check_path(const struct output_options *options, const struct reader *reader,
		      struct error *err)
{
	if (file_is_same(options->path, reader_path(reader)))
		return fail(err, "%s is the capture being read", options->path);
	if (options->process > 1 && is_named_by_user(options->path, options->process))
		return fail(err, "%s is another capture, and is in the way", options->path);
	return destination_check(options->path, &capture_kind, options->force, err);
}

int output_file_open(struct output_file *file, const struct output_options *options,
		     const struct reader *reader, const struct run *run, struct error *err)
{
	struct writer_options limits = {0};

	if (output_check_path(options, reader, err) < 0 ||
	    capture_size_limit(0, &limits.max_size, err) < 0)
		return -1;
	*file = (struct output_file){.path = options->path};
	file->temp_path = must(destination_temp_path(file->path, &file->arena));
	file->writer = writer_create(file->temp_path, run, limits, err);
	if (file->writer)
		return 0;
	arena_free(&file->arena);
	return -1;
}

int output_file_close(struct output_file *file, const char *stop_reason, bool has_failed,
		      struct error *err)
{
	int status = writer_close(file->writer, stop_reason, err);
	bool is_whole = status == 0 && !has_failed;

	/* SQLite would apply the journal of the earlier capture to the new one. */
	if (is_whole)
		unlink(must(arena_printf(&file->arena, "%s-journal", file->path)));
	if (destination_commit(file->path, file->temp_path, is_whole, err) < 0)
		status = -1;
	arena_free(&file->arena);
	return status;
}

int output_store(struct writer *writer, const struct byte_source *source, struct error *err)
{
	struct content_builder builder;
	char chunk[CHUNK_SIZE];

	content_begin(&builder, writer_sink, writer);
	for (uint64_t at = 0; at < source->content.size && writer_status(writer, err) == 0;
	     at += CHUNK_SIZE) {
		uint64_t size = MIN(CHUNK_SIZE, source->content.size - at);

		if (byte_source_read(source, at, chunk, size, err) < 0)
			return -1;
		content_add(&builder, chunk, size);
	}
	content_end(&builder);
	return writer_status(writer, err);
}
