#pragma once

/* PRAGMA application_id: "CLDV". */
#define FORMAT_APPLICATION_ID 0x434c4456
/* PRAGMA user_version. This build reads all formats in this range, and writes the last. */
#define FORMAT_OLDEST 1
#define FORMAT_CURRENT 2
