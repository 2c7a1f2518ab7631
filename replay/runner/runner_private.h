/* What the runner's own files share. */
#pragma once

#include "replay/runner/runner.h"

/* One target's lasting workers, for one execution at a time. */
struct worker_set {
	/* Unused in a streaming runner, whose workers all share the runner's. */
	struct staging_buffer staging;
	/* Without and with profiling. Each is set up on first use. */
	struct worker workers[2];
	bool is_busy;
	/* Whether a lane of the task pool has claimed the set for its launch, and which lane. */
	bool is_claimed;
	size_t lane;
};

struct runner {
	struct reader *reader;
	const struct catalog *catalog;
	const struct compare_options *compare_options;
	bool is_streaming;
	/* For all workers, as in struct worker. */
	const char *const *variables;
	uint64_t initialized_memory;

	struct types *types;
	/* Of struct side_recipes, by the side's address. */
	struct map sides;
	struct builder builder;
	/* Where launches are planned. A streaming runner also executes them here. */
	struct staging_buffer staging;
	struct input_cache input_cache;
	/* The most that runner_reserve_memory() has reserved for one launch. */
	uint64_t max_reserved;

	/* For each target, one for each lane of the task pool. */
	struct worker_set *worker_sets;
	/* Opened by runner_open() only. */
	struct task_pool task_pool;
	size_t active_executions;
	/* Whether a timed execution has the machine to itself, or is waiting for that. */
	bool is_timing;
	/* One for each lane. */
	uint64_t deadlines_ns[MAX_POOL_THREADS];
	uint64_t cutoff_ns;

	bool has_error;
	struct error error;
	struct arena arena;
};

struct execution_request {
	struct runner *runner;
	const struct prepared_launch *launch;
	const struct setup *setup;
	const struct variation *variation;
	struct arena *arena;
	const struct recipe *recipe;
	/* The job and its inputs. A streaming runner sets `streamed`, and any other `layout`. */
	struct plan *streamed;
	struct memory_layout *layout;
};

/* execute.c: steps 4 and 5 of runner.h. */
struct execution execute_request(const struct execution_request *request);

/* worker_pool.c */
/* Chooses a set and waits until it is free. Other tasks go on meanwhile. */
struct worker_set *worker_pool_acquire(struct runner *runner, const struct recipe *recipe,
				       bool is_timed);
void worker_pool_release(struct runner *runner, struct worker_set *set, bool is_timed);
/* A worker for the set, without a process yet. */
struct worker worker_pool_fresh(struct runner *runner, struct worker_set *set,
				const struct setup *setup);
struct worker *worker_pool_lasting(struct runner *runner, struct worker_set *set,
				   const struct setup *setup);

/* vary_program.c. These return recipes that may have a `reason`. */
const struct recipe *recipe_vary(const struct recipe *recipe, const struct variation *variation,
				 struct arena *arena);
struct recipe *recipe_for_probe(const struct recipe *varied, const char *preamble,
				const struct probe *probe, struct arena *arena);

/* vary_memory.c: a job whose blocks start from bytes in memory, not from the capture. */
struct memory_layout {
	struct launch_job job;
	/* For each block: its bytes without the guards, and the size of each of its two guards. */
	struct bytes *inputs;
	uint64_t *guards;
	/* For each block: the content of those bytes if they are the recorded ones; else NULL. */
	const struct content **contents;
	const uint32_t *guard_patterns;
	/* The size that the staging buffer needs. */
	uint64_t size;
};

struct memory_layout memory_layout_of_launch(const struct launch_job *planned,
					     const struct prepared_launch *launch,
					     const struct variation *variation,
					     struct arena *arena);
struct memory_layout memory_layout_of_probe(const struct probe *probe, struct arena *arena);
void memory_layout_load(const struct memory_layout *layout, struct staging_buffer *staging);
/* Sets the execution's outputs and stray writes. */
void memory_layout_collect(const struct memory_layout *layout, const struct staging_buffer *staging,
			   struct execution *execution, struct arena *arena);
