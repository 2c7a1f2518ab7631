#include "replay/sequence/shard/shard_check.h"

#include <assert.h>
#include <inttypes.h>

static struct shard shard_of(const struct shard_file *file)
{
	return file->heading.options.sharding.shard;
}

static const char *why_other_replay(const struct shard_file *a, const struct shard_file *b)
{
	if (!digest_equal(a->heading.split.identity, b->heading.split.identity) ||
	    a->heading.split.count != b->heading.split.count)
		return "other captures";
	if (!digest_equal(a->heading.options_digest, b->heading.options_digest))
		return "other options or injected flags";
	return shard_of(a).count != shard_of(b).count ? "another number of shards" : NULL;
}

static int by_index(const void *left, const void *right)
{
	uint64_t a = shard_of(*(struct shard_file *const *)left).index;
	uint64_t b = shard_of(*(struct shard_file *const *)right).index;

	return (a > b) - (a < b);
}

/* The shards must be sorted. */
static int check_numbers(struct shard_file **shards, size_t count, struct error *err)
{
	uint64_t wanted = shard_of(shards[0]).count, first_missing = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t index = shard_of(shards[i]).index;

		if (i && index == shard_of(shards[i - 1]).index)
			return fail(err, "shard %" PRIu64 "/%" PRIu64 " is given twice: %s and %s",
				    index, wanted, shards[i - 1]->path, shards[i]->path);
		if (index == first_missing)
			first_missing++;
	}
	if (wanted - count > 1)
		return fail(err, "shard %" PRIu64 "/%" PRIu64 " is missing, and %" PRIu64 " more",
			    first_missing, wanted, wanted - count - 1);
	if (wanted > count)
		return fail(err, "shard %" PRIu64 "/%" PRIu64 " is missing", first_missing, wanted);
	return 0;
}

/* A rank that never started leaves its file from an earlier job in place. */
static int check_jobs(struct shard_file **shards, size_t count, struct error *err)
{
	const struct shard_file *first = NULL;

	for (size_t i = 0; i < count; i++) {
		uint64_t job = shards[i]->heading.options.sharding.job;

		if (job && !first)
			first = shards[i];
		else if (job && job != first->heading.options.sharding.job)
			return fail(err, "%s is from another job than %s", shards[i]->path,
				    first->path);
	}
	return 0;
}

/*
 * The shards' portions of a capture must follow each other and cover it. They may not if some
 * shards lack libclang, which is needed to be sure that a capture can be cut.
 */
static int check_coverage(struct shard_file **shards, size_t count, size_t index, struct error *err)
{
	const struct portion *whole = &shards[0]->heading.split.portions[index];
	bool fits = true, is_taken = false;
	uint64_t covered = 0;

	for (size_t i = 0; i < count; i++) {
		const struct portion *portion = &shards[i]->heading.split.portions[index];

		fits &= !portion->is_taken || portion->before == covered;
		is_taken |= portion->is_taken;
		covered += portion->taken;
	}
	if (fits && covered == whole->selected && is_taken != whole->selects_nothing)
		return 0;
	return fail(err, "the shards disagree on how %s is divided; do all have libclang?",
		    whole->path);
}

/* The first occurrence of a pair of devices, and the file that has it. */
struct seen_pair {
	const struct saved_device_pair *pair;
	const char *path;
};

/*
 * Launches of one recorded device must have been replayed on one model of device in all shards.
 * Gives the pair the target of an earlier pair with the same model. Returns 1 if the pair is not
 * among `seen`, else 0, or -1.
 */
static int check_device_pair(struct saved_device_pair *pair, const char *path,
			     const struct seen_pair *seen, size_t count, struct error *err)
{
	int is_new = 1;

	for (size_t i = 0; i < count; i++) {
		const struct device *own = &pair->target.device,
				    *other = &seen[i].pair->target.device;
		bool has_same_origin = device_is_same(&pair->recorded, &seen[i].pair->recorded);

		if (device_is_same(own, other)) {
			pair->shown = seen[i].pair->shown;
			if (has_same_origin)
				is_new = 0;
		} else if (has_same_origin) {
			return fail(err, "%s is from another device than %s: %s (%s), not %s (%s)",
				    path, seen[i].path, own->name, own->driver_version, other->name,
				    other->driver_version);
		}
	}
	return is_new;
}

static int check_devices(struct shard_file **shards, size_t count, struct error *err)
{
	SCOPED_ARENA(arena);
	struct seen_pair *seen = NULL;
	size_t seen_count = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < shards[i]->heading.device_pair_count; j++) {
			struct saved_device_pair *pair = &shards[i]->heading.device_pairs[j];
			int is_new =
				check_device_pair(pair, shards[i]->path, seen, seen_count, err);

			if (is_new < 0)
				return -1;
			if (is_new)
				*APPEND(&arena, seen, seen_count) =
					(struct seen_pair){pair, shards[i]->path};
		}
	return 0;
}

int shard_check(struct shard_file **shards, size_t count, struct error *err)
{
	assert(count > 0);
	for (size_t i = 1; i < count; i++) {
		const char *reason = why_other_replay(shards[0], shards[i]);

		if (reason)
			return fail(err, "%s is from another replay than %s, with %s",
				    shards[i]->path, shards[0]->path, reason);
	}
	qsort(shards, count, sizeof(struct shard_file *), by_index);
	if (check_numbers(shards, count, err) < 0 || check_jobs(shards, count, err) < 0)
		return -1;
	for (size_t i = 0; i < shards[0]->heading.split.count; i++)
		if (check_coverage(shards, count, i, err) < 0)
			return -1;
	return check_devices(shards, count, err);
}
