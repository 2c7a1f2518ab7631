/* Keeps a digest of a sample of each watched source, and compares it when the watch ends. */
#include "shim/commands/upload_watch.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "shim/capture/journal.h"

/* With more writes in progress, the oldest watch ends early. */
#define MAX_WATCHES 64
/* At most this many pieces of a source are hashed, spread evenly from its first to its last. */
#define PIECES 64
#define READ_SIZE 4096

struct watch {
	/* The offset is a host address. */
	struct region source;
	struct digest digest;
	uint64_t queue;
	/* The application has an event whose completion may imply that of the write. */
	bool has_event;
	/* A copy of the write's record, which is published only if it gets the mark. */
	struct record_ref *ref;
};

/*
 * The mutex is held while a source is compared. So no other thread gets past the point after which
 * it may rightly change that source.
 */
static struct {
	pthread_mutex_t mutex;
	struct watch watches[MAX_WATCHES];
	atomic_size_t count;
} uploads;

static char sample[PIECES * READ_SIZE];

/* Returns the number of pieces, and sets *size to that of all together. */
static size_t choose_pieces(const struct region *source, struct iovec *pieces, size_t *size)
{
	uint64_t per_row = (source->width - 1) / READ_SIZE + 1;
	uint64_t total = per_row * source->height * source->depth, count = MIN(total, PIECES);

	*size = 0;
	for (uint64_t i = 0; i < count; i++) {
		uint64_t piece = i ? i * (total - 1) / (count - 1) : 0;
		uint64_t row = piece / per_row, column = piece % per_row * READ_SIZE;

		pieces[i] = (struct iovec){
			(void *)(uintptr_t)(source->offset +
					    row / source->height * source->slice_pitch +
					    row % source->height * source->row_pitch + column),
			MIN(READ_SIZE, source->width - column)};
		*size += pieces[i].iov_len;
	}
	return count;
}

static bool is_unmapped(const struct iovec *piece)
{
	uintptr_t skipped = (uintptr_t)piece->iov_base % (uintptr_t)getpagesize();

	return msync((char *)piece->iov_base - skipped, skipped + piece->iov_len, MS_ASYNC) < 0 &&
	       errno == ENOMEM;
}

/*
 * The memory may have been freed, so it is read with a system call. Unmapped memory counts as
 * changed, and memory that is unreadable for another reason as unchanged.
 */
static bool has_changed(const struct watch *watch)
{
	struct iovec pieces[PIECES], copy = {sample, 0};
	size_t count = choose_pieces(&watch->source, pieces, &copy.iov_len);

	if (process_vm_readv(getpid(), &copy, 1, pieces, count, 0) == (ssize_t)copy.iov_len)
		return !digest_equal(digest_of(sample, copy.iov_len), watch->digest);
	for (size_t i = 0; i < count; i++)
		if (is_unmapped(&pieces[i]))
			return true;
	return false;
}

static void end_watch(size_t index)
{
	struct watch *watch = &uploads.watches[index];

	if (has_changed(watch)) {
		((struct command *)watch->ref->record)->marks |= MARK_SOURCE_CHANGED;
		journal_publish(watch->ref);
	}
	record_ref_drop(watch->ref);
	memmove(watch, watch + 1, (uploads.count - index - 1) * sizeof *watch);
	uploads.count--;
}

/* Selects the watches that end: those that match any of the members. */
struct watch_filter {
	bool with_event;
	uint64_t queue;
	/* A range of host addresses. */
	uint64_t start, end;
};

static void end_watches(struct watch_filter filter)
{
	if (!uploads.count)
		return;
	pthread_mutex_lock(&uploads.mutex);
	for (size_t i = uploads.count; i--;) {
		const struct watch *watch = &uploads.watches[i];

		if ((filter.with_event && watch->has_event) || watch->queue == filter.queue ||
		    (filter.start < region_end(&watch->source) &&
		     watch->source.offset < filter.end))
			end_watch(i);
	}
	pthread_mutex_unlock(&uploads.mutex);
}

void upload_watch_end_for_event(void)
{
	end_watches((struct watch_filter){.with_event = true});
}

void upload_watch_end_for_queue(const struct queue_object *queue)
{
	end_watches((struct watch_filter){.with_event = true,
					  .queue = queue ? record_ref_id(queue->object.ref) : 0});
}

