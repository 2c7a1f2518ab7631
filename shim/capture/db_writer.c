/* Holds a mutex around each use of the capture's connection. */
#include "shim/capture/db_writer.h"

#include <pthread.h>

#include "shim/capture/session.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static struct db_writer {
	struct writer *writer;
	uint64_t written, committed;
} db_writer;

void db_writer_begin(struct writer *writer)
{
	db_writer = (struct db_writer){.writer = writer};
}

int db_writer_put_chunk(struct digest digest, const void *data, size_t size, struct error *err)
{
	db_writer.written += size;
	pthread_mutex_lock(&mutex);
	int result = writer_put_chunk(db_writer.writer, digest, data, size, err);
	pthread_mutex_unlock(&mutex);
	return result;
}

int db_writer_put_record(const struct record_ref *ref, struct error *err)
{
	db_writer.written += RECORD_BYTES;
	if (ref->superseded)
		return 0;
	pthread_mutex_lock(&mutex);
	int result = writer_put(db_writer.writer, ref->kind, ref->record, err);
	pthread_mutex_unlock(&mutex);

	/* A full disk loses the open transaction, so keep that small relative to the capture. */
	bool is_large =
		db_writer.written - db_writer.committed > MAX(KIB(16), db_writer.committed / 8);
	return result == 0 && is_large ? db_writer_commit(false, err) : result;
}

int db_writer_commit(bool is_complete, struct error *err)
{
	db_writer.committed = db_writer.written;
	pthread_mutex_lock(&mutex);
	session_update_run(writer_run(db_writer.writer));
	writer_run(db_writer.writer)->state = is_complete ? RUN_SEALED : RUN_OPEN;
	int result = writer_commit(db_writer.writer, err);
	pthread_mutex_unlock(&mutex);
	return result;
}

void db_writer_end(const char *stop_reason)
{
	struct error err;

	pthread_mutex_lock(&mutex);
	session_update_run(writer_run(db_writer.writer));
	if (writer_close(db_writer.writer, stop_reason, &err) < 0)
		session_set_message(err.text);
	db_writer.writer = NULL;
	pthread_mutex_unlock(&mutex);
}

void db_writer_before_fork(void)
{
	pthread_mutex_lock(&mutex);
}

/* The child abandons the parent's connection: even closing it would damage the parent's capture. */
void db_writer_after_fork(bool in_child)
{
	if (in_child && db_writer.writer) {
		writer_disown(db_writer.writer);
		db_writer.writer = NULL;
	}
	pthread_mutex_unlock(&mutex);
}
