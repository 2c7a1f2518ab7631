/*
 * Follows a differing byte back to the launch or the upload that made it differ.
 *
 * The byte's last writer is found on each side. The later of the two writers is the cause, and its
 * role, its partner and its verdict give the origin.
 */
#include "analysis/diff/diff_private.h"
#include "analysis/diff/read_cache.h"
#include "analysis/order/access_kind.h"

/* The side whose writer came later, as far as the alignment tells. */
static int later_side(const struct diff *diff, const struct byte_writer writers[2])
{
	for (int side = 0; side < 2; side++) {
		uint32_t partner = diff->alignment.steps[side][writers[side].step];

		if (!writers[!side].step)
			return side;
		if (partner)
			return writers[!side].step > partner ? !side : side;
	}
	/* Neither writer has a partner. Side 1 is taken if its writer is a launch. */
	return diff->timelines[1]->steps[writers[1].step].role == ROLE_LAUNCH ? 1 : 0;
}

/* If both hosts uploaded exactly the data of corresponding reads: side 0's read. Otherwise 0. */
static uint32_t round_trip_read(const struct diff *diff, const struct byte_writer writers[2])
{
	uint32_t reads[2];

	for (int side = 0; side < 2; side++) {
		const struct timeline *timeline = diff->timelines[side];
		const struct timeline_step *upload = &timeline->steps[writers[side].step];

		if (upload->role != ROLE_UPLOAD)
			return 0;
		reads[side] = step_uses(timeline, upload)->producer;
	}
	if (writers[0].offset != writers[1].offset)
		return 0;
	return reads[1] && diff->alignment.steps[0][reads[0]] == reads[1] ? reads[0] : 0;
}

/* Whether the writer is another thread's launch, which comes after this step in the other run. */
static bool is_reordered(const struct diff *diff, const struct access_range sides[2], int side,
			 uint32_t writer)
{
	const struct timeline_step *steps = diff->timelines[side]->steps;

	return steps[writer].role == ROLE_LAUNCH &&
	       steps[writer].thread != steps[sides[side].step].thread &&
	       diff->alignment.steps[side][writer] > sides[!side].step;
}

/* Whether the byte has changed since its last recorded writer. */
static bool has_unrecorded_write(const struct access_range *range, uint64_t offset,
				 const struct byte_writer *writer)
{
	uint8_t now;

	return writer->has_value &&
	       read_cache_bytes(range->timeline, range_as_seen(range), range->offset + offset, &now,
				1) &&
	       now != writer->value;
}

/* Whether only this side has the copy that brought the byte, so that the other has other data. */
static bool lacks_copy(const struct diff *diff, const struct byte_writer writers[2], int side)
{
	return writers[side].copy && !writers[!side].copy &&
	       !diff->alignment.steps[side][writers[side].copy] &&
	       diff->alignment.steps[side][writers[side].step] != writers[!side].step;
}

/* Whether a launch of the first capture comes before `step`, and left a difference. */
static bool has_differed(const struct diff *diff, uint32_t launch, uint32_t step)
{
	const struct step_state *state = &diff->states[launch];

	return launch < step && (state->verdict != VERDICT_IDENTICAL || state->has_other_padding);
}

/*
 * Whether the other side's byte is not the one that the writer's partner left at the same position,
 * and so comes from another buffer, offset or moment. False if that cannot be told.
 */
static bool is_from_elsewhere(const struct diff *diff, const struct access_range sides[2],
			      uint64_t offset, int side, const struct byte_writer *writer)
{
	const struct access_range *other_range = &sides[!side];
	const struct command *own = read_cache_command(sides[side].timeline, writer->step);
	const struct command *other = read_cache_command(other_range->timeline,
							 diff->alignment.steps[side][writer->step]);
	bool has_counterpart = false;
	uint8_t seen, left;

	if (own->argument_count != other->argument_count ||
	    !read_cache_bytes(other_range->timeline, range_as_seen(other_range),
			      other_range->offset + offset, &seen, 1))
		return false;
	for (size_t i = 0; i < own->argument_count; i++) {
		const struct argument *a = &own->arguments[i], *b = &other->arguments[i];

		if (!argument_is_in_access(a, writer->access) ||
		    writer->offset - a->offset >= a->size)
			continue;
		if (!b->memory ||
		    !read_cache_bytes(other_range->timeline, &other->accesses[b->access].after,
				      b->offset + writer->offset - a->offset, &left, 1) ||
		    left == seen)
			return false;
		has_counterpart = true;
	}
	return has_counterpart;
}

