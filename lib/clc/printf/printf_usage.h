/*
 * What a kernel can print, as far as its code tells without running it.
 *
 * A source that has the word printf is parsed, and the kernel's calls are followed through all
 * parts of its program. Where libclang cannot be trusted, the word alone counts. SPIR-V is searched
 * for the instruction, and a binary for the name. Every doubt is resolved as "may print".
 *
 *   printf_usage  finds the parts of a program, and combines what each shows
 *   call_graph    the calls in a source; runs in libclang's process
 *   spirv         the calls in a SPIR-V module
 */
#pragma once

#include "lib/base/flags.h"
#include "lib/clc/printf/call_graph.h"
#include "lib/store/reader.h"
#include "lib/util/map.h"

struct printf_usage {
	/* The `enum printf_trait` bits of the calls that the kernel can reach; 0 for no call. */
	int traits;
	/* Whether any kernel of the program may print, even if only with other defines. */
	bool program_may_print;
	/* The program has "%p" in it. */
	bool may_print_addresses;
};

/* What has been learned of one capture's programs. A zeroed cache is empty. */
struct printf_cache {
	/* By the id of a build, and of a kernel. */
	struct map parts, kernels;
};

/*
 * Describes a kernel as it was recorded. The answer lasts as long as the cache. Returns NULL on
 * failure.
 */
const struct printf_usage *printf_usage_of(struct printf_cache *printf_cache, struct reader *reader,
					   const struct kernel *kernel, struct error *err);
void printf_cache_free(struct printf_cache *printf_cache);

/* Whether a source has the word printf outside comments and strings. */
bool text_has_printf(struct bytes text);
bool flags_have_printf(const struct flags *flags);
