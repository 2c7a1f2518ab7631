/*
 * Describes the members of every struct that reaches a replay's report. The tables are made from
 * the field lists of lib/util/report_fields.h. shard/codec.c saves and reads a struct by its table,
 * and tools/view/report_fields.c shows it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What one item of a field is. It follows from the member's C type. */
enum item_kind {
	ITEM_BOOL,
	/* Enumerations too. */
	ITEM_UNSIGNED,
	ITEM_SIGNED,
	ITEM_DOUBLE,
	ITEM_TEXT,
	ITEM_STRUCT,
};

/* How a member holds its items: by FIELD, ARRAY_FIELD, LIST_FIELD or OPTIONAL_FIELD. */
enum field_form {
	FIELD_SINGLE,
	FIELD_ARRAY,
	FIELD_LIST,
	FIELD_OPTIONAL,
};

struct report_field {
	const char *name, *key;
	enum field_form form;
	enum item_kind kind;
	/* For ITEM_STRUCT. */
	const struct field_table *table;
	size_t offset, item_size;
	/* The length of an array, and the offset of a list's count. */
	size_t length, count_offset;

	/* The rest are the options that a row may give. */

	/* Text reports and the HTML page show the value under this label, unless it is empty. */
	const char *label;
	/* A number must be below this, or the shard is damaged. Every enumeration needs it. */
	uint64_t limit;
	/* The words that JSON has for the values of an enumeration. Needs `limit`. */
	const char *const *names;
	/* JSON has null for a negative number. */
	bool is_index;
	/* JSON lacks the key if the value is 0, false, NULL or a list of no items. */
	bool omit_if_empty;
	/* A shard's reader gives "" for NULL, because reports do not test this text for NULL. */
	bool never_null;
	/* In struct replay_info: every shard has the same value, so the values are not added up. */
	bool same_in_all_shards;
};

struct field_table {
	size_t size;
	/* The last entry has no name. */
	const struct report_field *fields;
	/* Checks what reports rely on in a struct that was read from a shard. May be NULL. */
	bool (*is_sound)(const void *record);
};

/* The tags of the structs. Each has a table named after it, such as `comparison_fields`. */
/* clang-format off */
#define REPORT_STRUCTS(X) \
	X(type) X(image) X(typed_arg) X(sample) X(member_difference) X(comparison) X(byte_range) \
	X(unmeasured) X(text_difference) X(difference) X(judgement) X(difference_stats) X(spread) \
	X(drift_reset) X(launch_result) X(notes) X(build_info) X(replay_info) X(device) X(target) \
	X(flag) X(flags) X(source_edit) X(side) X(tolerance) X(compare_options) X(rule) X(shard) \
	X(sharding) X(replay_options) X(digest) X(portion) X(split) X(saved_device_pair) \
	X(shard_heading)
/* clang-format on */

#define DECLARE_TABLE(tag) extern const struct field_table tag##_fields;
REPORT_STRUCTS(DECLARE_TABLE)
#undef DECLARE_TABLE

struct field_items {
	const char *first;
	size_t count;
};

/* The items that a field holds in `record`, whatever its form. */
struct field_items field_items(const struct report_field *field, const void *record);
/* For an item that is a boolean or a number. A double is given as its bits. */
uint64_t field_load(const struct report_field *field, const void *item);
void field_store(const struct report_field *field, void *item, uint64_t value);
/* Whether the field has no items, or a single one that is 0, false or NULL. */
bool field_is_empty(const struct report_field *field, const void *record);
