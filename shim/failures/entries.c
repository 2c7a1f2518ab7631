/* Keeps the entries in a hash table, and publishes an entry again whenever it changes. */
#include "shim/failures/entries.h"

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/failures/argument_text.h"
#include "shim/failures/causes.h"
#include "shim/objects/kernel.h"
#include "shim/stacks/breakpoint.h"
#include "shim/stacks/call_site.h"

/*
 * This many lists of arguments are kept for one function, status and kernel. Further failures are
 * counted in an overflow entry, which has no arguments.
 */
#define MAX_ARGUMENT_LISTS 64
/* A failure and its recovery can alternate for ever, so only this many commits are waited for. */
#define MAX_COMMITS 64

struct failure_entry {
	struct digest key;
	struct failed_call record;
	bool is_needless;
	int64_t unrecovered, uncertain;
	/*
	 * In an overflow entry: how many of its failures' argument lists have entries of their own.
	 */
	unsigned argument_lists;
	/*
	 * The latest version of the record after the first, which the next version supersedes. The
	 * first version is always written, so that ids have no gaps.
	 */
	struct record_ref *update;
	struct arena arena;
	UT_hash_handle hh;
};

/* Under the tracking lock. */
static struct failure_entry *entries;
static uint64_t last_id;
static unsigned commits;
static _Thread_local bool needs_commit;
static _Thread_local uint64_t added_id;

/* The worst recovery among the entry's failures. */
static enum recovery recovery_of(const struct failure_entry *entry)
{
	if (entry->is_needless)
		return RECOVERY_NEEDLESS;
	if (entry->unrecovered > entry->uncertain)
		return RECOVERY_NONE;
	return entry->uncertain ? RECOVERY_UNCERTAIN : RECOVERY_RECOVERED;
}

static void publish_entry(struct failure_entry *entry)
{
	bool is_first = !entry->record.id;

	if (is_first)
		entry->record.id = added_id = ++last_id;
	entry->record.recovery = recovery_of(entry);

	struct record_ref *ref = record_ref_new(RECORD_FAILED_CALL, &entry->record);
	journal_publish(ref);
	if (entry->update && ref)
		entry->update->superseded = true;
	if (is_first) {
		record_ref_drop(ref);
	} else {
		record_ref_drop(entry->update);
		entry->update = ref;
	}
}

/* A new entry has a count of 0, and no record yet. */
static struct failure_entry *find_or_add(struct digest key)
{
	struct failure_entry *entry;

	HASH_FIND(hh, entries, &key, sizeof key, entry);
	if (entry)
		return entry;
	entry = oom_checked(calloc(1, sizeof *entry));
	if (!entry)
		return NULL;
	entry->key = key;
	HASH_ADD(hh, entries, key, sizeof key, entry);
	if (oom_check(entry->hh.tbl != NULL))
		return entry;
	free(entry);
	return NULL;
}

/* Clears the record's arguments if the failure goes to the overflow entry. */
static struct failure_entry *choose_entry(struct failed_call *record, bool is_needless)
{
	struct digest key = {0};
	struct failure_entry *entry;

	digest_fold_text(&key, record->call);
	digest_fold_text(&key, record->kernel);
	digest_fold(&key, (int64_t[]){record->status, is_needless}, 2 * sizeof(int64_t));

	struct failure_entry *overflow = find_or_add(key);
	digest_fold_text(&key, record->cause);
	for (size_t i = 0; i < record->argument_count; i++)
		digest_fold_text(&key, record->arguments[i].value);
	HASH_FIND(hh, entries, &key, sizeof key, entry);
	if (entry || !overflow)
		return entry;
	if (overflow->argument_lists < MAX_ARGUMENT_LISTS) {
		overflow->argument_lists++;
		return find_or_add(key);
	}
	record->argument_count = 0;
	record->cause = NULL;
	return overflow;
}

struct failure_entry *entry_count(const struct finished_call *call, bool is_needless)
{
	SCOPED_ARENA(arena);
	HELD struct kernel_object *kernel =
		object_find(OBJECT_KERNEL, call_pointer(call, "kernel"));
	struct failed_call record = {
		.call = call->name,
		.status = call->status,
		.kernel = kernel ? kernel->record.name : NULL,
		.cause = is_needless ? NULL : cause_of_failure(call, &arena),
		.launches_before = session_launches_made(),
		.thread = thread_number(),
		.command = this_call.command,
	};

	if (!is_needless) {
		struct record_ref *site = call->site ? call->site : call_site_here();

		/* A forked child has not published the site of a build that its parent began. */
		journal_publish(site);
		record.site = record_ref_id(site);
	}
	argument_text_fill(call, &record, &arena);
	return oom_check(!arena.failed) ? entry_count_record(record, is_needless) : NULL;
}

struct failure_entry *entry_count_record(struct failed_call record, bool is_needless)
{
	tracking_lock();
	struct failure_entry *entry = choose_entry(&record, is_needless);
	if (entry && !entry->record.count) {
		const struct failed_call *copy =
			oom_checked(record_copy(RECORD_FAILED_CALL, &record, &entry->arena));

		if (copy)
			entry->record = *copy;
		else
			entry = NULL;
	}
	if (entry) {
		entry->is_needless = is_needless;
		entry->record.count++;
		/* Any other entry is published once recovery.c has classified the failure. */
		if (is_needless)
			publish_entry(entry);
	}
	tracking_unlock();
	return entry;
}

void entry_add_unrecovered(struct failure_entry *entry, int change)
{
	if (!entry->unrecovered && change > 0 && commits < MAX_COMMITS) {
		commits++;
		needs_commit = true;
	}
	entry->unrecovered += change;
	publish_entry(entry);
}

void entry_mark_uncertain(struct failure_entry *entry)
{
	entry->uncertain++;
	publish_entry(entry);
}

void entry_note_use(struct failure_entry *entry)
{
	if (entry->record.used_by)
		return;
	entry->record.used_by = arena_strdup(&entry->arena, this_call.name);
	entry->record.using_command = this_call.command;
	publish_entry(entry);
}

void entries_pass_breakpoint(void)
{
	breakpoint_pass(BREAK_AT_ERROR, added_id);
	added_id = 0;
}

void entries_commit_unrecovered(void)
{
	if (needs_commit)
		journal_sync();
	needs_commit = false;
}

void entries_reset_in_child(void)
{
	struct failure_entry *entry = entries;

	HASH_CLEAR(hh, entries);
	for (struct failure_entry *next; entry; entry = next) {
		next = entry->hh.next;
		record_ref_drop(entry->update);
		arena_free(&entry->arena);
		free(entry);
	}
	last_id = commits = 0;
}
