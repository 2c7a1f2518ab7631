/*
 * Has workers build recipes: each distinct program once in each worker, and a failed one never
 * again.
 */
#pragma once

#include "replay/runner/compile/recipe.h"
#include "replay/runner/worker/worker.h"

/* Zeroed, it knows of no build. */
struct builder {
	/* Of struct build_result, by a recipe's key. */
	struct map results;
};

/*
 * Builds the recipe unless the worker has its program. `limit_ns` is as for
 * policy_compiler_limit(). The outcome lasts as long as the builder.
 */
struct job_outcome builder_build(struct builder *builder, struct worker *worker,
				 const struct recipe *recipe, uint64_t limit_ns);
/* The outcome of the recipe's build; NULL if it was never tried. */
const struct job_outcome *builder_outcome(const struct builder *builder,
					  const struct recipe *recipe);
void builder_free(struct builder *builder);

/* The name of an extension that the target lacks, if the log shows that the build needed it. */
const char *missing_extension(const char *log, const struct device *recorded,
			      const struct device *target, struct arena *arena);
