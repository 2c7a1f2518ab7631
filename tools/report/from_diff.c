/* The dossier of two captures, from their diff. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/diff/story.h"
#include "tools/report/background.h"
#include "tools/report/details.h"
#include "tools/report/report.h"
#include "tools/terminal.h"
#include "tools/view/field.h"
#include "tools/view/verdicts.h"

#define LIST_WIDTH 2000
#define MOST_READS 20

static void tell_story(json_t *details, const struct telling *telling,
		       const struct diff_launch *launch)
{
	const struct judgement *judgement = &launch->result.judgement;
	uint64_t partner = diff_timeline(telling->diff, 1)->steps[launch->partner].number;

	if (launch->partner && partner != (uint64_t)launch->result.command.launch.number)
		details_tell(details, "In B", say(telling, "it is launch %" PRIu64, partner));
	if (judgement->count && judgement->differences->expected)
		json_set(details, "judged", json_string(telling->letters[launch->expected_side]));
	if (!launch->onset)
		return;
	details_tell(details, "Origin", onset_text(telling, launch));
	for (size_t i = 0; i < launch->input_count; i++)
		details_tell(details, "Input", input_text(telling, &launch->inputs[i]));
	for (size_t i = 0; i < launch->changes.count; i++)
		details_tell(details, "Changed", change_text(telling, &launch->changes.items[i]));
}

static int add_details(struct dossier *dossier, const struct panel *panel, struct judge *judge,
		       const struct diff_launch *launch, size_t cells, struct error *err)
{
	SCOPED_ARENA(arena);
	struct telling telling = telling_of(panel, 0, 1, &arena);
	struct command command;
	struct gallery gallery = gallery_for(&command, &launch->result.judgement, cells, &arena);
	struct diff_launch again;

	judge->witness = &gallery.witness;

	bool done = reader_command(panel->timelines[0]->reader, launch->result.command.id, &command,
				   &arena, err) == 0 &&
		    diff_inspect_launch(telling.diff, launch->step, &again, &arena, err) == 0;
	judge->witness = NULL;
	if (!done)
		return -1;

	json_t *details = details_json(&launch->result, &gallery);
	tell_story(details, &telling, launch);
	choice_seat(&dossier->choice, details);
	return 0;
}

static int add_launches(struct dossier *dossier, struct panel *panel,
			struct report_request *request, struct error *err)
{
	const struct timeline *first = panel->timelines[0];
	const struct panel_launch *launch;
	uint64_t count = 0;
	int more;

	for (uint32_t step = 1; step <= first->step_count; step++)
		count += first->steps[step].role == ROLE_LAUNCH &&
			 selection_has_launch(&request->selection, first->steps[step].number) &&
			 selection_has_kernel(&request->selection, step_name(first, step));
	if (!count && !request->has_several_processes)
		return fail(err, "%s has no launch%s", reader_path(first->reader),
			    first->launch_count ? " that the selection matches" : " to compare");
	dossier_begin_launches(dossier, count);
	while ((more = panel_next(panel, &launch, err)) > 0) {
		size_t cells = dossier_add_launch(dossier, &launch->against[1]->result);

		progress_show("Comparing", panel->counts.launches, count);
		if (cells && add_details(dossier, panel, &request->judge, launch->against[1], cells,
					 err) < 0)
			return -1;
	}
	return more;
}

static int add_reads(struct dossier *dossier, const struct telling *telling, struct error *err)
{
	const struct diff_outcome *outcome = diff_outcome(telling->diff);
	uint32_t skipped = outcome->first_reads[VERDICT_SKIPPED];
	const char *text;

	dossier->reads = outcome->reads;
	json_set(dossier->root, "read_summary", with_counts(json_object(), &outcome->reads));
	for (uint32_t step = 0, count = 0;
	     count < MOST_READS && (step = diff_next_read(telling->diff, step)); count++) {
		if (!(text = read_text(telling, step, err)))
			return -1;
		dossier_add(dossier, PART_READS, json_text(text));
	}
	if (!skipped)
		return 0;
	if (!(text = read_text(telling, skipped, err)))
		return -1;
	dossier_say(dossier, PART_GAPS, "%s of the host's reads, the first of them thus: %s",
		    number_grouped(outcome->reads.of[VERDICT_SKIPPED]).text, text);
	return 0;
}

static void add_unmatched(struct dossier *dossier, const struct telling *telling, int side,
			  enum role role, uint64_t count)
{
	if (count)
		dossier_say(
			dossier, PART_GAPS, "%s that only %s has: %s",
			role == ROLE_LAUNCH ? counted(count, "launch", "launches", telling->arena)
					    : counted(count, "read", "reads", telling->arena),
			telling->letters[side], unmatched_text(telling, side, role, LIST_WIDTH));
}

static int add_outcome(struct dossier *dossier, const struct panel *panel, struct error *err)
{
	SCOPED_ARENA(arena);
	struct telling telling = telling_of(panel, 0, 1, &arena);
	const struct diff_outcome *outcome = diff_outcome(telling.diff);
	struct reader *readers[] = {panel->timelines[0]->reader, panel->timelines[1]->reader};

	for (int side = 0; side < 2; side++) {
		const struct device *device;

		if (timeline_device(panel->timelines[side], &device, err) < 0)
			return -1;
		add_side(dossier, telling.letters[side], readers[side], device);
		add_unmatched(dossier, &telling, side, ROLE_READ, outcome->unmatched_reads[side]);
	}
	/* Those of the first capture are among the skipped. */
	add_unmatched(dossier, &telling, 1, ROLE_LAUNCH, outcome->unmatched[1]);
	add_notes(dossier, &outcome->notes);
	if (add_reads(dossier, &telling, err) < 0 ||
	    add_background(dossier, readers, telling.letters, 2, err) < 0 ||
	    dossier_end_launches(dossier, &outcome->summary, panel->timelines[0]->types, err) < 0)
		return -1;
	json_set(dossier->root, "mode", json_string("diff"));
	dossier_finish(dossier, diff_conclusion(telling.diff));
	return 0;
}

int gather_diff(struct dossier *dossier, struct report_request *request, struct error *err)
{
	struct diff_settings settings = {&request->selection, .judge = &request->judge,
					 .has_other_tasks = request->has_other_tasks};
	struct panel panel = {0};
	bool done = panel_open(&panel, request->files, 2, settings, err) == 0 &&
		    add_launches(dossier, &panel, request, err) == 0 &&
		    add_outcome(dossier, &panel, err) == 0;

	panel_close(&panel);
	return done ? 0 : -1;
}
