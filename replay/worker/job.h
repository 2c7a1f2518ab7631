/* What a worker can be asked to do. Nothing here refers to a capture. */
#pragma once

#include "base/arena.h"
#include "replay/worker/wire.h"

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

/* One allocation on the device, filled from the stage before the launch and read back after it. */
struct block {
	enum block_kind kind;
	/* Where it is on the stage. */
	uint64_t place, size;
	/* What pointers on the stage call its first byte; 0 if nothing can point to it. */
	uint64_t address;
	struct image image;
	/* For an image: CL_MEM_READ_ONLY and the like. */
	uint64_t flags;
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
	uint64_t stage_size;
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

struct outcome {
	enum outcome_kind kind;
	/* 0, or the OpenCL error. */
	int64_t status;
	/* One line, unless it is done. */
	const char *reason;
	/* Of a program: its build log and CL_PROGRAM_BUILD_OPTIONS. */
	const char *log, *reported;
	/* What the runtime and the kernel printed, or NULL. */
	const char *printed;
	uint64_t duration_ns;
	/* The answer to JOB_DESCRIBE. */
	struct kernel kernel;
};

/* Jobs that are taken point into their message. */
void program_job_put(struct message *message, const struct program_job *job);
struct program_job program_job_take(struct message *message, struct arena *arena);
void launch_job_put(struct message *message, const struct launch_job *job);
struct launch_job launch_job_take(struct message *message, struct arena *arena);
void outcome_put(struct message *message, const struct outcome *outcome);
struct outcome outcome_take(struct message *message, struct arena *arena);
