#include "tools/options/side_options.h"

#include <assert.h>

#include "lib/util/util.h"

static int set_name(const char **name, const char *option, const char *value, struct error *err)
{
	*name = value;
	return *value ? 0 : fail(err, "%s needs a value that is not empty", option);
}

static int add_flags(struct flags *flags, const char *value, struct arena *arena)
{
	must_succeed(flags_parse(flags, value, arena));
	return 0;
}

static int apply_option(struct side *side, int option, const char *value, struct arena *arena,
			struct error *err)
{
	switch (option) {
	case OPTION_DEVICE:
		return set_name(&side->device, "--device", value, err);
	case OPTION_ICD:
		return set_name(&side->icd, "--icd", value, err);
	case OPTION_WITHOUT_INJECTED:
	case OPTION_WITH_INJECTED:
		side->without_injected = option == OPTION_WITHOUT_INJECTED;
		side->keeps_injected = !side->without_injected;
		return 0;
	case OPTION_FLAGS:
		side->replaces_flags = true;
		return add_flags(&side->flags, value, arena);
	case OPTION_ADD_FLAGS:
		return add_flags(&side->added, value, arena);
	case OPTION_DROP_FLAGS:
		return add_flags(&side->dropped, value, arena);
	case OPTION_AS:
		return side_set_preset(side, value, err);
	case OPTION_SOURCE:
		return side_add_source(side, value, arena, err);
	case OPTION_LOCAL_SIZE:
		return side_set_local_size(side, value, err);
	default:
		assert(option == OPTION_TIMEOUT);
		return side_set_timeout(side, value, err);
	}
}

int parse_side_option(struct side *side, int option, const char *value, struct arena *arena,
		      struct error *err)
{
	if (option < OPTION_DEVICE || option > OPTION_TIMEOUT)
		return 0;
	return apply_option(side, option, value, arena, err) < 0 ? -1 : 1;
}
