/* The journal's list of items, and the loop of the writer thread. */
#include "shim/capture/journal.h"

#include <stdlib.h>

#include "lib/base/clock.h"
#include "shim/call.h"
#include "shim/capture/chunk_buffers.h"
#include "shim/capture/db_writer.h"
#include "shim/capture/known_chunks.h"
#include "shim/capture/private_fds.h"
#include "shim/capture/session.h"
#include "shim/threads.h"

#define COMMIT_INTERVAL (100 * NS_PER_MS)
/* A commit rewrites much of the index of chunks, so the interval grows to this in a long run. */
#define MAX_COMMIT_INTERVAL (300 * NS_PER_MS)
/* The writer is woken early once this much is waiting. */
#define BATCH_BYTES MIB(1)
/* The application waits while this much is queued. */
#define QUEUE_LIMIT (CHUNK_BUFFERS_SIZE - BATCH_BYTES)
/* Checkpoints may take this long in all, plus 1/CHECKPOINT_SHARE of the run's time. */
#define CHECKPOINT_ALLOWANCE (20 * NS_PER_MS)
#define CHECKPOINT_SHARE 100

#define EXIT_WAIT_LIMIT_S 2

/* A record if `ref` is set, and otherwise a chunk. */
struct item {
	struct item *next;
	struct record_ref *ref;
	struct digest digest;
	size_t size;
	/* Points to one of the chunk buffers, or to `inline_data`. */
	char *data;
	char inline_data[];
};

static struct journal {
	pthread_mutex_t mutex;
	pthread_cond_t work, progress;
	struct item *first, *last;
	/* Bytes that the writer has not taken yet, and bytes that it has not written yet. */
	uint64_t waiting, queued;
	/* When the oldest uncommitted item must be committed; 0 if there is none. */
	uint64_t deadline;
	uint64_t syncs_asked, syncs_done;
	_Atomic uint64_t checkpoints_ns;
	atomic_bool open;
	bool has_thread;
	/* No record has been queued since journal_commit_for_exit() found the process idle. */
	bool is_complete;
	const char *stop_reason;
	struct known_chunks known;
	struct chunk_buffers pool;
	pthread_t thread;
} journal;

/* What journal_open() passes to the writer thread. */
struct open_request {
	capture_maker *make;
	void *context;
	struct error *err;
	bool is_done;
};

/*
 * Counts the journals opened. A forked child opens a new one, and so publishes its records again.
 */
static unsigned generation;

static size_t item_bytes(const struct item *item)
{
	return item->ref ? RECORD_BYTES : sizeof *item + item->size;
}

/* Frees the items before `end`, and wakes threads that wait for room. */
static void discard_items(struct item *items, const struct item *end)
{
	pthread_mutex_lock(&journal.mutex);
	for (struct item *item = items; item != end; item = item->next) {
		journal.queued -= item_bytes(item);
		if (item->data && item->data != item->inline_data)
			chunk_buffers_return(&journal.pool, item->data);
	}
	pthread_cond_broadcast(&journal.progress);
	pthread_mutex_unlock(&journal.mutex);
	for (struct item *next; items != end; items = next) {
		next = items->next;
		record_ref_drop(items->ref);
		free(items);
	}
}

static int write_item(const struct item *item, struct error *err)
{
	return item->ref ? db_writer_put_record(item->ref, err)
			 : db_writer_put_chunk(item->digest, item->data, item->size, err);
}

static int write_batch(struct item *items, struct error *err)
{
	uint64_t done = 0;
	int result = 0;

	for (struct item *item = items; item;) {
		if (result == 0)
			result = write_item(item, err);
		done += item_bytes(item);
		item = item->next;
		if (done >= BATCH_BYTES || !item) {
			discard_items(items, item);
			items = item;
			done = 0;
		}
	}
	return result;
}

static bool commit_is_due(void)
{
	return journal.syncs_asked != journal.syncs_done ||
	       (journal.deadline && clock_ns() >= journal.deadline);
}

static struct item *take_items(void)
{
	struct item *items = journal.first;

