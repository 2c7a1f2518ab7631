#include "tools/options/options.h"

static int taken(int status)
{
	return status < 0 ? -1 : 1;
}

int take_select_option(struct selection *selection, int option, const char *value,
		       struct arena *arena, struct error *err)
{
	switch (option) {
	case OPTION_LAUNCHES:
		return taken(selection_add_launches(selection, value, arena, err));
	case OPTION_KERNEL:
		return taken(selection_add_kernels(selection, value, arena, err));
	default:
		return 0;
	}
}

int take_judge_option(struct judge *judge, int option, const char *value, struct arena *arena,
		      struct error *err)
{
	switch (option) {
	case OPTION_ULP:
		return taken(judge_set_ulp(judge, value, err));
	case OPTION_REL:
		return taken(judge_set_rel(judge, value, err));
	case OPTION_ABS:
		return taken(judge_set_abs(judge, value, err));
	case OPTION_TYPE:
		return taken(judge_add_type(judge, value, arena, err));
	case OPTION_EXPECT:
		return taken(judge_add_expect(judge, value, arena, err));
	case OPTION_IGNORE_PRINTF:
		judge->ignores_printf = true;
		return 1;
	default:
		return 0;
	}
}
