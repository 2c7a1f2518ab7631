/* What a command does to the bytes of one access, as far as its record and its source tell. */
#pragma once

#include "lib/clc/types/types.h"

enum conduct {
	/* A transfer does this to all its bytes. */
	CONDUCT_READS,
	CONDUCT_WRITES,
	/* A launch that changed none of them. */
	CONDUCT_USES,
	/* A launch that changed those in which its contents differ. */
	CONDUCT_CHANGES,
	/* A launch whose contents are missing or in doubt, and that is free to write. */
	CONDUCT_UNKNOWN,
};

static inline bool conduct_writes(enum conduct conduct)
{
	return conduct != CONDUCT_READS && conduct != CONDUCT_USES;
}

static inline bool argument_is_in(const struct argument *argument, size_t access)
{
	return argument->memory && argument->access == access;
}

int conduct_of(struct types *types, const struct command *command, size_t access,
	       enum conduct *conduct, struct error *err);
/* The argument through which a launch reaches that byte of an access, or any of them; or -1. */
int64_t argument_holding(const struct command *command, size_t access, uint64_t offset);

/* These return 1, 0 or -1. */

/* Whether a launch that changed nothing in an access may have written there what `writer` had. */
int may_be_rewriting(struct types *types, const struct command *launch, size_t access,
		     const struct command *writer, size_t written, struct error *err);
/* Only source can show that it does not. */
int may_use_atomics(struct reader *reader, const struct command *launch, struct error *err);
