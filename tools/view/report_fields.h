/* Shows a struct by its table (replay/sequence/field_tables.h): as JSON, and as labelled text. */
#pragma once

#include <jansson.h>

#include "lib/base/arena.h"
#include "replay/sequence/field_tables.h"

/* Adds the fields that have a key, in the table's order, except for keys that the object has. */
void json_add_fields(json_t *object, const struct field_table *table, const void *record);
/* The same, but stops after the field with `last_key`, so that a computed key can follow it. */
void json_add_fields_through(json_t *object, const struct field_table *table, const void *record,
			     const char *last_key);
/* A new object, and a new array of objects. */
json_t *fields_json(const struct field_table *table, const void *record);
json_t *fields_json_array(const struct field_table *table, const void *records, size_t count);

/* A field's value as text; NULL if the field has no label or is empty. It needs escaping. */
const char *labelled_value(const struct report_field *field, const void *record,
			   struct arena *arena);
/* All of those with their labels: "new NaN: 3,  new Inf: 1". "" if there is none. */
const char *labelled_values(const struct field_table *table, const void *record,
			    struct arena *arena);
