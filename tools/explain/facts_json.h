/*
 * Facts as JSON, so that a decision can be made again with no capture and no runtime.
 *
 *	{"launch": 3, "kernel": "blur", "facts": [{"question": "sides", "answer": "yes", ...}, ...]}
 *
 * A fact also has its `pair`, `variant` and `details`. Each member stands under its name in the
 * code, and whatever is zero or empty is left out.
 */
#pragma once

#include <jansson.h>

#include "analysis/explain/facts/facts.h"

json_t *facts_to_json(const struct facts *facts);
/*
 * The result lies in `arena`, and its texts in `json`. NULL if a question is not known. Only the
 * names are checked, so the JSON must come from facts_to_json().
 */
struct facts *facts_from_json(const json_t *json, struct arena *arena);
