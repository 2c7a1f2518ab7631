/*
 * Macros that make the rows of a struct field_table. The including file defines RECORD as the type
 * whose members are described, and KNOWN_STRUCTS(X) as the tags of the structs that have a table.
 */
#pragma once

#include "replay/sequence/field_tables.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */

/* KIND_OF has no default, so a member of a type that cannot be saved is a compile error. */
#define STRUCT_KIND(tag) , struct tag: ITEM_STRUCT
#define KIND_OF(item) _Generic(item, bool: ITEM_BOOL, unsigned char: ITEM_UNSIGNED, \
	unsigned: ITEM_UNSIGNED, unsigned long: ITEM_UNSIGNED, unsigned long long: ITEM_UNSIGNED, \
	int: ITEM_SIGNED, int64_t: ITEM_SIGNED, double: ITEM_DOUBLE, const char *: ITEM_TEXT \
	KNOWN_STRUCTS(STRUCT_KIND))
#define STRUCT_TABLE(tag) , struct tag: &tag##_fields
#define TABLE_OF(item) _Generic(item KNOWN_STRUCTS(STRUCT_TABLE), default: NULL)

/* A row describes a member of RECORD. Its first variable argument is the key. */
#define MEMBER_OF_RECORD(member) ((RECORD *)NULL)->member
#define ANY_ROW(member, its_form, item, ...) \
	{.name = #member, .form = its_form, .kind = KIND_OF(item), .table = TABLE_OF(item), \
	 .offset = offsetof(RECORD, member), .item_size = sizeof(item), __VA_ARGS__},
#define ROW(member, ...) \
	ANY_ROW(member, FIELD_SINGLE, MEMBER_OF_RECORD(member), .key = __VA_ARGS__)
#define ARRAY_ROW(member, ...) \
	ANY_ROW(member, FIELD_ARRAY, *MEMBER_OF_RECORD(member), \
		.length = COUNT_OF(MEMBER_OF_RECORD(member)), .key = __VA_ARGS__)
#define LIST_ROW(member, count, ...) \
	ANY_ROW(member, FIELD_LIST, *MEMBER_OF_RECORD(member), \
		.count_offset = offsetof(RECORD, count), .key = __VA_ARGS__)
#define OPTIONAL_ROW(member, ...) \
	ANY_ROW(member, FIELD_OPTIONAL, *MEMBER_OF_RECORD(member), .key = __VA_ARGS__)

/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */
/* clang-format on */
