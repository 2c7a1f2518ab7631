/* Picks the effective source and flags from a build's records. */
#include "lib/program/build_source.h"

#include <string.h>

#include "lib/program/flag_history.h"

struct bytes build_source(const struct build *build)
{
	return build->swapped_code.data ? build->swapped_code : build->code;
}

static const char *file_name(const struct build_input *input)
{
	return input->role == INPUT_FILE || input->role == INPUT_HEADER ? basename(input->name)
									: NULL;
}

const struct build_input *find_changed_include(const struct build_input *input,
					       const struct build *other)
{
	const struct build_input *changed = NULL;
	const char *name = file_name(input);

	for (size_t i = 0; name && i < other->input_count; i++) {
		const struct build_input *candidate = &other->inputs[i];

		if (!file_name(candidate) || strcmp(file_name(candidate), name) != 0)
			continue;
		if (bytes_equal(input->data, candidate->data))
			return NULL;
		changed = candidate;
	}
	return changed;
}

struct flags build_flags(const struct run *run, const struct device *device,
			 const struct build *build, struct arena *arena)
{
	return flag_history_of(run, device, build, arena).effective;
}
