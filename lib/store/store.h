/*
 * lib/store: the capture format, and all code that reads or writes it. All SQL is here.
 *
 * The format. A capture is one SQLite file, written by one process. It holds records: the run, and
 * its devices, queues, builds, kernels, memory objects and commands. Each kind of record is a C
 * struct (records.h) and a table. An array in a record, such as a command's arguments, is a further
 * table. records.c describes each column once, and the schema, the inserts, the selects, the
 * checksums and record_copy() all follow that description. docs/format.md specifies the file for
 * other readers.
 *
 * Hash trees. Records do not hold the bytes of memory. They hold a `struct content`: a size and the
 * digest at the root of a tree over chunks of 64 KiB (content.h). Each chunk is stored once, under
 * its digest. So an unchanged buffer costs nothing, and two versions can be compared without
 * reading them.
 *
 * Trust. The shim links this module, so nothing here prints, exits or asserts. A capture may come
 * from a stranger, so the reader checks the schema, each record's checksum and invariants, and each
 * chunk's digest. The module relies on SQLite, zstd, xxHash and lib/base.
 *
 * Versions. A released format never changes, and a later format only adds tables, and columns at
 * the end of a table. An old capture is read as it is: what it lacks reads as 0, NULL or no rows.
 * The reader refuses a format above FORMAT_CURRENT. CONTRIBUTING.md says how to add a column.
 *
 * What a capture holds:
 * records         the structs and their columns; more are in failed_call.h, call_site.h and
 *                 annotations.h
 * detections      what was seen of other tools, kept among the run's variables
 * digest          XXH3 digests and checksums; digest_xxh3.h and digest_avx2.c compile xxHash
 * content         hash trees
 * parallel_hash   the digests of large memory, on several threads
 * range_check.h   range checks that cannot overflow
 *
 * Writing and reading:
 * writer          transactions and size limits
 * chunk_writer    compresses and packs chunks
 * amend           what `record` adds to a capture after the application has ended
 * reader          verified records and bytes; reader_private.h has its state
 * chunk_reader    unpacks chunks and walks hash trees
 * untrusted       opens a file that may be hostile
 * command_scan    counts all commands when a capture is opened
 * validate        the invariants of each record
 * stream          a fast pass over all commands, without checksums
 * check           verifies a whole capture, for `cldiverge check`
 * recording       finds the captures of all processes of one run
 * destination     when an output may replace an existing file
 *
 * SQLite:
 * table, rows     the description of a table; inserts and selects that follow it
 * schema          creates and verifies the tables and views of a format
 * database        the connection and its errors
 * vfs, lock       file access and locks that work inside an application and on clusters
 */
#pragma once

/* PRAGMA application_id: "CLDV". */
#define FORMAT_APPLICATION_ID 0x434c4456
/* PRAGMA user_version. This build reads all formats in this range, and writes the last. */
#define FORMAT_OLDEST 1
#define FORMAT_CURRENT 3
