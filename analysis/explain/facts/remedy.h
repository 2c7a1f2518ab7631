/* A change that was tried, and what came of it. Facts hold remedies, and findings propose them. */
#pragma once

#include "analysis/explain/facts/fact.h"

/* How well two results agree, from worst to best. */
enum agreement {
	AGREEMENT_NONE,
	/* They differ by rounding that is negligible beside the difference to be explained. */
	AGREEMENT_ROUNDING,
	/* Within the user's tolerance. */
	AGREEMENT_TOLERANCE,
	AGREEMENT_EXACT,
	AGREEMENTS,
};

struct patched_text {
	struct bytes before, after;
};

#define PATCH_FIELDS \
	/* A unified diff; NULL if there is no patch. */ \
	FIELD(const char *, diff) \
	/* Whether the patch replaces the use of a macro with its expansion in one build. */ \
	FIELD(bool, expands_macro) \
	/* Each changed text in full. */ \
	LOCAL_FIELD(struct patched_text *, texts) \
	LOCAL_FIELD(size_t, text_count)

struct patch {
	PATCH_FIELDS
};

#define REMEDY_FIELDS \
	/* The change was executed, and removed the symptom. False if there is no remedy. */ \
	FIELD(bool, is_verified) \
	/* How well the sides then agree; AGREEMENT_NONE if the symptom was something else. */ \
	FIELD(enum agreement, agreement, .limit = AGREEMENTS) \
	FIELD(const char *, added_flags) \
	FIELD(const char *, dropped_flags) \
	/* Lines to put before the source. The patch has them too. */ \
	FIELD(const char *, preamble) \
	/* Another work-group size, such as "16x16". */ \
	FIELD(const char *, local_size) \
	FIELD(struct patch, patch) \
	/* The kernel's time without and with the remedy, on the named device, if measured. */ \
	FIELD(const char *, timed_on) \
	FIELD(uint64_t, before_ns) \
	FIELD(uint64_t, after_ns) \
	/* How to try the change on the kernel's other launches, or NULL. */ \
	LOCAL_FIELD(const struct fix *, fix)

struct remedy {
	REMEDY_FIELDS
};

#define REMEDY_STRUCTS(X) \
	X(PATCH, patch) \
	X(REMEDY, remedy)
