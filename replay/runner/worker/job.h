/* The jobs that a worker is sent, and their outcomes. Nothing here refers to a capture. */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"
#include "lib/util/wire.h"

enum job_kind {
	JOB_PROGRAM,
	JOB_LAUNCH,
	/*
	 * Asks for the parameters of a kernel. The message holds a program's key and the kernel's
	 * name.
	 */
	JOB_DESCRIBE,
};

struct program_job {
	/* The name by which later jobs refer to the program. */
	struct digest key;
	enum build_step step;
	enum build_form form;
	struct bytes code;
	const char *options;
	/* The compiler's working directory; NULL for that of cldiverge. */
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

/* Identifies a range of the application's memory from launch to launch. */
struct block_name {
	uint64_t memory, offset, size;
};

/*
 * One allocation on the device. It is filled from the staging buffer before the launch, and read
 * back into it afterwards.
 */
struct block {
	enum block_kind kind;
	/* The block's range of the staging buffer. */
	uint64_t offset, size;
	/* The address that recorded pointers use for the first byte; 0 unless it is SVM or USM. */
	uint64_t address;
	struct image image;
	/* For an image: CL_MEM_READ_ONLY and the like. */
	uint64_t flags;
	/* On the device, the image is a CL_RGBA one; see rgba_image.h. */
	bool is_rgba;

	/*
	 * In a tracked job: the digests of the block's input chunks, and the index of its first
	 * digest in the outcome's `chunks`.
	 */
	struct block_name name;
	const struct digest *chunks;
	size_t first_chunk;
	/*
	 * In a pipelined job, if not 0: the offset in the staging buffer from which the worker
	 * first copies the inputs.
	 */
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
	/* Only the dimensions, offsets and sizes are used. */
	struct launch range;
	struct block *blocks;
	size_t block_count;
	struct job_argument *arguments;
	size_t argument_count;
	/* Whether blocks and by-value arguments hold pointers into blocks. */
	bool has_pointers;
	/*
	 * Whether the blocks have names and digests, by which the worker can skip unchanged chunks.
	 */
	bool is_tracked;
	/*
	 * The job was sent before its turn, so other kernels may run between the loading of its
	 * inputs and the reading of its outputs. Such a job is also tracked.
	 */
	bool is_pipelined;
	uint64_t staging_size;
};

enum outcome_kind {
	OUTCOME_DONE,
	/* The device lacks something that the job needs. */
	OUTCOME_UNSUPPORTED,
	/* The driver returned an error, and is still usable. */
	OUTCOME_REFUSED,
	/* The worker died, or its driver can no longer be trusted. The process has been stopped. */
	OUTCOME_CRASHED,
	OUTCOME_TIMED_OUT,
};

struct job_outcome {
	enum outcome_kind kind;
	/* 0, or the OpenCL error. */
	int64_t status;
	/* Why the job was not done, in one line; NULL if it was. */
	const char *reason;
	/* For a program job: the build log and CL_PROGRAM_BUILD_OPTIONS. */
	const char *log, *reported;
	/* What the driver and the kernel printed on stdout and stderr, abridged; or NULL. */
	const char *printed;
	/* What they printed on stdout, unabridged up to CHILD_STDOUT_KEPT. */
	struct bytes stdout_text;
	uint64_t duration_ns;
	/*
	 * A pipelined job was refused, because its inputs, or those of an earlier one, were wrong.
	 */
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

/* A job that is taken from a message points into that message. */
void program_job_put(struct message *message, const struct program_job *job);
struct program_job program_job_take(struct message *message, struct arena *arena);
void launch_job_put(struct message *message, const struct launch_job *job);
struct launch_job launch_job_take(struct message *message, struct arena *arena);
void outcome_put(struct message *message, const struct job_outcome *outcome);
struct job_outcome outcome_take(struct message *message, struct arena *arena);