	journal.first = journal.last = NULL;
	journal.waiting = 0;
	return items;
}

/* Called with the mutex held. Releases it while waiting and writing. */
static int write_until_closed(struct error *err)
{
	int result = 0;

	while (result == 0 && (journal.open || journal.first)) {
		bool due = commit_is_due(), is_complete = journal.is_complete;
		uint64_t syncs = journal.syncs_asked;

		if (!due && journal.open && journal.waiting < BATCH_BYTES) {
			if (journal.deadline)
				wait_until(&journal.work, &journal.mutex, journal.deadline);
			else
				pthread_cond_wait(&journal.work, &journal.mutex);
			continue;
		}
		if (due)
			journal.deadline = 0;

		struct item *items = take_items();
		pthread_mutex_unlock(&journal.mutex);
		result = write_batch(items, err);
		if (result == 0 && due)
			result = db_writer_commit(is_complete, err);
		pthread_mutex_lock(&journal.mutex);
		if (due)
			journal.syncs_done = syncs;
		pthread_cond_broadcast(&journal.progress);
	}
	return result;
}

static void *run_writer(void *context)
{
	struct open_request *request = context;
	struct error err;

	private_fds_unshare();

	struct writer *writer = request->make(request->context, request->err);
	db_writer_begin(writer);
	pthread_mutex_lock(&journal.mutex);
	journal.open = journal.has_thread = writer != NULL;
	request->is_done = true;
	pthread_cond_broadcast(&journal.progress);
	write_until_closed(&err);
	journal.open = false;
	struct item *left = take_items();
	const char *stop_reason = journal.stop_reason;
	pthread_mutex_unlock(&journal.mutex);
	discard_items(left, NULL);
	if (writer)
		db_writer_end(stop_reason);
	return NULL;
}

int journal_open(capture_maker *make, void *context, struct error *err)
{
	struct open_request request = {make, context, err, false};

	generation++;
	if (!known_chunks_init(&journal.known))
		return fail_no_memory(err);

	condition_init(&journal.work);

	int error_number = thread_start(&journal.thread, run_writer, &request, "cldiverge");
	if (error_number)
		return fail(err, "starting the writer thread: %s", strerror(error_number));
	pthread_mutex_lock(&journal.mutex);
	while (!request.is_done)
		pthread_cond_wait(&journal.progress, &journal.mutex);
	pthread_mutex_unlock(&journal.mutex);
	if (journal.has_thread)
		return 0;
	pthread_join(journal.thread, NULL);
	return -1;
}

bool journal_is_open(void)
{
	return journal.open;
}

static void stop_accepting(const char *reason)
{
	if (journal.open)
		journal.stop_reason = reason;
	journal.open = false;
	pthread_cond_signal(&journal.work);
	pthread_cond_broadcast(&journal.progress);
}

void journal_stop(const char *reason)
{
	pthread_mutex_lock(&journal.mutex);
	stop_accepting(reason);
	pthread_mutex_unlock(&journal.mutex);
}

void journal_close(void)
{
	if (!journal.has_thread)
		return;
	journal.has_thread = false;
	if (!this_call.active) {
		journal_stop(NULL);
		pthread_join(journal.thread, NULL);
		return;
	}

	/* A signal handler has called exit() during a hook, which may hold any lock. */
	struct timespec limit;
	clock_gettime(CLOCK_REALTIME, &limit);
	limit.tv_sec += EXIT_WAIT_LIMIT_S;
	if (pthread_mutex_timedlock(&journal.mutex, &limit) != 0)
		return;
	stop_accepting("the application exited during an OpenCL call");
	pthread_mutex_unlock(&journal.mutex);
	pthread_timedjoin_np(journal.thread, NULL, &limit);
}

static void append_item(struct item *item)
{
	item->next = NULL;
	if (journal.last)
		journal.last->next = item;
	else
		journal.first = item;
	journal.last = item;
	journal.waiting += item_bytes(item);
	journal.queued += item_bytes(item);
	if (!journal.deadline || journal.waiting >= BATCH_BYTES)
		pthread_cond_signal(&journal.work);
	if (!journal.deadline)
		journal.deadline = clock_ns() + MIN(COMMIT_INTERVAL + session_elapsed_ns() / 8,
						    MAX_COMMIT_INTERVAL);
}

