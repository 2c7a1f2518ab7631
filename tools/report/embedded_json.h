/* JSON for a script element of the page: escaped, measured, and cut to a size. */
#pragma once

#include <stdio.h>

#include "tools/json.h"

/* Escapes every '<', so that no string can end the script element or begin a comment. */
void embedded_json_write(FILE *out, const json_t *value);
size_t embedded_json_size(const json_t *value);

/*
 * Takes ownership of the value, and returns it with its longest strings and arrays shortened until
 * it takes at most `room` bytes in the page. Sets *is_cut if anything was lost.
 */
json_t *json_cut_to_size(json_t *value, size_t room, bool *is_cut);
