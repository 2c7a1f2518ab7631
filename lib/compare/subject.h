/* Decides what type an argument's memory is read as. */
#pragma once

#include "lib/compare/judge.h"

/* For an argument with memory. */
int subject_of_argument(const struct judge *judge, struct types *types,
			const struct command *launch, size_t index, struct subject *subject,
			struct arena *arena, struct error *err);
/* For bytes of an access that no argument names. */
int subject_of_rest(struct types *types, const struct command *launch, uint64_t access,
		    uint64_t offset, uint64_t size, struct subject *subject, struct error *err);
/* Sets the subject's doubt, unless it has one or the user gave its type. `why` is not copied. */
void subject_doubt(struct subject *subject, const char *why, struct arena *arena);
/* Keeps of the subject's padding and tolerance what its counterpart in another run allows too. */
void subject_reconcile(struct subject *subject, const struct subject *other, struct arena *arena);
/*
 * Makes the padding count if a run of the launch, which left `after` in the subject's access, has
 * stored past a member into a gap.
 */
int subject_check_gaps(struct subject *subject, struct reader *reader, const struct command *launch,
		       const struct byte_source *after, struct arena *arena, struct error *err);
