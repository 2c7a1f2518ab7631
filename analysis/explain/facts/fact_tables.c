/* Expands the field lists of questions.h into rows. */
#include "analysis/explain/facts/fact_tables.h"

#include "replay/sequence/field_rows.h"

#define DEFINE_TABLE(TAG, tag) static struct field_table tag##_fields;
STRUCTS_IN_FACTS(DEFINE_TABLE)
static struct field_table details_tables[QUESTION_KINDS];

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */

#define KNOWN_STRUCTS(X) X(difference) X(type) STRUCTS_IN_FACTS(OWN_##X)
#define OWN_STRUCT_KIND(TAG, tag) STRUCT_KIND(tag)
#define OWN_STRUCT_TABLE(TAG, tag) STRUCT_TABLE(tag)

#undef FIELD
#undef ARRAY_FIELD
#undef LIST_FIELD
#undef OPTIONAL_FIELD
#undef LOCAL_FIELD
#define FIELD(type, name, ...) ROW(name, NO_KEY, __VA_ARGS__)
#define ARRAY_FIELD(type, name, length, ...) ARRAY_ROW(name, NO_KEY, __VA_ARGS__)
#define LIST_FIELD(type, name, count, ...) LIST_ROW(name, count, NO_KEY, __VA_ARGS__)
#define OPTIONAL_FIELD(type, name, ...) OPTIONAL_ROW(name, NO_KEY, __VA_ARGS__)
#define LOCAL_FIELD(type, name)

/*
 * A row uses STRUCTS_IN_FACTS, which the preprocessor will not expand inside itself. NOTHING()
 * holds the rows back until RESCAN() scans the text a second time.
 */
#define NOTHING()
#define RESCAN(...) __VA_ARGS__
#define ROWS_OF(TAG) TAG##_FIELDS
#define RECORD record
#define FILL(table, TAG, type) \
	{ \
		typedef type record; \
		static const struct report_field rows[] = {ROWS_OF NOTHING()(TAG) {0}}; \
		table = (struct field_table){sizeof(record), rows, NULL}; \
	}
#define FILL_STRUCT(TAG, tag) FILL(tag##_fields, TAG, struct tag)
#define FILL_DETAILS(NAME, name, ...) FILL(details_tables[QUESTION_##NAME], NAME, struct name##_fact)

/* Each table needs a block of its own for `record`, so the tables are filled by a function. */
static void fill_tables(void)
{
	RESCAN(STRUCTS_IN_FACTS(FILL_STRUCT) QUESTIONS(FILL_DETAILS))
}

/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */
/* clang-format on */

const struct field_table *fact_common_table(void)
{
	fill_tables();
	return &fact_fields;
}

const struct field_table *fact_details_table(enum question_kind kind)
{
	fill_tables();
	return &details_tables[kind];
}
