/* What a command does to the bytes of one access, as far as its record and its source tell. */
#pragma once

#include "lib/clc/types/types.h"

enum access_kind {
	/* A transfer does this to all its bytes. */
	ACCESS_KIND_READ,
	ACCESS_KIND_WRITE,
	/* A launch that changed none of them. */
	ACCESS_KIND_UNCHANGED,
	/* A launch that changed those in which its contents differ. */
	ACCESS_KIND_CHANGED,
	/* A launch whose contents are missing or in doubt, and that is free to write. */
	ACCESS_KIND_UNKNOWN,
};

static inline bool access_kind_writes(enum access_kind access_kind)
{
	return access_kind != ACCESS_KIND_READ && access_kind != ACCESS_KIND_UNCHANGED;
}

static inline bool argument_is_in_access(const struct argument *argument, size_t access)
{
	return argument->memory && argument->access == access;
}

int access_kind_of(struct types *types, const struct command *command, size_t access,
		   enum access_kind *access_kind, struct error *err);
/* The argument through which a launch reaches that byte of an access, or any of them; or -1. */
int64_t argument_holding(const struct command *command, size_t access, uint64_t offset);

/* These return 1, 0 or -1. */

/* Whether a launch that changed nothing in an access may have written there what `writer` had. */
int launch_may_rewrite(struct types *types, const struct command *launch, size_t access,
		       const struct command *writer, size_t written, struct error *err);
/* Only source can show that it does not. */
int launch_may_use_atomics(struct reader *reader, const struct command *launch, struct error *err);
