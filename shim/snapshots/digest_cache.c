/*
 * Invalidation only sets a flag. The next command to be admitted turns the flag into an id, before
 * which launches or caches no longer count.
 */
#include "shim/snapshots/digest_cache.h"

#include <stdlib.h>

#include "shim/commands/pending.h"

static atomic_bool is_distrusted, is_invalidated;
/*
 * Command ids, under the tracking lock: the first launch that an input may follow, and the first
 * command whose caches may be used.
 */
static uint64_t trusted_from, valid_from;

static bool covers_whole_object(const struct tracked_access *access)
{
	return region_bytes(&access->region) == access->memory->record.size;
}

static bool follows_launch(const struct tracked_access *access)
{
	const struct memory_object *memory = access->memory;

	return !is_distrusted && !is_invalidated && covers_whole_object(access) &&
	       !memory_is_exposed(memory->root) && memory->last_launch >= MAX(trusted_from, 1) &&
	       memory->last_launch == memory->root->last_writer;
}

void digest_cache_check_inputs(struct command_object *cmd)
{
	for (size_t i = 0; cmd->record.kind == COMMAND_LAUNCH && i < cmd->record.access_count;
	     i++) {
		/* A launch that follows pointers needs its inputs' bytes, to find the pointers. */
		cmd->accesses[i].follows_launch =
			!cmd->follows_pointers && follows_launch(&cmd->accesses[i]);
		cmd->accesses[i].previous_launch = cmd->accesses[i].memory->last_launch;
	}
}

/* Behind a gate, commands need not run in the order of their ids, as they do in a replay. */
static bool may_overtake(const struct command_object *cmd)
{
	return cmd->is_unordered || cmd->doubt;
}

static void apply_invalidations(struct command_object *cmd)
{
	uint64_t id = cmd->record.id, checked_from = valid_from;

	if (atomic_exchange(&is_invalidated, false) || may_overtake(cmd))
		valid_from = trusted_from = id;
	if (atomic_exchange(&is_distrusted, false))
		trusted_from = id;
	/*
	 * A launch that runs ahead cannot read its inputs' bytes, so it keeps the caches it
	 * checked.
	 */
	cmd->cache_valid_from = cmd->runs_ahead ? checked_from : valid_from;
}

void digest_cache_admit(struct command_object *cmd)
{
	const struct command *record = &cmd->record;
	bool is_launch = record->kind == COMMAND_LAUNCH;
	bool runs_in_order = command_is_unblocked(cmd) && !may_overtake(cmd);

	apply_invalidations(cmd);
	for (size_t i = 0; i < record->access_count; i++) {
		struct memory_object *memory = cmd->accesses[i].memory;

		if (record->accesses[i].mode != ACCESS_READ)
			memory->root->last_writer = record->id;
		if (record->kind == COMMAND_MAP)
			memory->root->is_exposed = true;
		if (is_launch && runs_in_order && covers_whole_object(&cmd->accesses[i]))
			memory->last_launch = record->id;
	}
	if (is_launch && !cmd->takes_snapshots)
		digest_cache_invalidate();
	else if (record->kind == COMMAND_OTHER)
		digest_cache_distrust();
}

void digest_cache_distrust(void)
{
	is_distrusted = true;
}

void digest_cache_invalidate(void)
{
	if (!is_invalidated)
		is_invalidated = true;
}

static struct digest_cache *take_cache(const struct command_object *cmd,
				       struct memory_object *memory)
{
	struct digest_cache *digest_cache = atomic_exchange(&memory->digest_cache, NULL);
	uint64_t chunks = content_chunk_count(memory->record.size);

	if (digest_cache && digest_cache->command >= cmd->cache_valid_from &&
	    digest_cache->command <= cmd->record.id)
		return digest_cache;
	free(digest_cache);
	return calloc(1, sizeof *digest_cache + chunks * sizeof *digest_cache->chunks);
}

static void return_cache(struct memory_object *memory, struct digest_cache *digest_cache)
{
	free(atomic_exchange(&memory->digest_cache, digest_cache));
}

struct digest_cache *digest_cache_take(const struct command_object *cmd,
				       const struct tracked_access *access)
{
	if (cmd->record.kind != COMMAND_LAUNCH || !covers_whole_object(access))
		return NULL;

	/*
	 * A deferred launch may finish before an earlier one that runs ahead and needs the cache.
	 */
	HELD struct command_object *earlier =
		command_is_unblocked(cmd) ? NULL : pending_find(access->previous_launch);
	return earlier ? NULL : take_cache(cmd, access->memory);
}

void digest_cache_put(const struct command_object *cmd, const struct tracked_access *access,
		      struct digest_cache *digest_cache)
{
	if (!digest_cache)
		return;
	digest_cache->command = cmd->record.id;
	return_cache(access->memory, digest_cache);
}

static bool starts_at_a_chunk(const struct tracked_access *access)
{
	return access->region.offset % CHUNK_SIZE == 0 &&
	       region_end(&access->region) - access->region.offset == region_bytes(&access->region);
}

static void copy_chunks(const struct command_object *cmd, const struct tracked_access *from,
			const struct tracked_access *to)
{
	struct digest_cache *source = take_cache(cmd, from->memory),
			    *copy = take_cache(cmd, to->memory);
	uint64_t size = MIN(region_bytes(&from->region), region_bytes(&to->region));
	bool has_tail = region_end(&from->region) == from->memory->record.size &&
			region_end(&to->region) == to->memory->record.size;

	if (source && copy)
		memcpy(copy->chunks + to->region.offset / CHUNK_SIZE,
		       source->chunks + from->region.offset / CHUNK_SIZE,
		       (size + (has_tail ? CHUNK_SIZE - 1 : 0)) / CHUNK_SIZE *
			       sizeof *copy->chunks);
	return_cache(from->memory, source);
	digest_cache_put(cmd, to, copy);
}

void digest_cache_copy(const struct command_object *cmd)
{
	const struct tracked_access *accesses = cmd->accesses;

	/*
	 * A deferred copy may finish after a later launch, and would take that launch's cache away.
	 */
	if (cmd->issue_mode != ISSUE_SYNCHRONOUS || cmd->record.access_count != 2 ||
	    accesses[0].memory == accesses[1].memory || !starts_at_a_chunk(&accesses[0]) ||
	    !starts_at_a_chunk(&accesses[1]))
		return;
	/*
	 * The lock keeps another thread's copy from the same memory from taking the cache
	 * meanwhile.
	 */
	tracking_lock();
	if (accesses[0].memory->digest_cache)
		copy_chunks(cmd, &accesses[0], &accesses[1]);
	tracking_unlock();
}
