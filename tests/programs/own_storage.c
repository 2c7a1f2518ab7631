/* Uses the libraries that captures are written with, in ways that affect all their users. */
/* link: -lOpenCL -lsqlite3 -lzstd */
#include <sqlite3.h>
#include <unistd.h>
#include <zstd.h>

#include "tests/programs/support/support.h"

static void use_storage(void)
{
	char packed[512];
	sqlite3 *db;

	/* This is refused if anybody else has started the library. */
	printf("config: %d\n", sqlite3_config(SQLITE_CONFIG_SINGLETHREAD));
	printf("in use by others: %lld\n", sqlite3_memory_used());
	CHECK(sqlite3_open(":memory:", &db));
	CHECK(sqlite3_exec(db, "CREATE TABLE t(x); INSERT INTO t VALUES (1)", NULL, NULL, NULL));
	CHECK(sqlite3_close(db));
	CHECK(sqlite3_shutdown());
	print_bytes(
		"packed", packed,
		ZSTD_compress(packed, sizeof packed, advance_source, strlen(advance_source), 1));
}

int main(void)
{
	open_device();
	for (int round = 0; round < 3; round++) {
		run_advance(build(new_program(advance_source), NULL));
		usleep(100000);
		use_storage();
	}
	return 0;
}
