#pragma once

#include "replay/runner/build/builder.h"
#include "replay/runner/runner.h"

struct runner {
	struct reader *reader;
	const struct catalog *catalog;
	const struct compare_options *compare_options;
	struct types *types;
	struct builder builder;
	struct task_pool task_pool;
	/* For each target, as many as there can be lanes. */
	struct worker_set *worker_sets;
	size_t active_executions;
	/* Whether a run has the machine to itself, or is waiting for that. */
	bool is_timing;
	/* For planning, and to see if memory can be spared; the most that a launch needed. */
	struct staging_buffer staging;
	uint64_t max_reserved;
	struct side_recipes *sides;
	/* One for each lane. */
	uint64_t deadlines_ns[MAX_POOL_THREADS];
	uint64_t cutoff_ns;
	bool has_error;
	struct error error;
	struct arena arena;
};

/* A copy of the recipe with the variation's flags, texts and preamble; it may have an obstacle. */
struct recipe *recipe_vary(const struct recipe *recipe, const struct variation *variation,
			   struct arena *arena);
struct recipe *recipe_for_probe(const struct recipe *varied, const char *preamble,
				const struct probe *probe, struct arena *arena);

/* A job and the bytes that its blocks start from. */
struct memory_layout {
	struct launch_job job;
	/* For each block: its bytes, guards left out, and the size of each of its two guards. */
	struct bytes *inputs;
	uint64_t *guards;
	/* For each block: its content, if the bytes are the specimen's own; else NULL. */
	const struct content **contents;
	const uint32_t *guard_patterns;
	uint64_t size;
};

struct memory_layout memory_layout_of_launch(const struct launch_job *planned,
					     const struct prepared_launch *launch,
					     const struct variation *variation,
					     struct arena *arena);
struct memory_layout memory_layout_of_probe(const struct probe *probe, struct arena *arena);
/* The stage must have room. */
void memory_layout_load(const struct memory_layout *layout, struct staging_buffer *staging);
void memory_layout_collect(const struct memory_layout *layout, const struct staging_buffer *staging,
			   struct execution *result, struct arena *arena);

struct execution_request {
	const struct setup *setup;
	const struct variation *variation;
	const struct recipe *recipe;
	struct memory_layout *layout;
};

void worker_pool_open(struct runner *runner);
void worker_pool_close(struct runner *runner);
/* Waits for its turn, builds and runs. Other tasks go on meanwhile. */
struct execution stations_run(struct runner *runner, const struct execution_request *request,
			      struct arena *arena);

static inline struct execution execution_refused(const char *reason)
{
	return (struct execution){reason, .kind = OUTCOME_UNSUPPORTED};
}
