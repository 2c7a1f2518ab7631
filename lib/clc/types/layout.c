#include "lib/clc/types/layout.h"

#include "lib/clc/types/number_kinds.h"
#include "lib/store/content.h"
#include "lib/util/util.h"

static enum CXVisitorResult add_member(CXCursor field, void *members)
{
	SCOPED_ARENA(arena);
	const char *name = cursor_name(field, &arena);
	bool usable = !clang.isInvalidDeclaration(field) && !clang.Cursor_isBitField(field);

	/*
	 * Newer versions of libclang name an anonymous member by where it is declared, in
	 * parentheses.
	 */
	json_array_append_new(
		members,
		json_pack("{ss sI so}", "name", strchr(name, '(') ? "" : name, "offset",
			  clang.Cursor_getOffsetOfField(field) / 8, "type",
			  usable ? layout_describe(clang.getCursorType(field)) : json_null()));
	return CXVisit_Continue;
}

static json_t *describe_record(CXType type, long long size)
{
	SCOPED_ARENA(arena);
	CXCursor declaration = clang.getTypeDeclaration(type);
	const char *name =
		libclang_text(clang.getTypeSpelling(clang.getCursorType(declaration)), &arena);
	json_t *members = must(json_array());

	clang.Type_visitFields(type, add_member, members);
	return json_pack("{ss sI sb so}", "name", strchr(name, '(') ? "struct" : name, "size", size,
			 "union", declaration.kind == CXCursor_UnionDecl, "members", members);
}

/* Returns an `enum type_kind`, or -1 for a type that is not a leaf. */
static int leaf_kind(enum CXTypeKind kind)
{
	if (kind >= CXType_Bool && kind <= CXType_ULongLong)
		return TYPE_UNSIGNED;
	if (kind >= CXType_Char_S && kind <= CXType_LongLong)
		return TYPE_SIGNED;
	if (kind == CXType_Float || kind == CXType_Double || kind == CXType_Half ||
	    kind == CXType_Float16)
		return TYPE_FLOAT;
	return kind == CXType_Pointer ? TYPE_POINTER : -1;
}

json_t *layout_describe(CXType type)
{
	type = clang.getCanonicalType(type);

	long long size = type.kind == CXType_Void ? 0 : clang.Type_getSizeOf(type);
	if (size <= 0)
		return json_null();
	if (leaf_kind(type.kind) >= 0)
		return json_pack("{si sI}", "leaf", leaf_kind(type.kind), "size", size);
	switch (type.kind) {
	case CXType_Enum:
		return layout_describe(
			clang.getEnumDeclIntegerType(clang.getTypeDeclaration(type)));
	case CXType_Atomic:
		return layout_describe(clang.Type_getValueType(type));
	case CXType_Record:
		return describe_record(type, size);
	case CXType_ConstantArray:
	case CXType_Vector:
	case CXType_ExtVector:
		return json_pack("{so sI sI sb}", "element",
				 layout_describe(clang.getElementType(type)), "count",
				 clang.getNumElements(type), "size", size, "vector",
				 type.kind != CXType_ConstantArray);
	default:
		return json_null();
	}
}

static enum CXVisitorResult add_kinds(CXCursor field, void *kinds)
{
	*(unsigned *)kinds |= layout_kinds(clang.getCursorType(field));
	return CXVisit_Continue;
}

unsigned layout_kinds(CXType type)
{
	unsigned kinds = 0;

	type = clang.getCanonicalType(type);
	if (leaf_kind(type.kind) >= 0)
		return kind_of_leaf((enum type_kind)leaf_kind(type.kind),
				    (uint64_t)MIN(clang.Type_getSizeOf(type), 8));
	switch (type.kind) {
	case CXType_Enum:
		return layout_kinds(clang.getEnumDeclIntegerType(clang.getTypeDeclaration(type)));
	case CXType_Atomic:
		return layout_kinds(clang.Type_getValueType(type));
	case CXType_Record:
		clang.Type_visitFields(type, add_kinds, &kinds);
		return kinds;
	case CXType_ConstantArray:
	case CXType_IncompleteArray:
	case CXType_Vector:
	case CXType_ExtVector:
		return layout_kinds(clang.getElementType(type));
	default:
		return 0;
	}
}