static bool wait_for_room(void)
{
	while (journal.open && journal.queued >= QUEUE_LIMIT)
		pthread_cond_wait(&journal.progress, &journal.mutex);
	return journal.open;
}

static bool append_record(struct record_ref *ref)
{
	if (ref->generation == generation)
		return true;
	for (size_t i = 0; i < ref->dependency_count; i++)
		if (!append_record(ref->dependencies[i]))
			return false;

	struct item *item = calloc(1, sizeof *item);
	if (!item)
		return false;
	ref->generation = generation;
	item->ref = record_ref_hold(ref);
	append_item(item);
	return true;
}

void journal_publish(struct record_ref *ref)
{
	if (!ref || !journal.open)
		return;
	pthread_mutex_lock(&journal.mutex);
	bool enough_memory = !wait_for_room() || append_record(ref);
	bool was_complete = journal.is_complete;
	journal.is_complete = false;
	pthread_mutex_unlock(&journal.mutex);
	if (was_complete)
		journal_sync();
	oom_check(enough_memory);
}

bool journal_has_chunk(struct digest digest)
{
	pthread_mutex_lock(&journal.mutex);
	bool has = !journal.open || known_chunks_has(&journal.known, digest);
	pthread_mutex_unlock(&journal.mutex);
	return has;
}

struct digest journal_add_chunk(struct digest digest, const void *data, size_t size)
{
	pthread_mutex_lock(&journal.mutex);
	bool has_room = wait_for_room();
	char *slot = has_room && size == CHUNK_SIZE ? chunk_buffers_take(&journal.pool) : NULL;
	pthread_mutex_unlock(&journal.mutex);
	if (!has_room)
		return digest;

	struct item *item = oom_checked(malloc(sizeof *item + (slot ? 0 : size)));
	if (!item)
		return digest;
	*item = (struct item){.size = size, .data = slot ? slot : item->inline_data};
	/* The copy is hashed again, since another thread may be changing the original. */
	memcpy(item->data, data, size);
	item->digest = digest = digest_of(item->data, size);

	pthread_mutex_lock(&journal.mutex);
	if (journal.open) {
		known_chunks_add(&journal.known, digest);
		append_item(item);
	} else {
		free(item);
	}
	pthread_mutex_unlock(&journal.mutex);
	return digest;
}

struct digest journal_sink_chunk(void *unused, const void *data, size_t size)
{
	struct digest digest = digest_of(data, size);

	(void)unused;
	return journal_has_chunk(digest) ? digest : journal_add_chunk(digest, data, size);
}

void journal_sync(void)
{
	pthread_mutex_lock(&journal.mutex);
	uint64_t ticket = ++journal.syncs_asked;
	pthread_cond_signal(&journal.work);
	while (journal.open && journal.syncs_done < ticket)
		pthread_cond_wait(&journal.progress, &journal.mutex);
	pthread_mutex_unlock(&journal.mutex);
}

void journal_commit_for_exit(bool is_idle)
{
	pthread_mutex_lock(&journal.mutex);
	journal.is_complete = is_idle;
	pthread_mutex_unlock(&journal.mutex);
	journal_sync();
}

void journal_checkpoint(void)
{
	if (!journal.open ||
	    journal.checkpoints_ns > CHECKPOINT_ALLOWANCE + session_elapsed_ns() / CHECKPOINT_SHARE)
		return;

	uint64_t start = clock_ns();
	journal_sync();
	journal.checkpoints_ns += clock_ns() - start;
}

void journal_before_fork(void)
{
	db_writer_before_fork();
	pthread_mutex_lock(&journal.mutex);
}

void journal_after_fork(bool in_child)
{
	pthread_mutex_unlock(&journal.mutex);
	db_writer_after_fork(in_child);
	if (in_child) {
		known_chunks_free(&journal.known);
		chunk_buffers_free(&journal.pool);
		memset(&journal, 0, sizeof journal);
	}
}
