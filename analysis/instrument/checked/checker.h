/*
 * What the three rewriters share. Each looks at one node at a time, adds checks, and says which
 * text to put around the node. The added code calls cld_hit() when a check fails, which records the
 * failure and returns the check's mode.
 */
#pragma once

#include "analysis/instrument/checked/flow.h"
#include "analysis/instrument/instrumenter.h"

/* The largest access that can be diverted from memory that it must not touch. */
#define MAX_ACCESS_SIZE 256

/* The extra buffer is a struct checked_header, and a struct check_record for each check. */
struct checked_header {
	/* Where stray global accesses are diverted to; one part for each mode. */
	uint8_t sink[4 * MAX_ACCESS_SIZE];
	/* The sizes of the arguments. They are not in the text, so that launches share a build. */
	uint64_t sizes[MAX_OBJECTS];
	uint32_t failed_checks, padding;
};

struct check_record {
	uint32_t mode, count, order, work_item[3];
	int32_t lowest_offset, highest_offset;
	/* Of an access: the offset, its size, the object's size, and the object's number. */
	uint64_t operands[4];
};

struct checker {
	struct flow flow;
	struct instrumenter instrumenter;
	/* The added functions. They follow the runtime, which depends on what was found. */
	struct text_buffer functions;
	/* For each node: the texts before and after it, or NULL. */
	const char **openings, **closings;
	struct check *checks;
	size_t check_count, unchecked_accesses;
	/* For each space: the size of its largest checked access. */
	uint64_t largest_access[SPACE_LOCAL + 1];
	struct arena *arena;
};

/* Returns the check's number. */
size_t checker_add(struct checker *checker, struct check check);
/* A later wrapping of a node goes around an earlier one. */
void checker_wrap(struct checker *checker, const struct syntax_node *node, const char *opening,
		  const char *closing);
/* Replaces the first token after a node, such as an operator or a comma. */
void checker_replace_after(struct checker *checker, const struct syntax_node *node,
			   const char *text);
/* The node's text without checks, for __typeof__ and sizeof, or to evaluate a pure node again. */
const char *checker_copy(const struct checker *checker, const struct syntax_node *node);
__attribute__((format(printf, 2, 3))) const char *checker_printf(const struct checker *checker,
								 const char *format, ...);
/* Returns the whole rewritten text. */
struct bytes checker_finish(struct checker *checker);

void check_accesses(struct checker *checker, const struct syntax_node *node);
/* Must follow all calls of check_accesses(). */
void check_register_objects(struct checker *checker);
void check_images(struct checker *checker, const struct syntax_node *node);
void check_arithmetic(struct checker *checker, const struct syntax_node *node);
