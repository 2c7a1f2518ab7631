#include "tools/options/options.h"

static int parsed(int status)
{
	return status < 0 ? -1 : 1;
}

int parse_select_option(struct selection *selection, int option, const char *value,
			struct arena *arena, struct error *err)
{
	switch (option) {
	case OPTION_LAUNCHES:
		return parsed(selection_add_launches(selection, value, arena, err));
	case OPTION_KERNEL:
		return parsed(selection_add_kernels(selection, value, arena, err));
	default:
		return 0;
	}
}

int parse_compare_option(struct compare_options *compare_options, int option, const char *value,
			 struct arena *arena, struct error *err)
{
	switch (option) {
	case OPTION_ULP:
		return parsed(compare_options_set_ulp(compare_options, value, err));
	case OPTION_REL:
		return parsed(compare_options_set_rel(compare_options, value, err));
	case OPTION_ABS:
		return parsed(compare_options_set_abs(compare_options, value, err));
	case OPTION_TYPE:
		return parsed(compare_options_add_type(compare_options, value, arena, err));
	case OPTION_EXPECT:
		return parsed(compare_options_add_expect(compare_options, value, arena, err));
	case OPTION_IGNORE_PRINTF:
		compare_options->ignores_printf = true;
		return 1;
	default:
		return 0;
	}
}
