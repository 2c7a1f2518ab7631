#include "replay/sequence/result/noise.h"

void noise_add(struct noise *noise, const struct launch_result *result)
{
	const struct spread *spread = &result->spread;
	struct noisy_launch launch = {result->kernel->name, (uint64_t)result->command.launch.number,
				      *spread};

	if (!spread->runs)
		return;
	noise->repeated++;
	noise->positions[spread->position]++;
	if (spread->results > 1) {
		if (!noise->varying)
			noise->first_varying = launch;
		noise->varying++;
	}
	if (difference_stats_exceed(&spread->width, &noise->widest.spread.width))
		noise->widest = launch;
	if (spread->position == SPREAD_BEYOND && !noise->first_beyond.kernel)
		noise->first_beyond = launch;
}
