/* Reopens a finished capture, and changes its run record. */
#include "lib/store/amend.h"

#include "lib/store/reader.h"
#include "lib/store/recording.h"
#include "lib/store/writer.h"

void amend_ending(const char *path, const char *ending)
{
	struct error ignored;
	struct writer *writer = writer_reopen(path, &ignored);

	if (!writer)
		return;
	writer_run(writer)->ending = ending;
	writer_close(writer, NULL, &ignored);
}

void amend_exit_status(const char *path, int status)
{
	struct error ignored;
	struct writer *writer = writer_reopen(path, &ignored);

	if (!writer)
		return;
	writer_run(writer)->exit_status = (uint64_t)status;
	writer_close(writer, NULL, &ignored);
}

/* Whether the capture is the first of its recording, and its process has stopped writing to it. */
static bool is_finished_first(const char *path)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);

	if (!reader)
		return false;

	const struct run *run = reader_run(reader);
	bool result = run->process <= 1 && (run->state != RUN_OPEN || run->ending);
	reader_close(reader);
	return result;
}

bool amend_later_launchers(const char *path, uint64_t lost)
{
	SCOPED_ARENA(arena);
	struct recording recording;
	struct error ignored;

	if (!recording_find(&recording, path, &arena))
		return false;
	if (recording.launchers + lost == 0 || !is_finished_first(path))
		return true;

	struct writer *writer = writer_reopen(path, &ignored);
	if (writer) {
		writer_run(writer)->later_launchers = recording.launchers + lost;
		writer_close(writer, NULL, &ignored);
	}
	return true;
}
