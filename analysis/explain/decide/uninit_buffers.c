/* Never-written bytes are a fault only if what was computed from them matters. */
#include "analysis/explain/decide/uninit_buffers.h"

void decide_uninit_buffers(struct decision *decision)
{
	const struct uninit_buffers_fact *buffers = ask_uninit_buffers(decision, 0);

	for (size_t i = 0; i < buffers->use_count; i++) {
		const struct uninit_use *use = &buffers->uses[i];
		struct finding *finding = conclude(
			decision, CAUSE_UNINITIALIZED_MEMORY,
			use->fate == FATE_LOST ? GRADE_POSSIBLE : GRADE_PROVEN, &buffers->fact);

		finding->item = i;
		finding->launch = use->launch;
		finding->kernel = use->kernel;
		finding->location = use->location;
		if (use->leads_astray || use->fate == FATE_FAILURE)
			finding->consequences = CAUSE(OUT_OF_BOUNDS) | CAUSE(UNEXPLAINED);
	}
	if (buffers->stopped_at || buffers->skipped_buffers || buffers->skipped_kernels.count)
		add_gap(decision, &buffers->fact);
}