static uint64_t number_at(const json_t *object, const char *key)
{
	return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *name_of(const json_t *object, struct arena *arena)
{
	const char *name = json_string_value(json_object_get(object, "name"));

	return must(arena_strdup(arena, name ? name : ""));
}

/*
 * Which member of a union is in use cannot be known. Unless all members consist of one kind of
 * number, a tolerance could excuse an integer as a float, so the union becomes bytes. A pointer
 * must stay visible, though.
 */
static struct type_member merge_union(const struct type_member *members, size_t count,
				      struct arena *arena)
{
	const struct type *leaf = type_uniform(members[0].type), *pointer = NULL;
	uint64_t used = 0;

	for (size_t i = 0; i < count; i++) {
		const struct type *type = members[i].type;

		if (type_uniform(type) != leaf)
			leaf = NULL;
		if (type->kind == TYPE_POINTER)
			pointer = type;
		used = MAX(used, type->element ? type->count * type->element->size : type->size);
	}
	/*
	 * The leaf is a copy of the shared pointer type, so that it is not taken for a value that
	 * is sure to be a pointer.
	 */
	if (!leaf && pointer && used == pointer->size)
		leaf = must(arena_copy(arena, pointer, sizeof *pointer));
	if (!leaf || used % leaf->size)
		leaf = type_byte();
	return (struct type_member){"", 0, type_array(leaf, used / leaf->size, arena)};
}

static const struct type *read_type(const json_t *layout, unsigned depth, struct arena *arena);

static const struct type *read_record(const json_t *layout, uint64_t size, unsigned depth,
				      struct arena *arena)
{
	const json_t *list = json_object_get(layout, "members");
	bool is_union = json_is_true(json_object_get(layout, "union"));
	size_t count = json_array_size(list);
	struct type_member *members = must(arena_alloc(arena, count, sizeof *members));
	uint64_t end = 0;

	for (size_t i = 0; i < count; i++) {
		const json_t *item = json_array_get(list, i);
		const struct type *type =
			read_type(json_object_get(item, "type"), depth + 1, arena);
		uint64_t offset = number_at(item, "offset");

		if (!type || offset < end || offset > size || type->size > size - offset)
			return NULL;
		members[i] = (struct type_member){name_of(item, arena), offset, type};
		end = is_union ? 0 : offset + type->size;
	}
	if (!count)
		return NULL;
	if (is_union)
		members[0] = merge_union(members, count, arena);
	return type_struct(name_of(layout, arena), size, members, is_union ? 1 : count, arena);
}

static const struct type *read_array(const json_t *layout, uint64_t size, unsigned depth,
				     struct arena *arena)
{
	const struct type *element =
		read_type(json_object_get(layout, "element"), depth + 1, arena);
	uint64_t count = number_at(layout, "count");

	if (!element || !count || count > size / element->size)
		return NULL;
	if (json_is_true(json_object_get(layout, "vector")) && type_is_leaf(element))
		return type_vector(element, count, arena);
	return type_array(element, count, arena);
}

static const struct type *read_type(const json_t *layout, unsigned depth, struct arena *arena)
{
	uint64_t size = number_at(layout, "size");

	if (!size || size > CONTENT_MAX_SIZE || depth > TYPE_MAX_DEPTH)
		return NULL;
	if (json_object_get(layout, "leaf"))
		return type_scalar((enum type_kind)number_at(layout, "leaf"), size);

	const struct type *type = json_object_get(layout, "members")
					  ? read_record(layout, size, depth, arena)
					  : read_array(layout, size, depth, arena);
	return type && type->size == size && type->leaf_count <= TYPE_MAX_LEAVES ? type : NULL;
}

const struct type *layout_read(const json_t *layout, struct arena *arena)
{
	return read_type(layout, 0, arena);
}
