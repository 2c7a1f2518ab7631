#include "tools/replay/sharding.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/subcommand.h"

/* Slurm numbers its batch, external and interactive steps from here on. */
#define SLURM_SPECIAL_STEPS 0xfffffff0u

static const struct sharding whole = {.shard = {0, 1}};

static bool is_valid(struct shard shard)
{
	return shard.index < shard.count && shard.count <= MAX_SHARDS;
}

int sharding_parse(struct sharding *sharding, const char *text, struct error *err)
{
	const char *at = text;

	if (number_scan(&at, &sharding->shard.index) && *at == '/' &&
	    number_parse(at + 1, &sharding->shard.count) && is_valid(sharding->shard))
		return 0;
	return fail(err, "--shard takes K/N, with K from 0 to N-1 and N up to %d, not '%s'",
		    MAX_SHARDS, text);
}

static bool read_variable(const char *name, uint64_t *value)
{
	const char *text = getenv(name);

	return text && number_parse(text, value);
}

static bool read_shard(const char *index, const char *count, struct shard *shard)
{
	return read_variable(index, &shard->index) && read_variable(count, &shard->count) &&
	       is_valid(*shard);
}

/* A batch script and an interactive shell look like task 0 of the job, but no other task runs. */
static bool is_slurm_task(struct shard shard)
{
	uint64_t step;

	if (getenv("SLURM_PTY_PORT"))
		return false;
	if (shard.index > 0)
		return true;
	return read_variable("SLURM_STEP_ID", &step) && step < SLURM_SPECIAL_STEPS;
}

static uint64_t identify_job(const char *const variables[2])
{
	struct digest digest = {0};
	uint64_t job = 0;

	for (size_t i = 0; i < 2 && variables[i] && getenv(variables[i]); i++)
		digest_fold_text(&digest, getenv(variables[i]));
	memcpy(&job, digest.bytes, sizeof job);
	return job;
}

struct sharding sharding_detect(void)
{
	/*
	 * Slurm comes last, because in a Slurm job MPI's ranks inherit the variables that Slurm set
	 * for MPI's daemons.
	 */
	static const struct {
		const char *name, *rank, *size;
		/* Variables that together name one call of the launcher. */
		const char *job[2];
	} launchers[] = {
		{"Open MPI", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE"}},
		{"MPI", "PMI_RANK", "PMI_SIZE", {NULL}},
		{"MVAPICH", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", {NULL}},
		{"Slurm",
		 "SLURM_PROCID",
		 "SLURM_STEP_NUM_TASKS",
		 {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
		{"Slurm", "SLURM_PROCID", "SLURM_NTASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
	};

	for (size_t i = 0; i < COUNT_OF(launchers); i++) {
		struct shard shard;

		if (!read_shard(launchers[i].rank, launchers[i].size, &shard))
			continue;
		if (shard.count == 1)
			break;
		if (strcmp(launchers[i].name, "Slurm") != 0 || is_slurm_task(shard))
			return (struct sharding){shard, launchers[i].name,
						 identify_job(launchers[i].job)};
		print_diagnostic(
			"replaying all launches: this is a Slurm job's shell, not a task of srun");
		break;
	}
	return whole;
}

void sharding_ignore_launcher(struct sharding *sharding)
{
	if (!sharding->launcher)
		return;
	print_diagnostic(
		"replaying all launches: only --results or --shard divides them among %s's ranks",
		sharding->launcher);
	*sharding = whole;
}

int sharding_name_file(const struct sharding *sharding, const char *option, const char **path,
		       struct arena *arena, struct error *err)
{
	if (*path && !**path)
		return fail(err, "replay: %s needs a file name", option);
	while (*path) {
		const char *mark = strstr(*path, "%r");

		if (!mark)
			break;
		*path = must(arena_printf(arena, "%.*s%" PRIu64 "%s", (int)(mark - *path), *path,
					  sharding->shard.index, mark + strlen("%r")));
	}
	return 0;
}
