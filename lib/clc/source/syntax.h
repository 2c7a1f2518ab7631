/* The functions of a flat text, and the syntax trees of those that a kernel reaches. */
#pragma once

#include "lib/base/flags.h"
#include "lib/clc/libclang.h"
#include "lib/clc/tokens.h"
#include "lib/clc/types/types.h"

/* What a place or a value is made of, and where it lies. Pointers in it are not followed. */
enum nature {
	NATURE_FLOATS = 1,
	NATURE_OTHERS = 2,
	/* A union in it lays floats over something else. */
	NATURE_PUNNED = 4,
	NATURE_CONST = 8,
	NATURE_GLOBAL = 16,
	NATURE_CONSTANT = 32,
	NATURE_LOCAL = 64,
	NATURE_GENERIC = 128,
};

#define NATURE_CONTENTS (NATURE_FLOATS | NATURE_OTHERS | NATURE_PUNNED)

struct node {
	/* Its place in the syntax's `nodes`. */
	size_t number;
	/* A CXCursor_ constant. */
	int kind;
	/* In the flat text. */
	size_t begin, end;
	/* NULL unless it is a number or a vector. A bool is a uchar with `is_bool`. */
	const struct type *leaf;
	unsigned lanes;
	bool is_bool;
	/* It declares a variable in global or constant memory. */
	bool is_static;
	/* Also set for an array. Then `nature` and `record` are about what it points to. */
	bool is_pointer;
	enum nature nature;
	/* The layout of a struct that has floats, or NULL. */
	const struct type *record;
	/* The result of sizeof or its kin; where a parameter's name stands. */
	size_t value;
	/* The compiler works it out, and the language may require that it can. */
	bool is_constant;
	struct node *parent, **children;
	size_t child_count;
};

/* A definition or a prototype. */
struct routine {
	const char *name;
	size_t begin, end;
	/* Where its name stands. */
	size_t name_offset;
	/* These are not among the syntax's `nodes`. */
	struct node *parameters;
	size_t parameter_count;
	bool is_reached;
	/* Of a definition: where its body begins, and if it is reached, that body. */
	size_t body_begin;
	struct node *body;
};

struct syntax {
	struct bytes text;
	struct routine *routines;
	size_t routine_count;
	const struct routine *kernel;
	/* Parents before their children, and otherwise in the order of the text. */
	struct node **nodes;
	size_t node_count;
	/* What libclang rejects outside unreached routines, or NULL. Trees then have gaps. */
	const char *error;
};

/* Returns what stood in the way, or NULL. */
const char *syntax_parse(struct syntax *syntax, struct bytes text, const char *kernel,
			 const struct device *device, struct flags flags, struct arena *arena);

/* The definition of that name which the kernel reaches, or NULL. */
const struct routine *syntax_routine_named(const struct syntax *syntax, struct token name);

static inline struct scanner syntax_scan(const struct syntax *syntax, size_t begin, size_t end)
{
	const char *text = syntax->text.data;

	return (struct scanner){text + begin, text + MAX(begin, end), false};
}

static inline size_t syntax_offset(const struct syntax *syntax, const char *at)
{
	return (size_t)(at - (const char *)syntax->text.data);
}
