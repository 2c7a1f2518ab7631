#include "shim/commands/sources.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "shim/capture/journal.h"

/* With more writes under way, the oldest watch ends early. */
#define MOST_WATCHES 64
/* A larger source is sampled, in pieces that are spread evenly from its first to its last. */
#define PIECES 64
#define READ_SIZE 4096

struct watch {
	/* Its offset is an address. */
	struct region source;
	struct digest digest;
	uint64_t queue;
	/* The application has an event that may come after the write. */
	bool has_event;
	/* A copy of the write's record, which is published only to mark it. */
	struct note *note;
};

/* The mutex is held while looking, so that no other thread goes on to change a source by right. */
static struct {
	pthread_mutex_t mutex;
	struct watch watches[MOST_WATCHES];
	atomic_size_t count;
} sources;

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

/* The memory may be gone, so the kernel reads it. What it will not read counts as unchanged. */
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
	struct watch *watch = &sources.watches[index];

	if (has_changed(watch)) {
		((struct command *)watch->note->record)->marks |= MARK_SOURCE_CHANGED;
		journal_publish(watch->note);
	}
	note_drop(watch->note);
	memmove(watch, watch + 1, (sources.count - index - 1) * sizeof *watch);
	sources.count--;
}

/* The watches that end: those that meet any of these. */
struct ending {
	bool with_event;
	uint64_t queue;
	/* Addresses. */
	uint64_t start, end;
};

static void end_watches(struct ending ending)
{
	if (!sources.count)
		return;
	pthread_mutex_lock(&sources.mutex);
	for (size_t i = sources.count; i--;) {
		const struct watch *watch = &sources.watches[i];

		if ((ending.with_event && watch->has_event) || watch->queue == ending.queue ||
		    (ending.start < region_end(&watch->source) &&
		     watch->source.offset < ending.end))
			end_watch(i);
	}
	pthread_mutex_unlock(&sources.mutex);
}

void sources_end_for_event(void)
{
	end_watches((struct ending){.with_event = true});
}

void sources_end_for_queue(const struct queue_object *queue)
{
	end_watches((struct ending){.with_event = true,
				    .queue = queue ? note_id(queue->object.note) : 0});
}

void sources_end_all(void)
{
	end_watches((struct ending){.end = UINT64_MAX});
}

static bool may_write_anywhere(const struct operation *op)
{
	enum command_kind kind = op->record.kind;

	return op->opaque || op->follows_pointers || kind == COMMAND_OTHER ||
	       kind == COMMAND_UNMAP ||
	       (kind == COMMAND_READ && (!op->record.access_count || !op->targets[0].host));
}

static void end_for_range(uint64_t start, uint64_t size)
{
	if (start)
		end_watches((struct ending){.start = start, .end = start + size});
}

static void note_event(uint64_t queue)
{
	pthread_mutex_lock(&sources.mutex);
	for (size_t i = 0; i < sources.count; i++)
		sources.watches[i].has_event |= sources.watches[i].queue == queue;
	pthread_mutex_unlock(&sources.mutex);
}

void sources_before(const struct operation *op)
{
	if (!sources.count)
		return;
	if (may_write_anywhere(op)) {
		sources_end_all();
		return;
	}
	if (op->record.blocking)
		sources_end_for_queue(op->queue);
	if (op->record.kind == COMMAND_READ)
		end_for_range((uintptr_t)op->targets[0].host, region_bytes(&op->targets[0].region));
	for (size_t i = 0; i < op->record.access_count; i++) {
		const struct memory *memory = &op->targets[i].memory->root->record;

		end_for_range(memory->address, memory->size);
	}
	if (op->asked.event)
		note_event(op->record.queue);
}

void sources_describe(struct operation *op, uintptr_t start, size_t row_pitch, size_t slice_pitch)
{
	if (!op || !op->record.access_count)
		return;

	const struct target *target = &op->targets[0];
	if (target->memory->record.image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch)
		row_pitch = slice_pitch;
	op->source = target->region;
	op->source.offset = start;
	op->source.row_pitch = row_pitch ? row_pitch : op->source.width;
	op->source.slice_pitch =
		slice_pitch ? slice_pitch : op->source.row_pitch * op->source.height;
}

/* Inside the write's own call the memory is sure to be there. */
static struct digest digest_of_source(const struct region *source)
{
	struct iovec pieces[PIECES];
	size_t size, count = choose_pieces(source, pieces, &size);
	char *end = sample;

	for (size_t i = 0; i < count; i++)
		end = mempcpy(end, pieces[i].iov_base, pieces[i].iov_len);
	return digest_of(sample, size);
}

void sources_after(const struct operation *op)
{
	/* The source of a deferred write may yet be filled, by the host or by an earlier command.
	 */
	if (op->record.kind != COMMAND_WRITE || op->record.blocking || !op->wanted ||
	    op->manner != MANNER_SYNCHRONOUS || !op->landed || op->record.state != STATE_DONE ||
	    !op->record.access_count)
		return;

	const struct target *target = &op->targets[0];
	struct watch watch = {
		.source = target->host ? region_range((uintptr_t)target->host,
						      region_bytes(&target->region))
				       : op->source,
		.queue = op->record.queue,
		.has_event = op->asked.event != NULL,
	};
	if (!watch.source.offset || !(watch.note = note_new(RECORD_COMMAND, &op->record)))
		return;
	pthread_mutex_lock(&sources.mutex);
	if (sources.count == MOST_WATCHES)
		end_watch(0);
	watch.digest = digest_of_source(&watch.source);
	sources.watches[sources.count] = watch;
	sources.count++;
	pthread_mutex_unlock(&sources.mutex);
}

void sources_forget(void)
{
	memset(&sources, 0, sizeof sources);
}
