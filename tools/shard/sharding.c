#include "tools/shard/sharding.h"

#include <inttypes.h>

#include "base/number.h"
#include "tools/subcommand.h"

/* Slurm numbers its batch, external and interactive steps from here on. */
#define SLURM_SPECIAL_STEPS 0xfffffff0u

static const struct sharding whole = {.shard = {0, 1}};

static bool is_valid(struct shard shard)
{
	return shard.index < shard.count && shard.count <= MOST_SHARDS;
}

int sharding_parse(struct sharding *sharding, const char *text, struct error *err)
{
	const char *at = text;

	if (number_scan(&at, &sharding->shard.index) && *at == '/' &&
	    number_parse(at + 1, &sharding->shard.count) && is_valid(sharding->shard))
		return 0;
	return fail(err, "--shard takes K/N, with K from 0 to N-1 and N up to %d, not '%s'",
		    MOST_SHARDS, text);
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

	return !getenv("SLURM_PTY_PORT") &&
	       (shard.index ||
		(read_variable("SLURM_STEP_ID", &step) && step < SLURM_SPECIAL_STEPS));
}

static struct sharding from_launcher(void)
{
	struct shard shard;

	/* In a job, the ranks of mpirun inherit Slurm's variables for its daemons. */
	if (read_shard("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", &shard))
		return (struct sharding){shard, "Open MPI"};
	if (!read_shard("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", &shard) &&
	    !read_shard("SLURM_PROCID", "SLURM_NTASKS", &shard))
		return whole;
	if (is_slurm_task(shard))
		return (struct sharding){shard, "Slurm"};
	if (shard.count > 1)
		remark("replaying all launches: this is a Slurm job's shell, not a task of srun");
	return whole;
}

static bool was_recorded_by(const char *capture, uint64_t rank)
{
	struct error ignored;
	struct reader *reader = reader_open(capture, &ignored);
	bool was = reader && reader_run(reader)->rank == (int64_t)rank;

	reader_close(reader);
	return was;
}

struct sharding sharding_detect(const char *capture)
{
	struct sharding found = from_launcher();

	if (found.shard.count == 1)
		return whole;
	if (!capture || !was_recorded_by(capture, found.shard.index))
		return found;
	remark("replaying all launches: %s is rank %" PRIu64 "'s own capture", capture,
	       found.shard.index);
	return whole;
}

int sharding_name_file(const struct sharding *sharding, const char *option, const char **path,
		       struct arena *arena, struct error *err)
{
	if (*path && !**path)
		return fail(err, "replay: %s needs a file name", option);
	if (*path && sharding->launcher && !strstr(*path, "%r"))
		return fail(err,
			    "replay: %s needs %%r in its name, since %s runs %" PRIu64 " shards",
			    option, sharding->launcher, sharding->shard.count);
	for (const char *mark; *path && (mark = strstr(*path, "%r"));)
		*path = must(arena_printf(arena, "%.*s%" PRIu64 "%s", (int)(mark - *path), *path,
					  sharding->shard.index, mark + 2));
	return 0;
}
