/* What the recorded driver really compiled: the text and the flags, whoever supplied them. */
#pragma once

#include "lib/base/flags.h"
#include "lib/store/records.h"

/* The source that took effect; for other forms, the code as it is. */
struct bytes build_source(const struct build *build);
/*
 * The included file of `other` that has the name of `input` but not its contents, or NULL. Files go
 * by their own names, since runs often build in folders of their own.
 */
const struct build_input *find_changed_include(const struct build_input *input,
					       const struct build *other);
/* The flags that took effect. lib/program/flag_history.h says where each came from. */
struct flags build_flags(const struct run *run, const struct device *device,
			 const struct build *build, struct arena *arena);
