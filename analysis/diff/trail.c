/* Follows a byte that differs back to the launch or the upload that made it so. */
#include "analysis/diff/diff_private.h"
#include "analysis/diff/recall.h"
#include "analysis/order/conduct.h"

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
	if (writers[0].offset != writers[1].offset)
		return 0;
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

/* Whether something that is not on record has changed the byte since its writer. */
static bool is_overtaken(const struct stretch *stretch, uint64_t offset,
			 const struct writer_of_byte *writer)
{
	uint8_t now;

	return writer->has_value &&
	       recall_bytes(stretch->timeline, stretch_as_seen(stretch), stretch->offset + offset,
			    &now, 1) &&
	       now != writer->value;
}

/* Whether one run lacks the copy that brought the byte in the other, and so has other data. */
static bool lacks_copy(const struct diff *diff, const struct writer_of_byte writers[2], int side)
{
	return writers[side].copy && !writers[!side].copy &&
	       !diff->alignment.steps[side][writers[side].copy] &&
	       diff->alignment.steps[side][writers[side].step] != writers[!side].step;
}

/* Whether a launch of the first capture had left a difference by the time of `step`. */
static bool has_differed(const struct diff *diff, uint32_t launch, uint32_t step)
{
	const struct node *node = &diff->nodes[launch];

	return launch < step && (node->verdict != VERDICT_IDENTICAL || node->has_other_padding);
}

/*
 * Whether the other side's byte is not what the writer's partner left in its place, and so is from
 * another buffer, offset or moment. False where that cannot be told.
 */
static bool is_from_elsewhere(const struct diff *diff, const struct stretch sides[2],
			      uint64_t offset, int side, const struct writer_of_byte *writer)
{
	const struct stretch *far = &sides[!side];
	const struct command *own = recall_command(sides[side].timeline, writer->step);
	const struct command *other =
		recall_command(far->timeline, diff->alignment.steps[side][writer->step]);
	bool has_place = false;
	uint8_t seen, left;

	if (own->argument_count != other->argument_count ||
	    !recall_bytes(far->timeline, stretch_as_seen(far), far->offset + offset, &seen, 1))
		return false;
	for (size_t i = 0; i < own->argument_count; i++) {
		const struct argument *a = &own->arguments[i], *b = &other->arguments[i];

		if (!argument_is_in(a, writer->access) || writer->offset - a->offset >= a->size)
			continue;
		if (!b->memory ||
		    !recall_bytes(far->timeline, &other->accesses[b->access].after,
				  b->offset + writer->offset - a->offset, &left, 1) ||
		    left == seen)
			return false;
		has_place = true;
	}
	return has_place;
}

static struct trail blame_later_writer(const struct diff *diff, const struct stretch sides[2],
				       uint64_t offset, const struct writer_of_byte writers[2])
{
	int side = later_side(diff, writers);
	uint32_t step = writers[side].step, partner = diff->alignment.steps[side][step];
	uint32_t launch = side ? partner : step;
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
	else if (!has_differed(diff, launch, sides[0].step) ||
		 (diff->nodes[launch].nearly_agrees &&
		  is_from_elsewhere(diff, sides, offset, side, &writers[side])))
		trail.onset = ONSET_REROUTED;
	else
		trail = (struct trail){ONSET_INHERITED, 0, launch, trail.via_copy, false};
	return trail;
}

static struct writer_of_byte writer_since(struct diff *diff, const struct stretch sides[2],
					  int side, struct place place, uint32_t since)
{
	return history_writer(sides[side].timeline, &diff->searches[side], place, since,
			      sides[side].step);
}

/*
 * A byte can stay as it is through many launches of one run, and change in each of the other. Only
 * the later writer matters, so a recent one on either side cuts the other's search short.
 */
static void find_writers(struct diff *diff, const struct stretch sides[2], uint64_t offset,
			 struct writer_of_byte writers[2])
{
	struct place places[2];

	for (int side = 0; side < 2; side++)
		places[side] = history_place(&sides[side].access, sides[side].offset + offset,
					     &(uint64_t){1});
	for (int side = 0; side < 2; side++) {
		struct timeline *timeline = sides[side].timeline;

		writers[side] = writer_since(
			diff, sides, side, places[side],
			history_previous_change(timeline, places[side], sides[side].step));

		uint32_t partner = diff->alignment.steps[side][writers[side].step];
		if (!partner || partner > sides[!side].step || writers[side].copy ||
		    timeline->steps[writers[side].step].role != ROLE_LAUNCH)
			continue;
		writers[!side] = writer_since(diff, sides, !side, places[!side], partner);
		return;
	}
	for (int side = 0; side < 2; side++)
		writers[side] = writer_since(diff, sides, side, places[side], 0);
}

static struct trail follow_byte(struct diff *diff, const struct stretch sides[2], uint64_t offset)
{
	struct writer_of_byte writers[2];

	find_writers(diff, sides, offset, writers);
	if (is_overtaken(&sides[0], offset, &writers[0]) ||
	    is_overtaken(&sides[1], offset, &writers[1]))
		return (struct trail){.onset = ONSET_UNKNOWN};
	for (int side = 0; side < 2; side++) {
		if (is_reordered(diff, sides, side, writers[side].step))
			return (struct trail){ONSET_REORDERED, side, writers[side].step,
					      writers[side].copy != 0, false};
		if (lacks_copy(diff, writers, side))
			return (struct trail){ONSET_UNMATCHED, side, .step = writers[side].copy};
	}
	return blame_later_writer(diff, sides, offset, writers);
}

static bool byte_differs(const struct stretch sides[2], uint64_t offset)
{
	uint8_t bytes[2];

	for (int side = 0; side < 2; side++)
		if (!recall_bytes(sides[side].timeline, stretch_as_seen(&sides[side]),
				  sides[side].offset + offset, &bytes[side], 1))
			return false;
	return bytes[0] != bytes[1];
}

/*
 * A value's trail is that of its first byte that differs, since equal ones may have any history.
 * But the writer may have left that byte as it was. And rounding can account for that byte by
 * chance, in a value that is from elsewhere.
 */
struct trail follow_value(struct diff *diff, const struct stretch sides[2], struct byte_range value)
{
	struct trail found = {ONSET_NONE};

	for (uint64_t at = value.offset; at < value.offset + MIN(value.size, sizeof(uint64_t));
	     at++) {
		if (!byte_differs(sides, at))
			continue;

		struct trail trail = follow_byte(diff, sides, at);
		if (found.onset != ONSET_INHERITED || trail.onset == ONSET_REROUTED)
			found = trail;
		if (found.onset == ONSET_INHERITED ? !diff->nodes[found.step].nearly_agrees
						   : found.onset != ONSET_UNKNOWN)
			break;
	}
	return found.onset ? found : follow_byte(diff, sides, value.offset);
}

uint32_t trail_root(const struct diff *diff, const struct trail *trail)
{
	if (trail->onset != ONSET_INHERITED)
		return 0;
	return diff->nodes[trail->step].root ? diff->nodes[trail->step].root : trail->step;
}
