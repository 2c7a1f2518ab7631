/* What a command does to the bytes of one access, as far as its record and its source tell. */
#pragma once

#include "lib/clc/types/types.h"

enum access_kind {
	/* A transfer, which reads or writes all the bytes. */
	ACCESS_KIND_READ,
	ACCESS_KIND_WRITE,
	/* A launch that changed no byte. It may have read any of them. */
	ACCESS_KIND_UNCHANGED,
	/* A launch that changed the bytes in which the contents before and after differ. */
	ACCESS_KIND_CHANGED,
	/* A launch that is free to write, and whose recorded contents are missing or in doubt. */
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
/*
 * The argument through which a launch reaches the byte at `offset`. Failing that, any argument in
 * the access, or -1.
 */
int64_t argument_holding(const struct command *command, size_t access, uint64_t offset);

/* The next two functions return 1, 0 or -1. */

/*
 * For a launch that changed nothing in `access`: whether it may have stored there the same values
 * that `writer` stored in its access `written`.
 */
int launch_may_rewrite(struct types *types, const struct command *launch, size_t access,
		       const struct command *writer, size_t written, struct error *err);
/* Whether the launch's program may call atomic functions. Without source, it may. */
int launch_may_use_atomics(struct reader *reader, const struct command *launch, struct error *err);
