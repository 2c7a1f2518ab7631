/* The launches that --launches and --kernel select. A zeroed selection matches every launch. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"

struct selection {
	struct launch_range {
		uint64_t first, last;
	} * ranges;
	size_t range_count;
	const char **globs;
	size_t glob_count;
};

/* Adds launch numbers and ranges, such as "3,10-20,100-". */
int selection_add_launches(struct selection *selection, const char *list, struct arena *arena,
			   struct error *err);
/* Adds kernel name patterns, separated by commas. */
int selection_add_kernels(struct selection *selection, const char *list, struct arena *arena,
			  struct error *err);

bool selection_is_everything(const struct selection *selection);
bool selection_has_launch(const struct selection *selection, uint64_t launch);
bool selection_has_kernel(const struct selection *selection, const char *kernel);
/* The first selected launch number at or after `launch`; UINT64_MAX if there is none. */
uint64_t selection_next_launch(const struct selection *selection, uint64_t launch);
