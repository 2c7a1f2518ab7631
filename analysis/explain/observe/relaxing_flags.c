#include "analysis/explain/observe/relaxing_flags.h"

#include "lib/program/flag_meaning.h"

struct flags relaxing_flags(const struct launch_analysis *analysis, const struct setup *setup)
{
	struct flags all = analysis_flags(analysis, setup), relaxing = {0};

	for (size_t i = 0; i < all.count; i++)
		if (flag_meaning(&all.items[i])->effect == EFFECT_ARITHMETIC &&
		    !strstr(all.items[i].name, "correctly-rounded") &&
		    !flags_contain(&relaxing, &all.items[i]))
			must_succeed(flags_append(&relaxing, all.items[i], analysis->scratch));
	return relaxing;
}

const char *relaxing_text(const struct launch_analysis *analysis, const struct setup *setup)
{
	struct flags flags = relaxing_flags(analysis, setup);

	return flags.count ? must(flags_join(&flags, analysis->result_arena)) : NULL;
}
