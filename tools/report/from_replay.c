/* The dossier of one capture, from its replay. */
#include "lib/base/number.h"
#include "lib/program/sources.h"
#include "lib/util/text_diff.h"
#include "replay/sequence/injection.h"
#include "tools/report/background.h"
#include "tools/report/details.h"
#include "tools/report/report.h"
#include "tools/terminal.h"
#include "tools/view/field.h"

static const char *const names[] = {"recorded", "replayed"};

struct pass {
	struct dossier *dossier;
	struct report_request *request;
	struct reader *reader;
	struct replayer *replayer;
	struct summary summary;
};

static int add_details(const struct pass *pass, const struct launch_result *result, size_t cells,
		       struct error *err)
{
	SCOPED_ARENA(arena);
	struct gallery gallery = gallery_for(&result->command, &result->judgement, cells, &arena);
	struct judge judge = pass->request->judge;
	struct judgement again;

	judge.witness = &gallery.witness;
	if (result->outputs && result->judgement.count &&
	    judge_launch(&judge, replayer_types(pass->replayer), &result->command, result->outputs,
			 &again, &arena, err) < 0)
		return -1;

	json_t *details = details_json(result, &gallery);
	if (pass->request->chain)
		details_tell(details, "Inputs",
			     result->has_drift ? "the replay's own earlier results, which differ"
					       : "as recorded");
	if (result->lost)
		details_tell(details, "Not regenerated", result->lost);
	choice_seat(&pass->dossier->choice, details);
	return 0;
}

static int add_launches(struct pass *pass, struct error *err)
{
	uint64_t count = replayer_launch_count(pass->replayer);

	dossier_begin_launches(pass->dossier, count);
	for (;;) {
		SCOPED_ARENA(arena);
		struct launch_result result;

		progress_show("Replaying", pass->summary.counts.launches, count);

		int more = replayer_next(pass->replayer, &result, &arena, err);
		if (more <= 0)
			return more;

		size_t cells = dossier_add_launch(pass->dossier, &result);
		if (cells && add_details(pass, &result, cells, err) < 0)
			return -1;
		summary_add(&pass->summary, &result, &arena);
	}
}

static void add_program(const struct pass *pass, const struct recipe *recipe)
{
	SCOPED_ARENA(arena);
	const struct outcome *outcome = builder_outcome(replayer_builder(pass->replayer), recipe);
	struct text_diff edit = {0};

	if (!outcome)
		return;
	if (recipe->form == FORM_SOURCE && recipe->used->form == FORM_SOURCE)
		edit = text_diff(build_source(recipe->used), recipe->code, &arena);
	dossier_add(pass->dossier, PART_PROGRAMS,
		    json_pack("{so ss ss so so so}", "program",
			      json_unsigned(recipe->recorded->program), "step",
			      build_step_names[recipe->step], "form",
			      build_form_names[recipe->form], "recorded",
			      json_text(recipe->recorded_options), "replayed",
			      json_text(recipe->options), "edit",
			      json_text_sized(edit.first_line ? edit.hunks.data : NULL,
					      edit.hunks.size)));
	add_log(pass->dossier, names[1], recipe->recorded->program, recipe->step,
		outcome->reason != NULL, outcome->log);
}

static void add_setting(const struct pass *pass)
{
	SCOPED_ARENA(arena);
	const struct summary *summary = &pass->summary;
	const struct route *route = summary->routes;

	add_side(pass->dossier, names[0], pass->reader, route->recorded);
	add_side(pass->dossier, names[1], NULL, &route->target->device);
	while (++route < summary->routes + summary->route_count)
		dossier_say(pass->dossier, PART_NOTES, "launches of %s were replayed on %s",
			    device_text(route->recorded, &arena),
			    device_text(&route->target->device, &arena));
	if (summary->lost.count)
		dossier_say(
			pass->dossier, PART_GAPS,
			"the data of %s of the light capture's launches could not be regenerated",
			number_grouped(summary->lost.count).text);
	add_notes(pass->dossier, replayer_notes(pass->replayer));
	for (const struct recipe *at = replayer_recipes(pass->replayer); at; at = at->hh.next)
		add_program(pass, at);
}

static int replay_on(struct pass *pass, const struct catalog *catalog, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct report_request *request = pass->request;
	struct replay_settings settings = {catalog, &request->side, &request->selection,
					   &request->judge, .chain = request->chain};
	struct catalog installed;

	/* A light capture's results are regenerated on its own device, which --icd may hide. */
	if (request->side.icd && reader_run(pass->reader)->mode == MODE_LIGHT &&
	    catalog_load(&installed, NULL, &arena, err) == 0)
		settings.installed = &installed;

	bool done = (pass->replayer = replayer_open(pass->reader, &settings, err)) &&
		    add_background(pass->dossier, &pass->reader, names, 1, err) == 0 &&
		    add_launches(pass, err) == 0;
	if (done) {
		summary_sort(&pass->summary);
		add_setting(pass);
		done = dossier_end_launches(pass->dossier, &pass->summary,
					    replayer_types(pass->replayer), err) == 0;
	}
	summary_free(&pass->summary);
	replayer_close(pass->replayer);
	return done ? 0 : -1;
}

static int settle_side(const struct pass *pass, struct catalog *catalog, struct error *err)
{
	struct report_request *request = pass->request;
	struct survey survey;
	int status = survey_take(&survey, pass->reader, &request->selection, err);

	if (status == 0 && side_undo_injection(&request->side, pass->reader, &survey, catalog)) {
		dossier_say(pass->dossier, PART_NOTES, INJECTION_UNDONE);
		/* The processes that listed the devices still have the variables. */
		catalog_dismiss(catalog);
		side_trim_variables(&request->side);
	}
	survey_free(&survey);
	return status;
}

int gather_replay(struct dossier *dossier, struct report_request *request, struct error *err)
{
	SCOPED_ARENA(arena);
	struct pass pass = {dossier, request, .reader = reader_open(request->files[0], err)};
	struct catalog catalog = {0};

	side_trim_variables(&request->side);

	bool done = pass.reader &&
		    catalog_load_keeping(&catalog, request->side.icd, worker_await_target, &arena,
					 err) == 0 &&
		    settle_side(&pass, &catalog, err) == 0 && replay_on(&pass, &catalog, err) == 0;
	catalog_dismiss(&catalog);
	if (done) {
		json_set(dossier->root, "mode", json_string(request->chain ? "chain" : "replay"));
		if (request->budget_ns)
			gather_findings(dossier, request, pass.reader);
		dossier_finish(dossier,
			       counts_conclusion(&dossier->counts,
						 run_incompleteness(reader_run(pass.reader))));
	}
	reader_close(pass.reader);
	return done ? 0 : -1;
}
