/*
 * Reads a capture, which may come from a stranger. Every record that these functions return has
 * passed its checksum and the checks of lib/store/validate.h, and all bytes match their digests.
 * Error messages name the file. A reader belongs to one thread and does not survive fork().
 */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/error.h"
#include "lib/store/call_site.h"
#include "lib/store/failed_call.h"

struct reader;

/* Rolls back what a killed writer left half done. NULL on failure. */
struct reader *reader_open(const char *path, struct error *err);
void reader_close(struct reader *reader);

const char *reader_path(const struct reader *reader);
const struct run *reader_run(const struct reader *reader);

/* These records last as long as the reader. NULL on failure, an unknown id included. */
const struct device *reader_device(struct reader *reader, uint64_t id, struct error *err);
const struct queue *reader_queue(struct reader *reader, uint64_t id, struct error *err);
const struct build *reader_build(struct reader *reader, uint64_t id, struct error *err);
const struct binary *reader_binary(struct reader *reader, uint64_t id, struct error *err);
const struct kernel *reader_kernel(struct reader *reader, uint64_t id, struct error *err);
const struct call_site *reader_site(struct reader *reader, uint64_t id, struct error *err);
struct failed_calls reader_failed_calls(const struct reader *reader);

/* There can be millions of these records, so the caller provides their memory. */
int reader_memory(struct reader *reader, uint64_t id, struct memory *memory, struct error *err);
int reader_command(struct reader *reader, uint64_t id, struct command *command, struct arena *arena,
		   struct error *err);

/* See RECORD_REFUSED_LAUNCH. Returns 1, or 0 if the capture has not kept that launch, or -1. */
int reader_refused_launch(struct reader *reader, uint64_t id, struct command *command,
			  struct arena *arena, struct error *err);

/* The first launch numbered `from` or higher. Returns 1, or 0 if there is none, or -1. */
int reader_next_launch(struct reader *reader, uint64_t from, struct command *command,
		       struct arena *arena, struct error *err);
/* Advances *id, from 0, to the next record of a kind. Returns 1, or 0 at the end, or -1. */
int reader_next_id(struct reader *reader, enum record_kind kind, uint64_t *id, struct error *err);

struct launch_entry {
	uint64_t number, kernel;
	enum command_state state;
};

/*
 * Visits every launch in order. That is much faster than reading each, but skips the checksums, so
 * it suits lists and counts but not a verdict. A visitor's result other than 0 ends the scan, and
 * is returned.
 */
int reader_scan_launches(struct reader *reader,
			 int (*visit)(void *context, const struct launch_entry *entry),
			 void *context, struct error *err);
/* The number of commands of a kind. Failed commands count only if they are launches. */
uint64_t reader_count(const struct reader *reader, enum command_kind kind);

/* Reads `size` bytes of a content from `offset` on. */
int reader_read(struct reader *reader, const struct content *content, uint64_t offset, void *data,
		uint64_t size, struct error *err);
/* The digest of the chunk that holds the byte at `offset`, without reading that chunk. */
int reader_chunk_digest(struct reader *reader, const struct content *content, uint64_t offset,
			struct digest *digest, struct error *err);

/* Supplies chunks that the file lacks, as a light capture does. Their digests are not verified. */
struct chunk_provider {
	/* Returns NULL if the provider has no such chunk. */
	const void *(*find)(struct chunk_provider *provider, struct digest digest, size_t size);
	struct chunk_provider *next;
};

/* The reader asks its providers, newest first, before it looks in the file. */
void reader_add_chunk_provider(struct reader *reader, struct chunk_provider *provider);
void reader_remove_chunk_provider(struct reader *reader, struct chunk_provider *provider);
/* Returns 1 if reader_read() has the bytes, 0 if a light capture lacks them, and -1 on failure. */
int reader_can_read(struct reader *reader, const struct content *content, uint64_t offset,
		    uint64_t size, struct error *err);
/* Returns 1 if the file itself has the chunk, 0 if not, and -1 on failure. */
int reader_stores_chunk(struct reader *reader, struct digest digest, struct error *err);

/* Visits every access of every command, in order and without their checksums. */
int reader_scan_accesses(struct reader *reader,
			 void (*visit)(void *context, uint64_t command, uint64_t memory),
			 void *context, struct error *err);
