/* Gives both sides the same work-group size. */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/remedy.h"
#include "analysis/explain/schedule.h"
#include "analysis/explain/source.h"

/* The first that the source has gives the line. */
static const char *const queries[] = {"get_local_size", "get_num_groups", "get_local_id",
				      "get_group_id"};

/* Tried where the recording device is not here to say what it chose. */
static const uint64_t likely_sizes[] = {256, 1024, 64, 128, 512, 32, 1};

static bool has_race(const struct inquiry *inquiry)
{
	for (size_t i = 0; i < inquiry->findings.count; i++)
		if (inquiry->findings.items[i]->cause == CAUSE_DATA_RACE ||
		    inquiry->findings.items[i]->cause == CAUSE_EXECUTION_ORDER)
			return true;
	return false;
}

static const char *size_text(struct inquiry *inquiry, const struct launch *range)
{
	return range_text(range->local, range->dimensions, inquiry->keep);
}

static void describe_choice(struct inquiry *inquiry, struct finding *finding, size_t party)
{
	const struct launch *range = inquiry_range(inquiry, party);
	bool is_given = inquiry->specimen.command.launch.local[0] ||
			inquiry->parties[party].setup.side->local[0];

	if (range->local[0])
		testify(inquiry, finding,
			is_given ? "The work-group size on %s is %s"
				 : "The application leaves the size open, and %s chooses %s",
			inquiry->parties[party].name, size_text(inquiry, range));
}

static bool try_size(struct inquiry *inquiry, const struct launch *range)
{
	struct variation variation = {.range = range};
	struct trial trial = remedy_try(inquiry, &variation);

	if (trial.nearness == FAR)
		return false;

	struct finding *finding =
		conclude(inquiry, CAUSE_WORK_GROUP_SIZE,
			 "The result depends on the work-group size, which is not "
			 "the same on the two sides.");
	for (size_t party = 0; party < PARTIES; party++)
		describe_choice(inquiry, finding, party);
	for (size_t i = 0; i < COUNT_OF(queries) && !finding->place.line; i++)
		finding->place = source_find(inquiry, queries[i], false);
	remedy_adopt(
		inquiry, finding, &trial,
		phrase(inquiry, "Launch with a work-group size of %s", size_text(inquiry, range)));

	/* What faults were found with one size follow from the size. */
	struct findings *own = &inquiry->findings;
	memmove(own->items + 1, own->items, (own->count - 1) * sizeof(struct finding *));
	own->items[0] = finding;
	return true;
}

static void try_likely_sizes(struct inquiry *inquiry)
{
	for (size_t i = 0; i < COUNT_OF(likely_sizes); i++) {
		struct launch *range = must(arena_copy(
			inquiry->keep, &inquiry->specimen.command.launch, sizeof *range));

		range->local[0] = likely_sizes[i];
		range->local[1] = range->local[2] = 1;
		if (range->global[0] % range->local[0] == 0 && try_size(inquiry, range))
			return;
	}
	exclude(inquiry, "No usual work-group size gives the recorded result");
}

/* Of two sizes that runtimes have chosen, the smaller fits more devices. */
static bool try_known_sizes(struct inquiry *inquiry, const struct launch *recorded,
			    const struct launch *other)
{
	if (inquiry->specimen.command.launch.local[0])
		return try_size(inquiry, recorded);

	bool is_smaller =
		other->local[0] && range_items(other->local, other->dimensions) <
					   range_items(recorded->local, recorded->dimensions);
	const struct launch *first = is_smaller ? other : recorded,
			    *second = is_smaller ? recorded : other;
	return (first->local[0] && try_size(inquiry, first)) || try_size(inquiry, second);
}

void try_work_group_size(struct inquiry *inquiry)
{
	if (has_race(inquiry) || inquiry_has_expectation(inquiry) ||
	    (inquiry->is_settled && inquiry->findings.items[0]->cause > CAUSE_UNINITIALIZED_MEMORY))
		return;

	const struct launch *recorded = inquiry_range(inquiry, REFERENCE),
			    *other = inquiry_range(inquiry, OTHER);
	if (memcmp(recorded->local, other->local, other->dimensions * sizeof *other->local) == 0)
		return;
	if (!recorded->local[0] && !inquiry->parties[REFERENCE].setup.target)
		try_likely_sizes(inquiry);
	else if (!try_known_sizes(inquiry, recorded, other))
		exclude(inquiry, "The sides still differ with the same work-group size");
}
