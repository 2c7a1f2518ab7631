/* What a worker can be asked to do. Nothing here refers to a capture. */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"
#include "lib/util/wire.h"

enum job_kind {
	JOB_PROGRAM,
	JOB_LAUNCH,
	/* The key of a program, and the name of a kernel whose parameters are wanted. */
	JOB_DESCRIBE,
};

struct program_job {
	/* The name by which later jobs refer to the program. */
	struct digest key;
	enum build_step step;
	enum build_form form;
	struct bytes code;
	const char *options;
	/* Where the compiler runs; NULL for the command's own directory. */
	const char *directory;
	/* Headers and specialisation constants; other roles are ignored. */
	const struct build_input *inputs;
	size_t input_count;
	/* The programs to link. */
	const struct digest *objects;
	size_t object_count;
};

enum block_kind {
	BLOCK_BUFFER,
	BLOCK_IMAGE,
	BLOCK_SVM,
};

/* Blocks with the same name are versions of one stretch of memory. */
struct block_name {
	uint64_t memory, offset, size;
};

/* One allocation on the device, filled from the stage before the launch and read back after it. */
struct block {
	enum block_kind kind;
	/* Where it is on the stage. */
	uint64_t offset, size;
	/* What pointers on the stage call its first byte; 0 if nothing can point to it. */
	uint64_t address;
	struct image image;
	/* For an image: CL_MEM_READ_ONLY and the like. */
	uint64_t flags;

	/* In a tracked job: the digests of its inputs, and its start in the outcome's. */
	struct block_name name;
	const struct digest *chunks;
	size_t first_chunk;
	/* In an early job, if not 0: the place from which the worker is to copy the inputs. */
	uint64_t source;
};

struct job_argument {
	/* ARG_BUFFER, ARG_IMAGE and ARG_POINTER are `size` bytes from `offset` on in a block. */
	enum argument_kind kind;
	uint64_t size, block, offset;
	/* Arguments with the same `object` get the same memory object. */
	uint64_t object;
	struct image image;
	uint64_t flags;
	struct bytes value;
};

struct launch_job {
	struct digest program;
	const char *kernel;
	/* Only the geometry counts. */
	struct launch range;
	struct block *blocks;
	size_t block_count;
	struct job_argument *arguments;
	size_t argument_count;
	/* Whether blocks and by-value arguments hold pointers into blocks. */
	bool has_pointers;
	/* Whether the blocks have digests, by which the worker may spare itself copying. */
	bool is_tracked;
	/* It is tracked, and other kernels may run between its loading, its run and its reading. */
	bool is_pipelined;
	uint64_t staging_size;
};

enum outcome_kind {
	OUTCOME_DONE,
	/* The device lacks something that the job needs. */
	OUTCOME_UNSUPPORTED,
	/* The runtime said no, and is still usable. */
	OUTCOME_REFUSED,
	/* The worker died, or its runtime can no longer be trusted. It has been stopped. */
	OUTCOME_CRASHED,
	OUTCOME_TIMED_OUT,
};

struct job_outcome {
	enum outcome_kind kind;
	/* 0, or the OpenCL error. */
	int64_t status;
	/* One line, unless it is done. */
	const char *reason;
	/* Of a program: its build log and CL_PROGRAM_BUILD_OPTIONS. */
	const char *log, *reported;
	/* What the runtime and the kernel printed, or NULL. */
	const char *printed;
	/* The part of that which came on stdout, whole, up to CHILD_STDOUT_KEPT. */
	struct bytes stdout_text;
	uint64_t duration_ns;
	/* An early job was refused, since it or the one before did not find its inputs. */
	bool is_stale;
	/* See outcome_chunks(). */
	const struct digest *chunks;
	size_t chunk_count;
	/* The answer to JOB_DESCRIBE. */
	struct kernel kernel;
};

/* The digests of what a tracked job left in a block; NULL if the worker did not compute them. */
const struct digest *outcome_chunks(const struct job_outcome *outcome, const struct launch_job *job,
				    size_t block);

/* Jobs that are taken point into their message. */
void program_job_put(struct message *message, const struct program_job *job);
struct program_job program_job_take(struct message *message, struct arena *arena);
void launch_job_put(struct message *message, const struct launch_job *job);
struct launch_job launch_job_take(struct message *message, struct arena *arena);
void outcome_put(struct message *message, const struct job_outcome *outcome);
struct job_outcome outcome_take(struct message *message, struct arena *arena);
