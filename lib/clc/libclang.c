#include "lib/clc/libclang.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "lib/util/util.h"

/*
 * Version 11 is the first to have all the functions. The upper bound leaves room for future
 * versions.
 */
#define OLDEST_VERSION 11
#define NEWEST_VERSION 30

struct libclang clang;

static bool load(const char *path)
{
	void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	bool is_complete = true;

	if (!library)
		return false;
#define AS_LOOKUP(name) \
	*(void **)&clang.name = dlsym(library, "clang_" #name); \
	is_complete &= clang.name != NULL;
	LIBCLANG_FUNCTIONS(AS_LOOKUP)
	return is_complete;
}

bool libclang_load(void)
{
	/* The text before and after the version number, as distributions name the library. */
	static const char *const names[][2] = {
		{"libclang-", ".so.1"},
		{"libclang.so.", ""},
		{"libclang.so.", ".1"},
		{"/usr/lib/llvm-", "/lib/libclang.so.1"},
	};
	const char *chosen = getenv("CLDIVERGE_LIBCLANG");

	if (chosen && *chosen)
		return load(chosen);
	for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--)
		for (size_t i = 0; i < COUNT_OF(names); i++) {
			char path[64];

			snprintf(path, sizeof path, "%s%d%s", names[i][0], version, names[i][1]);
			if (load(path))
				return true;
		}
	return load("libclang.so.1") || load("libclang.so");
}

const char *libclang_text(CXString string, struct arena *arena)
{
	const char *text = clang.getCString(string);

	text = must(arena_strdup(arena, text ? text : ""));
	clang.disposeString(string);
	return text;
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, void *context)
{
	struct cursors *children = context;

	(void)parent;
	*APPEND(children->arena, children->items, children->count) = cursor;
	return CXChildVisit_Continue;
}

struct cursors cursor_children(CXCursor cursor, struct arena *arena)
{
	struct cursors children = {.arena = arena};

	clang.visitChildren(cursor, add_child, &children);
	return children;
}

CXCursor cursor_unwrapped(CXCursor cursor)
{
	SCOPED_ARENA(arena);

	if (cursor.kind != CXCursor_UnexposedExpr && cursor.kind != CXCursor_ParenExpr)
		return cursor;

	struct cursors children = cursor_children(cursor, &arena);
	return children.count == 1 ? cursor_unwrapped(children.items[0]) : cursor;
}
