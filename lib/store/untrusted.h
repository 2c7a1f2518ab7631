/*
 * Opens a capture that may be hostile. SQLite's work is bounded by the size of the file, and files
 * beside the capture that SQLite would act on are refused.
 */
#pragma once

#include "lib/store/database.h"

/*
 * On success the file has its stated length and the schema of a known format, and the connection is
 * in a read transaction. Call database_close() even after a failure.
 */
int untrusted_open(struct database *database, const char *path, struct error *err);