static struct lineage lineage_from_later_writer(const struct diff *diff,
						const struct access_range sides[2], uint64_t offset,
						const struct byte_writer writers[2])
{
	int side = later_side(diff, writers);
	uint32_t step = writers[side].step, partner = diff->alignment.steps[side][step];
	uint32_t launch = side ? partner : step;
	/* The launch whose results the host read and uploaded again, or 0. */
	uint32_t via_host_from = diff->states[round_trip_read(diff, writers)].parents[0];
	struct lineage lineage = {ORIGIN_UNKNOWN, side, step, writers[side].copy != 0,
				  via_host_from != 0};

	if (via_host_from)
		return (struct lineage){ORIGIN_INHERITED, 0, via_host_from, lineage.via_copy, true};
	if (!step)
		return lineage;
	if (diff->timelines[side]->steps[step].role == ROLE_UPLOAD)
		lineage.origin = ORIGIN_UPLOADED;
	else if (!partner)
		lineage.origin = ORIGIN_UNMATCHED;
	else if (!has_differed(diff, launch, sides[0].step) ||
		 (diff->states[launch].nearly_agrees &&
		  is_from_elsewhere(diff, sides, offset, side, &writers[side])))
		lineage.origin = ORIGIN_REROUTED;
	else
		lineage = (struct lineage){ORIGIN_INHERITED, 0, launch, lineage.via_copy, false};
	return lineage;
}

static struct byte_writer writer_since(struct diff *diff, const struct access_range sides[2],
				       int side, struct byte_address address, uint32_t since)
{
	return history_writer(sides[side].timeline, &diff->searches[side], address, since,
			      sides[side].step);
}

/*
 * Finds the byte's last writer on each side. A byte can stay unchanged through many launches of one
 * run while each launch of the other run changes it. Only the later writer matters, so a recent
 * writer on either side limits how far back the other side is searched.
 */
static void find_writers(struct diff *diff, const struct access_range sides[2], uint64_t offset,
			 struct byte_writer writers[2])
{
	struct byte_address addresses[2];

	for (int side = 0; side < 2; side++)
		addresses[side] = history_byte_address(&sides[side].access,
						       sides[side].offset + offset, &(uint64_t){1});
	for (int side = 0; side < 2; side++) {
		struct timeline *timeline = sides[side].timeline;

		writers[side] = writer_since(
			diff, sides, side, addresses[side],
			history_previous_change(timeline, addresses[side], sides[side].step));

		uint32_t partner = diff->alignment.steps[side][writers[side].step];
		if (!partner || partner > sides[!side].step || writers[side].copy ||
		    timeline->steps[writers[side].step].role != ROLE_LAUNCH)
			continue;
		writers[!side] = writer_since(diff, sides, !side, addresses[!side], partner);
		return;
	}
	for (int side = 0; side < 2; side++)
		writers[side] = writer_since(diff, sides, side, addresses[side], 0);
}

static struct lineage lineage_of_byte(struct diff *diff, const struct access_range sides[2],
				      uint64_t offset)
{
	struct byte_writer writers[2];

	find_writers(diff, sides, offset, writers);
	if (has_unrecorded_write(&sides[0], offset, &writers[0]) ||
	    has_unrecorded_write(&sides[1], offset, &writers[1]))
		return (struct lineage){.origin = ORIGIN_UNKNOWN};
	for (int side = 0; side < 2; side++) {
		if (is_reordered(diff, sides, side, writers[side].step))
			return (struct lineage){ORIGIN_REORDERED, side, writers[side].step,
						writers[side].copy != 0, false};
		if (lacks_copy(diff, writers, side))
			return (struct lineage){ORIGIN_UNMATCHED, side, .step = writers[side].copy};
	}
	return lineage_from_later_writer(diff, sides, offset, writers);
}

static bool byte_differs(const struct access_range sides[2], uint64_t offset)
{
	uint8_t bytes[2];

	for (int side = 0; side < 2; side++)
		if (!read_cache_bytes(sides[side].timeline, range_as_seen(&sides[side]),
				      sides[side].offset + offset, &bytes[side], 1))
			return false;
	return bytes[0] != bytes[1];
}

/*
 * A value has the lineage of its first differing byte, since equal bytes may have any history.
 * Later bytes are tried in two cases. If no writer is found, the writer may have left that byte
 * unchanged. If the writer nearly agrees, its rounding may explain that byte by chance, in a value
 * that comes from elsewhere.
 */
struct lineage lineage_of_value(struct diff *diff, const struct access_range sides[2],
				struct byte_range value)
{
	struct lineage found = {ORIGIN_NONE};

	for (uint64_t at = value.offset; at < value.offset + MIN(value.size, sizeof(uint64_t));
	     at++) {
		if (!byte_differs(sides, at))
			continue;

		struct lineage lineage = lineage_of_byte(diff, sides, at);
		if (found.origin != ORIGIN_INHERITED || lineage.origin == ORIGIN_REROUTED)
			found = lineage;

		bool try_next =
			found.origin == ORIGIN_UNKNOWN || (found.origin == ORIGIN_INHERITED &&
							   diff->states[found.step].nearly_agrees);
		if (!try_next)
			break;
	}
	return found.origin ? found : lineage_of_byte(diff, sides, value.offset);
}

uint32_t lineage_root(const struct diff *diff, const struct lineage *lineage)
{
	if (lineage->origin != ORIGIN_INHERITED)
		return 0;
	return diff->states[lineage->step].root ? diff->states[lineage->step].root : lineage->step;
}
