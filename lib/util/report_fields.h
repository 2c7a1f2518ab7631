/*
 * The macros for field lists. A struct whose members reach a report is declared by such a list:
 *
 *	#define EXTENT_FIELDS \
 *		FIELD(uint64_t, offset, "offset") \
 *		FIELD(uint64_t, size, "size")
 *
 *	struct extent {
 *		EXTENT_FIELDS
 *	};
 *
 * Here each row becomes a member. replay/sequence/field_tables.c expands the same rows into a
 * table, by which shards are saved and read, and JSON is written. So a shard cannot lack a member
 * by accident.
 *
 * `key` is the member's key in JSON, where keys have the order of the rows. With NO_KEY, the member
 * is not in JSON, or a view writes it in a form of its own. Options may follow the key, such as
 * `.label = "new NaN"`; struct report_field in replay/sequence/field_tables.h describes them.
 */
#pragma once

#include <stddef.h>

#define NO_KEY NULL

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FIELD(type, name, ...) type name;
#define ARRAY_FIELD(type, name, length, ...) type name[length];
/* A pointer to any number of items, and a member `count` for that number. */
#define LIST_FIELD(type, name, count, ...) \
	type *name; \
	size_t count;
/* A pointer to one item, or NULL. */
#define OPTIONAL_FIELD(type, name, ...) type *name;
/* A member that is not saved in a shard, so a report must not read it. */
#define LOCAL_FIELD(type, name) type name;
/* NOLINTEND(bugprone-macro-parentheses) */
