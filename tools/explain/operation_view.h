/* One traced operation, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "analysis/instrument/operation.h"

/* `sides` names the reference and the other side. Each line gets the indent. */
void print_operation(const struct traced_operation *operation, const char *const sides[SIDE_COUNT],
		     const char *indent);
json_t *operation_json(const struct traced_operation *operation);
json_t *location_json(const struct source_location *location);
