/* The repair of one check. Its functions return false if they do not apply to the check's node. */
#pragma once

#include "analysis/instrument/checked/checker.h"

struct repairer {
	const struct flow *flow;
	const struct syntax *syntax;
	const struct check *check;
	const struct syntax_node *node;
	struct splices *splices;
	struct arena *arena;
	/* The offset of the latest cast to a wider type, which the next repair need not repeat. */
	size_t widened_at;
	/* The text to put around a node, if `wrapped` is set. */
	const struct syntax_node *wrapped;
	const char *opening, *closing;
};

#define repair_printf(repairer, ...) \
	((const char *)must(arena_printf((repairer)->arena, __VA_ARGS__)))

static inline const char *repair_text(const struct repairer *repairer,
				      const struct syntax_node *node)
{
	return node_text(repairer->syntax, node, repairer->arena);
}

static inline struct token repair_token_after(const struct repairer *repairer,
					      const struct syntax_node *node)
{
	return peek_nonblank(syntax_scan(repairer->syntax, node->end, repairer->syntax->text.size));
}

static inline void repair_replace(struct repairer *repairer, struct token token, const char *text)
{
	splice_token(repairer->syntax, repairer->splices, token, text);
}

/* Always returns true. */
static inline bool repair_wrap(struct repairer *repairer, const struct syntax_node *node,
			       const char *opening, const char *closing)
{
	repairer->wrapped = node;
	repairer->opening = opening;
	repairer->closing = closing;
	return true;
}

/* repair_memory.c */

bool repair_by_lanes(struct repairer *repairer);
bool repair_by_bytes(struct repairer *repairer);
bool repair_sampler(struct repairer *repairer);
bool repair_pixel_function(struct repairer *repairer);
