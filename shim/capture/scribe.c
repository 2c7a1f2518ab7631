#include "shim/capture/scribe.h"

#include <pthread.h>

#include "shim/capture/session.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static struct scribe {
	struct writer *writer;
	uint64_t written, committed;
} scribe;

void scribe_begin(struct writer *writer)
{
	scribe = (struct scribe){.writer = writer};
}

int scribe_put_chunk(struct digest digest, const void *data, size_t size, struct error *err)
{
	scribe.written += size;
	pthread_mutex_lock(&mutex);
	int result = writer_put_chunk(scribe.writer, digest, data, size, err);
	pthread_mutex_unlock(&mutex);
	return result;
}

int scribe_put_note(const struct note *note, struct error *err)
{
	scribe.written += NOTE_BYTES;
	if (note->superseded)
		return 0;
	pthread_mutex_lock(&mutex);
	int result = writer_put(scribe.writer, note->kind, note->record, err);
	pthread_mutex_unlock(&mutex);

	/* Running out of room costs the open transaction, so that stays a small part of all. */
	bool is_large = scribe.written - scribe.committed > MAX(KIB(16), scribe.committed / 8);
	return result == 0 && is_large ? scribe_commit(false, err) : result;
}

int scribe_commit(bool is_whole, struct error *err)
{
	scribe.committed = scribe.written;
	pthread_mutex_lock(&mutex);
	session_describe_progress(writer_run(scribe.writer));
	writer_run(scribe.writer)->state = is_whole ? RUN_SEALED : RUN_OPEN;
	int result = writer_commit(scribe.writer, err);
	pthread_mutex_unlock(&mutex);
	return result;
}

void scribe_end(const char *stop_reason)
{
	struct error err;

	pthread_mutex_lock(&mutex);
	session_describe_progress(writer_run(scribe.writer));
	if (writer_close(scribe.writer, stop_reason, &err) < 0)
		session_report(err.text);
	scribe.writer = NULL;
	pthread_mutex_unlock(&mutex);
}

void scribe_before_fork(void)
{
	pthread_mutex_lock(&mutex);
}

/* The child abandons the parent's connection: even closing it would harm its file. */
void scribe_after_fork(bool in_child)
{
	if (in_child && scribe.writer) {
		writer_disown(scribe.writer);
		scribe.writer = NULL;
	}
	pthread_mutex_unlock(&mutex);
}
