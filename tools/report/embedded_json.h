/* JSON as it goes into the page, and cut to the room that it has there. */
#pragma once

#include <stdio.h>

#include "tools/json.h"

/* Has no '<', so that nothing in it can end a script element or begin a comment. */
void embedded_json_write(FILE *out, const json_t *value);
size_t embedded_json_size(const json_t *value);

/*
 * Takes over the value, and returns it with its longest texts and lists shortened until it is
 * embedded in `room` bytes. Sets *is_cut if anything was lost.
 */
json_t *json_cut_to_size(json_t *value, size_t room, bool *is_cut);
