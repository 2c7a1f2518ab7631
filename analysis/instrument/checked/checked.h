/*
 * The checked build: a kernel rewritten to test its own operations, as a sanitizer would. It runs
 * on the real device over the whole launch.
 *
 * A *check* is one test at one place in the source. A run reports a *violation* for each check that
 * failed: how often, and one work-item with its operands. A failing operation is made harmless, so
 * the run survives what would crash the kernel itself.
 *
 * Each check has a mode, which the kernel reads from its extra buffer. So one build serves all the
 * experiments of the form "does the result change if this operation gives something else?".
 *
 *   checked.c     makes the rewritten text, runs it, and reads the violations
 *   checker       what the rewriters share, and the device code that records a violation
 *   flow          which variable an expression names, and where a value goes
 *   origins.c     which buffers, arrays, images or samplers an expression may stand for
 *   uses.c        what becomes of an integer, which tells a hash from a quantity
 *   accesses.c    checks of loads, stores and the built-in functions that take pointers
 *   images.c      checks of coordinates, samplers and formats
 *   arithmetic.c  checks of conversions, operators and built-in functions
 *   operations    the device functions that those become
 *   repair        edits that remove a violation; with repairer.h and repair_memory.c
 */
#pragma once

#include "analysis/instrument/operation.h"
#include "lib/clc/types/types.h"

/* The comments name a violation's operands. */
enum check_kind {
	/* An access outside its buffer or variable. See struct violation's `object`. */
	CHECK_BOUNDS,
	/*
	 * An index outside an array that is a struct's member or a row of another array: the index
	 * and the length. The access may still lie inside the enclosing object.
	 */
	CHECK_INDEX,
	/* A pixel outside an image, where no sampler defines it: x, y and z. */
	CHECK_COORDINATES,
	/* The offset in the object, the size of the access, and the alignment that it needs. */
	CHECK_ALIGNMENT,
	/* A write to a CL_MEM_READ_ONLY buffer; a read of a CL_MEM_WRITE_ONLY one. */
	CHECK_READ_ONLY,
	CHECK_WRITE_ONLY,
	/* Integer coordinates, with a sampler that normalises, filters or repeats. */
	CHECK_SAMPLER_COORDINATES,
	/* A sampler that repeats, but does not normalise. */
	CHECK_SAMPLER_REPEAT,
	/* Integer pixels through a linear filter. */
	CHECK_SAMPLER_FILTER,
	/* read_imagef() of an image of integers, and the like. */
	CHECK_IMAGE_FORMAT,
	/* A floating-point number that the integer type cannot hold: that number. */
	CHECK_CONVERSION,
	/* An integer that a narrower type cannot hold: that integer. */
	CHECK_NARROWING,
	/* A signed overflow. This and the later kinds have the operands of their operation. */
	CHECK_OVERFLOW,
	/* Like an overflow, but of an unsigned type, for which the language defines the result. */
	CHECK_WRAP,
	CHECK_DIVISION,
	/* A shift by the operand's width or more. OpenCL C uses only the count's lowest bits. */
	CHECK_SHIFT,
	CHECK_MUL24,
	/* clamp() or smoothstep() with its limits in the wrong order. */
	CHECK_LIMITS,
};

/* The kinds that concern an access outside an object. */
static inline bool check_kind_is_bounds(enum check_kind kind)
{
	return kind <= CHECK_COORDINATES;
}

/* What an operation does when its check fails. */
enum check_mode {
	/*
	 * What it does in the kernel itself, where that is safe. A read outside an object gives
	 * zeros, a write there is dropped, and a misaligned access works.
	 */
	MODE_OBSERVE,
	/* What the author probably meant: it saturates, multiplies in full, shifts all bits out. */
	MODE_MEND,
	/*
	 * Something else: what other devices may do, or any other value. A read outside an object
	 * gives bytes of 0x7f, which are huge numbers, and a misaligned address is rounded down.
	 */
	MODE_POISON,
	/* As MODE_POISON, but a read outside an object gives bytes of 0xff, which are NaN or -1. */
	MODE_POISON_NAN,
};

/* Bits that say what the source does with an integer, directly or through variables and calls. */
enum value_use {
	/* Its bits are mixed or packed, as in hashes and generators, which wrap on purpose. */
	USE_BITS = 1,
	USE_INDEX = 2,
	/* It is converted to 64 bits or to floating point. */
	USE_WIDENED = 4,
	USE_SHIFTED_DOWN = 8,
	/* It is at once widened, divided or shifted down, which needs its high bits. */
	USE_HIGH_BITS = 16,
};

struct check {
	enum check_kind kind;
	/* The check's index in the array of modes. */
	size_t number;
	const struct syntax_node *node;
	/* Of an access. An update such as += does both. */
	bool reads, writes;
	/* Of integer arithmetic and narrowing. */
	enum value_use uses;
	/* Of a conversion or a narrowing: the source spells it out, with a cast or convert_. */
	bool is_explicit;
	/* The types of one lane of the operands and of the result, where those are numbers. */
	const struct type *operand_types[3], *result_type;
	/* Of an access or an image: the number of the first object that it may concern, or -1. */
	int object;
	/* Of a check of a sampler: the offset of its flags in the text; 0 for an argument. */
	size_t sampler;
};

/* A buffer, an image, the memory of a local argument, or a variable. */
struct checked_object {
	/* The parameter's or the variable's name. NULL if the object is not known. */
	const char *name;
	/* The index of the kernel's argument, or -1 for a variable. */
	int argument;
	enum address_space space;
	/* In bytes. */
	uint64_t size;
};

/* Counting stops near this number, since it would slow the launch down. */
#define MAX_VIOLATION_COUNT (1U << 20)

struct violation {
	const struct check *check;
	struct source_location location;
	/* The operator or function, and the expression with its macros expanded. */
	const char *name, *expression;
	uint64_t count;
	/* The rest describe one failure. This is its global id. */
	uint64_t work_item[3];
	struct typed_number operands[3];
	size_t operand_count;

	/* Of an access: the nearest of the objects that its pointer may come from. */
	struct checked_object object;
	/* In bytes. `offset / size` is the index, if the object is an array of what is accessed. */
	int64_t offset;
	uint64_t size;
	/* Of CHECK_BOUNDS: the extreme offsets of all counted failures, clamped to 32 bits. */
	int64_t lowest_offset, highest_offset;
};

struct checked_build {
	const struct code *code;
	const struct check *checks;
	size_t check_count;
	/* Accesses whose pointer has no known origin, and whose bounds are not checked. */
	size_t unchecked_accesses;
	struct bytes text;
	const struct checker *checker;
};

/* Returns NULL if the kernel cannot be rewritten, and sets *reason. Builds and executes nothing. */
const struct checked_build *checked_build_make(const struct code *code, const char **reason,
					       struct arena *arena);

struct checked_run {
	/* If `execution.reason` is set, there are no violations. */
	struct execution execution;
	/* In the order in which the checks first failed, so a cause precedes its consequences. */
	const struct violation *violations;
	size_t violation_count;
};

/* Zeroed, it observes the launch as recorded. */
struct checked_settings {
	/* One for each check, or NULL. */
	const enum check_mode *modes;
	/* As in struct variation. */
	const struct bytes *inputs;
	const struct argument *arguments;
	uint64_t limit_ns;
};

/* Only the first run of a text pays for a build. */
struct checked_run checked_build_run(const struct checked_build *build,
				     const struct checked_settings *settings, struct arena *arena);
