#pragma once

#include "replay/explain/lab.h"
#include "replay/program/builder.h"

struct lab {
	struct reader *reader;
	const struct catalog *catalog;
	const struct judge *judge;
	struct types *types;
	struct builder builder;
	struct stage stage;
	/* Two for each target: without and with profiling. */
	struct worker *workers;
	struct side_recipes *sides;
	uint64_t deadline_ns, cutoff_ns;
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
