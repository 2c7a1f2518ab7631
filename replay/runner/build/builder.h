/* Gets recipes built in workers: each distinct program once, and a failed one never again. */
#pragma once

#include "replay/runner/build/recipe.h"
#include "replay/runner/worker/worker.h"

/* Zeroed, it knows of no build. */
struct builder {
	/* By a recipe's key. */
	struct map results;
};

/* Makes sure that the worker has the recipe's program. The outcome lasts as long as the builder. */
struct job_outcome builder_build(struct builder *builder, struct worker *worker,
				 const struct recipe *recipe, uint64_t limit_ns);
/* How the recipe's build went; NULL if it was never tried. */
const struct job_outcome *builder_outcome(const struct builder *builder,
					  const struct recipe *recipe);
void builder_free(struct builder *builder);

/* The name of an extension that the target lacks, if the log shows that the build needed it. */
const char *missing_extension(const char *log, const struct device *recorded,
			      const struct device *target, struct arena *arena);
