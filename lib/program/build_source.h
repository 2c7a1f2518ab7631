/* What the recorded driver really compiled: the text and the flags, whoever supplied them. */
#pragma once

#include "lib/base/flags.h"
#include "lib/store/records.h"

/* The source that the driver got, even if a tool replaced it. For IL or a binary, the code. */
struct bytes build_source(const struct build *build);
/*
 * The included file of `other` that has the name of `input` but different contents, or NULL. Only
 * base names are compared, since two runs often build in different folders.
 */
const struct build_input *find_changed_include(const struct build_input *input,
					       const struct build *other);
/* The flags that took effect. flag_history_of() also says where each came from. */
struct flags build_flags(const struct run *run, const struct device *device,
			 const struct build *build, struct arena *arena);
