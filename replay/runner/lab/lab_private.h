#pragma once

#include "replay/runner/build/builder.h"
#include "replay/runner/lab/lab.h"

struct lab {
	struct reader *reader;
	const struct catalog *catalog;
	const struct judge *judge;
	struct types *types;
	struct builder builder;
	struct crew crew;
	/* For each target, as many as there can be lanes. */
	struct station *stations;
	size_t runs_under_way;
	/* Whether a run has the machine to itself, or is waiting for that. */
	bool is_timing;
	/* For planning, and to see if memory can be spared; the most that a launch needed. */
	struct stage stage;
	uint64_t most_room;
	struct side_recipes *sides;
	/* One for each lane. */
	uint64_t deadlines_ns[MOST_HANDS];
	uint64_t cutoff_ns;
	bool is_damaged;
	struct error damage;
	struct arena arena;
};

/* A copy of the recipe with the variation's flags, texts and preamble; it may have an obstacle. */
struct recipe *recipe_vary(const struct recipe *recipe, const struct variation *variation,
			   struct arena *arena);
struct recipe *recipe_for_probe(const struct recipe *varied, const char *preamble,
				const struct probe *probe, struct arena *arena);

/* A job and the bytes that its blocks start from. */
struct layout {
	struct launch_job job;
	/* For each block: its bytes, guards left out, and the size of each of its two guards. */
	struct bytes *inputs;
	uint64_t *guards;
	/* For each block: its content, if the bytes are the specimen's own; else NULL. */
	const struct content **contents;
	const uint32_t *guard_patterns;
	uint64_t size;
};

struct layout layout_of_launch(const struct launch_job *planned, const struct specimen *specimen,
			       const struct variation *variation, struct arena *arena);
struct layout layout_of_probe(const struct probe *probe, struct arena *arena);
/* The stage must have room. */
void layout_load(const struct layout *layout, struct stage *stage);
void layout_collect(const struct layout *layout, const struct stage *stage,
		    struct lab_result *result, struct arena *arena);

struct run_order {
	const struct setup *setup;
	const struct variation *variation;
	const struct recipe *recipe;
	struct layout *layout;
};

void stations_open(struct lab *lab);
void stations_close(struct lab *lab);
/* Waits for its turn, builds and runs. Other tasks go on meanwhile. */
struct lab_result stations_run(struct lab *lab, const struct run_order *order, struct arena *arena);

static inline struct lab_result lab_refusal(const char *why)
{
	return (struct lab_result){why, .kind = OUTCOME_UNSUPPORTED};
}
