/* Opens a stranger's file, with SQLite kept from what such a file could otherwise make it do. */
#pragma once

#include "lib/store/database.h"

/*
 * Leaves the connection in a read transaction on a whole capture of a known format. Call
 * database_close() even after a failure.
 */
int untrusted_open(struct database *database, const char *path, struct error *err);
