/* Words for Oclgrind's reports. */
#pragma once

#include "tools/explain/wording/wording.h"

/* "global", "local"; "" if the report names no memory. */
const char *oclgrind_space_text(enum oclgrind_space space);
/* "an invalid read of 4 bytes in global memory, at offset 1024" */
const char *oclgrind_report_text(struct wording *wording, const struct oclgrind_report *report);
/* Puts a sentence before those of the cited facts. */
void say_first(struct wording *wording, const char *sentence);
/* Says "Oclgrind sees REPORT at LINE". Citing the fact says nothing about its reports. */
void say_oclgrind_report(struct wording *wording, const struct oclgrind_report *report);
