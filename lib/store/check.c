/* Reads every chunk, file and record, and follows each reference and each hash tree. */
#include "lib/store/check.h"

#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "lib/store/annotations.h"
#include "lib/store/failed_call.h"
#include "lib/store/reader_private.h"

/* Each subtree is checked once, since a crafted capture can refer to it millions of times. */
struct seen_tree {
	struct tree {
		struct digest digest;
		uint64_t level, size, needs_data;
	} tree;
	UT_hash_handle hh;
};

struct checker {
	struct reader *reader;
	struct check_totals *totals;
	struct seen_tree *seen;
	struct arena arena;
	void (*progress)(void *context, uint64_t done, uint64_t total);
	void *context;
	uint64_t total;
	char chunk[CHUNK_SIZE];
};

static void count_progress(struct checker *checker, uint64_t *counter)
{
	++*counter;
	if (checker->progress)
		checker->progress(checker->context,
				  checker->totals->chunks + checker->totals->records,
				  checker->total);
}

static int check_structure(struct database *database, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;

	if (database_prepare(database, &stmt, "PRAGMA integrity_check(1)", err) < 0 ||
	    database_step(database, stmt, err) < 0)
		return -1;

	const char *answer = (const char *)sqlite3_column_text(stmt, 0);
	if (!answer)
		return fail_no_memory(err);
	if (strcmp(answer, "ok") == 0)
		return 0;
	const char *last_line = strrchr(answer, '\n');
	return fail_damaged(database, err, "%s", last_line ? last_line + 1 : answer);
}

static int check_chunks(struct checker *checker, struct error *err)
{
	struct database *database = &checker->reader->database;
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	int more;

	if (database_prepare(database, &stmt,
			     "SELECT digest, size, stored_size FROM chunk ORDER BY pack, start",
			     err) < 0)
		return -1;
	while ((more = database_step(database, stmt, err)) > 0) {
		size_t size = (size_t)sqlite3_column_int64(stmt, 1);
		struct digest digest;

		if (!column_digest(stmt, 0, &digest))
			return fail_damaged(database, err, "a chunk has no hash");
		if (chunk_read(&checker->reader->chunks, digest, checker->chunk, size, err) < 0)
			return -1;
		checker->totals->bytes += size;
		checker->totals->stored_bytes += (uint64_t)sqlite3_column_int64(stmt, 2);
		count_progress(checker, &checker->totals->chunks);
	}
	return more;
}

static int check_files(struct database *database, struct error *err)
{
	CLEANUP(finalize_statement) sqlite3_stmt *stmt = NULL;
	int more;

	if (database_prepare(database, &stmt, "SELECT digest, data FROM file", err) < 0)
		return -1;
	while ((more = database_step(database, stmt, err)) > 0) {
		const void *data = sqlite3_column_blob(stmt, 1);
		size_t size = data ? (size_t)sqlite3_column_bytes(stmt, 1) : 0;
		struct digest digest;

		if (!column_digest(stmt, 0, &digest) || !digest_matches(digest, data, size))
			return fail_damaged(database, err, "a stored file does not match its hash");
	}
	return more;
}

/* Checks that a tree's lists exist; with `needs_data`, its chunks of data too. */
static int check_tree(struct checker *checker, struct tree tree, struct error *err)
{
	struct chunk_reader *chunks = &checker->reader->chunks;
	size_t size = content_chunk_size((unsigned)tree.level, tree.size);
	struct digest list[CONTENT_FANOUT];
	struct seen_tree *seen;

	if (!tree.level)
		return tree.needs_data ? chunk_require(chunks, tree.digest, size, err) : 0;
	HASH_FIND(hh, checker->seen, &tree, sizeof tree, seen);
	if (seen)
		return 0;
	if (chunk_read(chunks, tree.digest, list, size, err) < 0)
		return -1;

	uint64_t span = content_span((unsigned)tree.level - 1);
	for (size_t i = 0; i < size / sizeof *list; i++) {
		struct tree branch = {list[i], tree.level - 1, MIN(span, tree.size - i * span),
				      tree.needs_data};

		if (check_tree(checker, branch, err) < 0)
			return -1;
	}
	seen = arena_alloc(&checker->arena, 1, sizeof *seen);
	if (!seen)
		return fail_no_memory(err);
	seen->tree = tree;
	HASH_ADD(hh, checker->seen, tree, sizeof tree, seen);
	return 0;
}

static int check_content(struct checker *checker, const struct content *content, bool needs_data,
			 struct error *err)
{
	if (!content_known(content))
		return 0;
	return check_tree(checker,
			  (struct tree){content->digest, content_depth(content->size),
					content->size, needs_data},
			  err);
}

