/* An explanation, for people and as JSON. */
#pragma once

#include "replay/explain/explain.h"
#include "store/reader.h"

void print_explanation(const struct explanation *explanation, const struct reader *reader,
		       bool in_full);
void print_explanation_json(const struct explanation *explanation, const struct reader *reader);