void upload_watch_end_all(void)
{
	end_watches((struct watch_filter){.end = UINT64_MAX});
}

static bool may_write_anywhere(const struct command_object *cmd)
{
	enum command_kind kind = cmd->record.kind;

	return cmd->is_gate || cmd->follows_pointers || kind == COMMAND_OTHER ||
	       kind == COMMAND_UNMAP ||
	       (kind == COMMAND_READ && (!cmd->record.access_count || !cmd->accesses[0].host));
}

static void end_for_range(uint64_t start, uint64_t size)
{
	if (start)
		end_watches((struct watch_filter){.start = start, .end = start + size});
}

static void mark_queue_has_event(uint64_t queue)
{
	pthread_mutex_lock(&uploads.mutex);
	for (size_t i = 0; i < uploads.count; i++)
		uploads.watches[i].has_event |= uploads.watches[i].queue == queue;
	pthread_mutex_unlock(&uploads.mutex);
}

void upload_watch_before_command(const struct command_object *cmd)
{
	if (!uploads.count)
		return;
	if (may_write_anywhere(cmd)) {
		upload_watch_end_all();
		return;
	}
	if (cmd->record.blocking)
		upload_watch_end_for_queue(cmd->queue);
	if (cmd->record.kind == COMMAND_READ)
		end_for_range((uintptr_t)cmd->accesses[0].host,
			      region_bytes(&cmd->accesses[0].region));
	for (size_t i = 0; i < cmd->record.access_count; i++) {
		const struct memory *memory = &cmd->accesses[i].memory->root->record;

		end_for_range(memory->address, memory->size);
	}
	if (cmd->requested_events.event)
		mark_queue_has_event(cmd->record.queue);
}

void upload_watch_set_source(struct command_object *cmd, uintptr_t start, size_t row_pitch,
			     size_t slice_pitch)
{
	if (!cmd || !cmd->record.access_count)
		return;

	const struct tracked_access *access = &cmd->accesses[0];
	if (access->memory->record.image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch)
		row_pitch = slice_pitch;
	cmd->upload_source = access->region;
	cmd->upload_source.offset = start;
	cmd->upload_source.row_pitch = row_pitch ? row_pitch : cmd->upload_source.width;
	cmd->upload_source.slice_pitch =
		slice_pitch ? slice_pitch
			    : cmd->upload_source.row_pitch * cmd->upload_source.height;
}

/* Reads the memory directly, which is safe inside the write's own call. */
static struct digest digest_of_source(const struct region *source)
{
	struct iovec pieces[PIECES];
	size_t size, count = choose_pieces(source, pieces, &size);
	char *end = sample;

	for (size_t i = 0; i < count; i++)
		end = mempcpy(end, pieces[i].iov_base, pieces[i].iov_len);
	return digest_of(sample, size);
}

void upload_watch_after_command(const struct command_object *cmd)
{
	/*
	 * Only finished writes are watched: a deferred write's source may rightly be filled later.
	 */
	if (cmd->record.kind != COMMAND_WRITE || cmd->record.blocking || !cmd->is_recorded ||
	    cmd->issue_mode != ISSUE_SYNCHRONOUS || !cmd->is_finished ||
	    cmd->record.state != STATE_DONE || !cmd->record.access_count)
		return;

	const struct tracked_access *access = &cmd->accesses[0];
	struct watch watch = {
		.source = access->host ? region_range((uintptr_t)access->host,
						      region_bytes(&access->region))
				       : cmd->upload_source,
		.queue = cmd->record.queue,
		.has_event = cmd->requested_events.event != NULL,
	};
	if (!watch.source.offset)
		return;
	watch.ref = record_ref_new(RECORD_COMMAND, &cmd->record);
	if (!watch.ref)
		return;
	pthread_mutex_lock(&uploads.mutex);
	if (uploads.count == MAX_WATCHES)
		end_watch(0);
	watch.digest = digest_of_source(&watch.source);
	uploads.watches[uploads.count] = watch;
	uploads.count++;
	pthread_mutex_unlock(&uploads.mutex);
}

void upload_watch_reset_in_child(void)
{
	memset(&uploads, 0, sizeof uploads);
}
