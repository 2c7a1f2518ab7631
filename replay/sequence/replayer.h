/* Replays the selected launches of one capture, and judges them. */
#pragma once

#include "lib/compare/launch_result.h"
#include "replay/runner/build/builder.h"
#include "replay/sequence/chain/memory_tracker.h"

/* A stretch of the selected launches. Others replay the rest, on the same terms. */
struct share {
	struct selection selection;
	uint64_t launches;
};

/* What it points to must outlive the replayer. */
struct replay_settings {
	const struct catalog *catalog;
	const struct side *side;
	const struct selection *selection;
	/* If NULL, verdicts go by digests alone and have no differences. */
	const struct compare_options *compare_options;
	/* Launches take the replay's own earlier results rather than their recorded inputs. */
	bool chain;
	/* How often to run each; 0 is once. */
	uint64_t repeat;
	/* The devices of all drivers, even under --icd. If NULL, they are loaded when needed. */
	const struct catalog *installed;
	/* NULL for all. Not for a chain, a light capture or program-scope variables. */
	const struct share *share;
	/* Changes to the workers' environment, as in struct worker; or NULL. */
	const char *const *variables;
};

struct replayer;

/* Finds whatever is wrong with the settings for this capture. NULL on failure. */
struct replayer *replayer_open(struct reader *reader, const struct replay_settings *settings,
			       struct error *err);
void replayer_close(struct replayer *replayer);

uint64_t replayer_launch_count(const struct replayer *replayer);
/*
 * Returns 1, or 0 after the last launch, or -1. The result needs both `arena` and the replayer.
 * Until the next call, the reader also has what was chained or regenerated for its command.
 */
int replayer_next(struct replayer *replayer, struct launch_result *result, struct arena *arena,
		  struct error *err);

const struct notes *replayer_notes(const struct replayer *replayer);
struct types *replayer_types(const struct replayer *replayer);
const struct builder *replayer_builder(const struct replayer *replayer);
/* The first of the recipes that launches have needed. */
const struct recipe *replayer_recipes(const struct replayer *replayer);
/* Whether a program with program-scope variables has come to light. */
bool replayer_has_globals(const struct replayer *replayer);
/* Whether a chain has had to take the recorded results of a launch, selected or not. */
bool replayer_took_recorded_results(const struct replayer *replayer);