/* Fails unless the record with this id can be read. An id of 0 refers to nothing, and passes. */
static int require_record(struct checker *checker, enum record_kind kind, uint64_t id,
			  struct error *err)
{
	SCOPED_ARENA(arena);

	if (!id)
		return 0;

	void *record = arena_alloc(&arena, 1, tables[kind]->record_size);
	return record ? reader_load(checker->reader, kind, id, record, &arena, err)
		      : fail_no_memory(err);
}

static int check_command(struct checker *checker, const struct command *command, struct error *err)
{
	bool needs_data =
		checker->reader->run->mode == MODE_FULL || command->kind != COMMAND_LAUNCH;

	if (command->queue && !reader_queue(checker->reader, command->queue, err))
		return -1;
	for (size_t i = 0; i < command->access_count; i++)
		if (check_content(checker, &command->accesses[i].before, needs_data, err) < 0 ||
		    check_content(checker, &command->accesses[i].after, needs_data, err) < 0)
			return -1;
	return require_record(checker, RECORD_SITE, command->site, err);
}

static int check_sample(struct checker *checker, const struct run_sample *sample, struct error *err)
{
	for (size_t i = 0; i < sample->checkpoint_count; i++)
		if (check_content(checker, &sample->checkpoints[i].content, true, err) < 0)
			return -1;
	if (require_record(checker, RECORD_COMMAND, sample->first_command, err) < 0)
		return -1;
	return require_record(checker, RECORD_COMMAND, sample->last_command, err);
}

static int require_build(struct checker *checker, uint64_t id, struct error *err)
{
	return reader_build(checker->reader, id, err) ? 0 : -1;
}

static int check_build(struct checker *checker, const struct build *build, struct error *err)
{
	for (size_t i = 0; i < build->input_count; i++)
		if (build->inputs[i].role == INPUT_OBJECT &&
		    require_build(checker, build->inputs[i].reference, err) < 0)
			return -1;
	if (require_record(checker, RECORD_SITE, build->site, err) < 0)
		return -1;
	return build->origin ? require_build(checker, build->origin, err) : 0;
}

static int check_memory(struct checker *checker, const struct memory *memory, struct error *err)
{
	struct memory root;

	return memory->root ? reader_memory(checker->reader, memory->root, &root, err) : 0;
}

static int check_record(struct checker *checker, enum record_kind kind, uint64_t id,
			struct error *err)
{
	SCOPED_ARENA(arena);
	void *record = arena_alloc(&arena, 1, tables[kind]->record_size);

	if (!record)
		return fail_no_memory(err);
	if (reader_load(checker->reader, kind, id, record, &arena, err) < 0)
		return -1;
	count_progress(checker, &checker->totals->records);
	switch (kind) {
	case RECORD_BUILD:
		return check_build(checker, record, err);
	case RECORD_BINARY:
		return require_build(checker, ((struct binary *)record)->build, err);
	case RECORD_KERNEL:
		return require_build(checker, ((struct kernel *)record)->build, err);
	case RECORD_MEMORY:
		return check_memory(checker, record, err);
	case RECORD_COMMAND:
	case RECORD_REFUSED_LAUNCH:
		return check_command(checker, record, err);
	case RECORD_FAILED_CALL:
		return require_record(checker, RECORD_SITE, ((struct failed_call *)record)->site,
				      err);
	case RECORD_SAMPLE:
		return check_sample(checker, record, err);
	case RECORD_FACT:
		return require_record(checker, RECORD_COMMAND,
				      ((struct stored_fact *)record)->command, err);
	default:
		return 0;
	}
}

static int check_all(struct checker *checker, struct error *err)
{
	struct reader *reader = checker->reader;
	int64_t chunks;

	if (check_structure(&reader->database, err) < 0 ||
	    database_integer(&reader->database, "SELECT count(*) FROM chunk", &chunks, err) < 0)
		return -1;
	checker->total = (uint64_t)chunks + reader->run->command_count;
	if (check_chunks(checker, err) < 0 || check_files(&reader->database, err) < 0)
		return -1;
	for (enum record_kind kind = 0; kind < RECORD_KINDS; kind++) {
		int more;

		for (uint64_t id = 0; (more = reader_next_id(reader, kind, &id, err)) > 0;)
			if (check_record(checker, kind, id, err) < 0)
				return -1;
		if (more < 0)
			return -1;
	}
	return 0;
}

int check_capture(struct reader *reader, struct check_totals *totals,
		  void (*progress)(void *context, uint64_t done, uint64_t total), void *context,
		  struct error *err)
{
	struct checker checker = {
		.reader = reader,
		.totals = totals,
		.progress = progress,
		.context = context,
	};

	*totals = (struct check_totals){0};
	int result = check_all(&checker, err);
	HASH_CLEAR(hh, checker.seen);
	arena_free(&checker.arena);
	return result;
}
