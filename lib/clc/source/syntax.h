/* The functions of a flat text, and the syntax trees of those that a kernel reaches. */
#pragma once

#include "lib/base/flags.h"
#include "lib/clc/lexer.h"
#include "lib/clc/libclang.h"
#include "lib/clc/types/types.h"

/* What a place or a value is made of, and where it lies. Pointers in it are not followed. */
enum type_flags {
	TYPE_FLAG_FLOATS = 1,
	TYPE_FLAG_OTHERS = 2,
	/* A union in it lays floats over something else. */
	TYPE_FLAG_PUNNED = 4,
	TYPE_FLAG_CONST = 8,
	TYPE_FLAG_GLOBAL = 16,
	TYPE_FLAG_CONSTANT = 32,
	TYPE_FLAG_LOCAL = 64,
	TYPE_FLAG_GENERIC = 128,
};

#define TYPE_FLAG_CONTENTS (TYPE_FLAG_FLOATS | TYPE_FLAG_OTHERS | TYPE_FLAG_PUNNED)

struct syntax_node {
	/* Its place in the syntax's `nodes`. */
	size_t number;
	enum CXCursorKind kind;
	/* In the flat text. */
	size_t begin, end;
	/* NULL unless it is a number or a vector. A bool is a uchar with `is_bool`. */
	const struct type *leaf;
	unsigned lanes;
	bool is_bool;
	/* It declares a variable in global or constant memory. */
	bool is_static;
	/* Also set for an array. Then `type_flags` and `record` are about what it points to. */
	bool is_pointer;
	enum type_flags type_flags;
	/* The layout of a struct that has floats, or NULL. */
	const struct type *record;
	/* The result of sizeof or its kin; where a parameter's name stands. */
	size_t value;
	/* The compiler works it out, and the language may require that it can. */
	bool is_constant;
	struct syntax_node *parent, **children;
	size_t child_count;
};

/* A definition or a prototype. */
struct syntax_function {
	const char *name;
	size_t begin, end;
	/* Where its name stands. */
	size_t name_offset;
	/* These are not among the syntax's `nodes`. */
	struct syntax_node *parameters;
	size_t parameter_count;
	bool is_reached;
	/* Of a definition: where its body begins, and if it is reached, that body. */
	size_t body_begin;
	struct syntax_node *body;
};

struct syntax {
	struct bytes text;
	struct syntax_function *functions;
	size_t function_count;
	const struct syntax_function *kernel;
	/* Parents before their children, and otherwise in the order of the text. */
	struct syntax_node **nodes;
	size_t node_count;
	/* What libclang rejects outside unreached routines, or NULL. Trees then have gaps. */
	const char *error;
};

/* Returns what stood in the way, or NULL. */
const char *syntax_parse(struct syntax *syntax, struct bytes text, const char *kernel,
			 const struct device *device, struct flags flags, struct arena *arena);

/* The definition of that name which the kernel reaches, or NULL. */
const struct syntax_function *syntax_function_named(const struct syntax *syntax, struct token name);

static inline struct scanner syntax_scan(const struct syntax *syntax, size_t begin, size_t end)
{
	const char *text = syntax->text.data;

	return (struct scanner){text + begin, text + MAX(begin, end), false};
}

static inline size_t syntax_offset(const struct syntax *syntax, const char *at)
{
	return (size_t)(at - (const char *)syntax->text.data);
}
