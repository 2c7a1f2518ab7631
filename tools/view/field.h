/* Lines of the form "Label   text". */
#pragma once

#include <stdio.h>

#include "lib/program/record_text.h"
#include "lib/util/text_escape.h"

/* Escapes the text. */
void print_labelled(FILE *out, const char *label, const char *text);
/* As print_labelled(), but formats the text and prints to stdout. */
void print_field(const char *label, const char *format, ...) PRINTF(2, 3);
/* "1 launch", "1,024 launches" */
const char *counted(uint64_t count, const char *one, const char *many, struct arena *arena);
