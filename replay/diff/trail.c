/* Follows a byte that differs back to the launch or the upload that made it so. */
#include "replay/diff/diff_private.h"

/* The side whose writer came later, as far as the alignment tells. */
static int later_side(const struct diff *diff, const struct writer_of_byte writers[2])
{
	for (int side = 0; side < 2; side++) {
		uint32_t partner = diff->alignment.steps[side][writers[side].step];

		if (!writers[!side].step)
			return side;
		if (partner)
			return writers[!side].step > partner ? !side : side;
	}
	return !writers[0].step || diff->timelines[1]->steps[writers[1].step].role == ROLE_LAUNCH;
}

/* If both hosts uploaded just what they had read, the first capture's read; else 0. */
static uint32_t echoed_read(const struct diff *diff, const struct writer_of_byte writers[2])
{
	uint32_t reads[2];

	for (int side = 0; side < 2; side++) {
		const struct timeline *timeline = diff->timelines[side];
		const struct step *upload = &timeline->steps[writers[side].step];

		if (upload->role != ROLE_UPLOAD)
			return 0;
		reads[side] = step_uses(timeline, upload)->producer;
	}
	return reads[1] && diff->alignment.steps[0][reads[0]] == reads[1] ? reads[0] : 0;
}

static bool is_reordered(const struct diff *diff, const struct stretch sides[2], int side,
			 uint32_t writer)
{
	const struct step *steps = diff->timelines[side]->steps;

	return steps[writer].role == ROLE_LAUNCH &&
	       steps[writer].thread != steps[sides[side].step].thread &&
	       diff->alignment.steps[side][writer] > sides[!side].step;
}

struct trail follow_trail(struct diff *diff, const struct stretch sides[2], uint64_t offset)
{
	struct writer_of_byte writers[2];

	for (int side = 0; side < 2; side++) {
		uint64_t run = 1;
		struct place place =
			history_place(&sides[side].access, sides[side].offset + offset, &run);

		writers[side] = history_writer(sides[side].timeline, &diff->searches[side], place,
					       sides[side].step);
	}

	for (int side = 0; side < 2; side++)
		if (is_reordered(diff, sides, side, writers[side].step))
			return (struct trail){ONSET_REORDERED, side, writers[side].step,
					      writers[side].copy != 0, false};

	int side = later_side(diff, writers);
	uint32_t step = writers[side].step, partner = diff->alignment.steps[side][step];
	uint32_t passed_on = diff->nodes[echoed_read(diff, writers)].parents[0];
	struct trail trail = {ONSET_UNKNOWN, side, step, writers[side].copy != 0, passed_on != 0};

	if (passed_on)
		return (struct trail){ONSET_INHERITED, 0, passed_on, trail.via_copy, true};
	if (!step)
		return trail;
	if (diff->timelines[side]->steps[step].role == ROLE_UPLOAD)
		trail.onset = ONSET_UPLOADED;
	else if (!partner)
		trail.onset = ONSET_UNMATCHED;
	else
		trail = (struct trail){ONSET_INHERITED, 0, side ? partner : step, trail.via_copy,
				       false};
	return trail;
}

uint32_t trail_root(const struct diff *diff, const struct trail *trail)
{
	if (trail->onset != ONSET_INHERITED)
		return 0;
	return diff->nodes[trail->step].root ? diff->nodes[trail->step].root : trail->step;
}
