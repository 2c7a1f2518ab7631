/* The checks before the first query, and the progress handlers that stop runaway queries. */
#include "lib/store/untrusted.h"

#include <endian.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/arena.h"
#include "lib/store/schema.h"

/* The costliest query, SQLite's integrity check, needs about two instructions for each byte. */
#define INSTRUCTIONS_PER_BYTE 16
#define INSTRUCTIONS_PER_CHECK 1000000
/* Loading and comparing a genuine schema takes a few hundred instructions. */
#define INSTRUCTIONS_FOR_SCHEMA 10000

static int interrupt_query(void *context)
{
	(void)context;
	return 1;
}

/* A crafted b-tree whose branches share their pages has astronomically many rows in a few KiB. */
static int query_is_runaway(void *context)
{
	struct database *database = context;

	database->instructions += INSTRUCTIONS_PER_CHECK;
	return !database_size_at_least(database, (database->instructions - INSTRUCTIONS_PER_CHECK) /
							 INSTRUCTIONS_PER_BYTE);
}

/* A journal that ends in the magic number names a super-journal, which a rollback would delete. */
static bool journal_is_plain(const char *path)
{
	static const uint8_t magic[] = {0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7};
	uint8_t end[sizeof magic];
	struct stat info;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

	if (fd < 0)
		return true;

	bool plain = fstat(fd, &info) == 0 && S_ISREG(info.st_mode) &&
		     (pread(fd, end, sizeof end, info.st_size - (off_t)sizeof end) != sizeof end ||
		      memcmp(end, magic, sizeof magic) != 0);
	close(fd);
	return plain;
}

/* SQLite would act on a journal or a write-ahead log at the first query. */
static int check_journal_and_wal(struct database *database, struct error *err)
{
	SCOPED_ARENA(arena);
	const char *name = sqlite3_db_filename(database->db, "main");
	const char *journal = arena_printf(&arena, "%s-journal", name);
	const char *log = arena_printf(&arena, "%s-wal", name);

	if (arena.failed)
		return fail_no_memory(err);

	const char *foreign = !journal_is_plain(journal) ? journal : NULL;
	if (access(log, F_OK) == 0)
		foreign = log;
	if (foreign)
		return fail(err, "%s: cldiverge did not write %s; move that file away",
			    database->path, foreign);
	return 0;
}

/*
 * Reports a truncated file as such. SQLite would pad a cut last page with zeros, and would call a
 * file with missing pages "malformed".
 */
static int check_length(struct database *database, struct error *err)
{
	sqlite3_file *file = database_file(database);
	struct sqlite_header header;

	if (file->pMethods->xRead(file, &header, sizeof header, 0) != SQLITE_OK)
		return fail_damaged(database, err, "the file is cut short");

	uint64_t page_size = be16toh(header.page_size) == 1 ? 65536 : be16toh(header.page_size);
	uint64_t stated = page_size * be32toh(header.page_count);
	if (!database_size_at_least(database, stated))
		return fail_damaged(database, err,
				    "the file is cut short: it has %" PRIu64 " of %" PRIu64
				    " bytes",
				    database->known_size, stated);
	return 0;
}

/*
 * The file is opened for writing, since only such a connection can roll back the journal of a
 * writer that was killed. If the file is write-protected, the connection falls back to reading.
 */
int untrusted_open(struct database *database, const char *path, struct error *err)
{
	if (schema_identify(path, err) < 0 ||
	    database_open(database, path, SQLITE_OPEN_READWRITE, err) < 0 ||
	    check_journal_and_wal(database, err) < 0)
		return -1;
	sqlite3_progress_handler(database->db, INSTRUCTIONS_FOR_SCHEMA, interrupt_query, NULL);

	int result = database_exec(
		database,
		"PRAGMA query_only = 1; PRAGMA cell_size_check = 1; PRAGMA mmap_size = 0;"
		"PRAGMA cache_size = -16384; PRAGMA temp_store = MEMORY; BEGIN",
		err);
	if (result == 0)
		result = schema_verify(database, err);
	sqlite3_progress_handler(database->db, INSTRUCTIONS_PER_CHECK, query_is_runaway, database);

	int code = result < 0 ? sqlite3_extended_errcode(database->db) : SQLITE_OK;
	if (code == SQLITE_READONLY_ROLLBACK)
		return fail(err,
			    "%s: its writer was killed; copy it and %s-journal to a writable "
			    "directory to recover it",
			    path, path);
	/* The length means nothing while a writer holds the file. */
	if (code != SQLITE_BUSY && check_length(database, err) < 0)
		return -1;
	return result;
}
