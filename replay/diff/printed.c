/*
 * A capture holds no printed text, and a diff runs nothing. Two launches are known to print the
 * same only if they had the same device, code, arguments and inputs.
 *
 * Kernels also keep diagnostics (see replay/printf/calls.h) for cases that do not occur. These must
 * not spoil every comparison of two devices or of two sets of compiler flags, so they are passed
 * over with a note if the application did the same in both runs and the results agree.
 */
#include "replay/diff/diff_private.h"
#include "replay/program/globals.h"

/* The printf_traits of a side's launch, or -1. */
static int traits_of(const struct diff *diff, int side, uint32_t step, struct error *err)
{
	struct timeline *timeline = diff->timelines[side];
	const struct kernel *kernel = timeline->variants[timeline->steps[step].variant].kernel;
	const struct printing *printing =
		printing_of(&timeline->printings, timeline->reader, kernel, err);

	if (!printing || !printing->program_may_print)
		return printing ? 0 : -1;

	/* Any kernel can leave a value in a program-scope variable for another to print. */
	const struct build *build = reader_build(timeline->reader, kernel->build, err);
	int has_globals = build ? build_has_globals(timeline->types, build, err) : -1;
	return has_globals < 0 ? -1 : printing->traits | (has_globals ? PRINTF_IS_CALLED : 0);
}

static bool is_applications_doing(enum change_kind kind)
{
	return kind != CHANGE_DEVICE && kind != CHANGE_DRIVER && kind != CHANGE_SETTING &&
	       kind != CHANGE_FLAGS && kind != CHANGE_LOCAL_SIZE;
}

static bool has_results_in_memory(const struct pair *pair, const struct diff_launch *launch)
{
	bool has = launch->repeats;

	for (size_t i = 0; !has && i < pair->slot_count; i++)
		has = slot_is_changed(&pair->slots[i]);
	return has;
}

int printed_text_may_differ(struct diff *diff, const struct diff_launch *launch,
			    struct arena *arena, struct error *err)
{
	struct changes changes = {0};
	struct input_changes inputs;
	struct pair pair;
	int first = traits_of(diff, 0, launch->step, err);
	int second = first < 0 ? -1 : traits_of(diff, 1, launch->partner, err);

	if (second < 0 || !(first | second))
		return MIN(second, 0);
	if (pair_load(&pair, diff, launch->step, arena, err) < 0 ||
	    pair_changes(&pair, &changes) < 0 || find_input_changes(&pair, &inputs) < 0)
		return -1;
	if (!changes.count && !inputs.exist)
		return 0;

	bool may_differ = (first | second) & PRINTF_GIVES_RESULTS || inputs.are_uploaded ||
			  !has_results_in_memory(&pair, launch);
	for (size_t i = 0; i < changes.count; i++)
		may_differ |= is_applications_doing(changes.items[i].kind);
	if (!may_differ && diff_selects(diff, launch->step))
		notes_add(&diff->outcome.notes,
			  "the program of %s has a conditional printf; 'replay' tells whether it "
			  "fires",
			  pair.kernels[0]->name);
	return may_differ;
}
