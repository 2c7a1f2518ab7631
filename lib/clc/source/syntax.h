/*
 * The functions of a preprocessed program, and the syntax trees of those that a kernel reaches.
 * This is the main header of a folder that prepares a kernel's source for rewriting.
 *
 * A rewriter needs the exact extent of every expression, which libclang cannot give inside a macro.
 * So the program is first preprocessed into one text, with the macros of the device's compiler.
 * That text is parsed, and each node of the tree has its offsets there. Pieces and markers lead
 * from an offset back to the application's own files.
 *
 *   program_text   the sources and headers of a program
 *   location       a line of a program, as passed and as #line numbers it
 *   macros         the macros of a program, and the probe for the device's values
 *   preprocessed   the program as one text, and the way back to its files
 *   stringify      gets expansions out of libclang, which cannot print them
 *   syntax         the trees, read back from the JSON of syntax_export
 *   syntax_export  the half that runs in libclang's process
 *   formula        what one expression computes
 *   splice         changes to the text
 */
#pragma once

#include "lib/base/flags.h"
#include "lib/clc/lexer.h"
#include "lib/clc/libclang.h"
#include "lib/clc/types/types.h"

/*
 * What an object is made of, and in which address space it lies. Pointers in the object are not
 * followed.
 */
enum type_flags {
	TYPE_FLAG_FLOATS = 1,
	TYPE_FLAG_OTHERS = 2,
	/* A union in the object lays floats over something else. */
	TYPE_FLAG_PUNNED = 4,
	TYPE_FLAG_CONST = 8,
	TYPE_FLAG_GLOBAL = 16,
	TYPE_FLAG_CONSTANT = 32,
	TYPE_FLAG_LOCAL = 64,
	TYPE_FLAG_GENERIC = 128,
};

#define TYPE_FLAG_CONTENTS (TYPE_FLAG_FLOATS | TYPE_FLAG_OTHERS | TYPE_FLAG_PUNNED)

struct syntax_node {
	/* The node's index in the syntax's `nodes`. */
	size_t number;
	enum CXCursorKind kind;
	/* Offsets in the preprocessed text. */
	size_t begin, end;
	/*
	 * The type of one lane; NULL unless the node is a number or a vector. A bool is a uchar
	 * with `is_bool`.
	 */
	const struct type *leaf;
	unsigned lanes;
	bool is_bool;
	/* The node declares a variable in global or constant memory. */
	bool is_static;
	/* Also set for an array. `type_flags` and `record` then describe what is pointed to. */
	bool is_pointer;
	enum type_flags type_flags;
	/* The layout of a struct that has floats, or NULL. */
	const struct type *record;
	/* Of sizeof and its kin: the result. Of a parameter: the offset of its name. */
	size_t value;
	/* The bytes of the node's type, or of the element that it points to; 0 if unknown. */
	uint64_t size;
	/* Of an array of known length, but not of a parameter that is declared like one. */
	uint64_t array_length;
	/* Of a variable's declaration or use: the offset of its name in the declaration. Else 0. */
	size_t declaration;
	/* The value of a constant expression that consists of integers alone. */
	bool has_integer;
	int64_t integer;
	/* The value is known at compile time, and the language may require that it is. */
	bool is_constant;
	struct syntax_node *parent, **children;
	size_t child_count;
};

/* A definition or a prototype. */
struct syntax_function {
	const char *name;
	size_t begin, end;
	size_t name_offset;
	/* These are not among the syntax's `nodes`. */
	struct syntax_node *parameters;
	size_t parameter_count;
	/* The function is the kernel, or the kernel may call it. */
	bool is_reached;
	/*
	 * Of a definition: the offset of its body, and the tree of that body if the function is
	 * reached.
	 */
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
	/*
	 * The first error that libclang reports outside unreached functions, or NULL. After an
	 * error the trees have gaps.
	 */
	const char *error;
};

/* Returns the reason why there are no trees, or NULL. */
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
