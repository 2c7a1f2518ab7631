/*
 * tracer CAPTURE [SIDE] [SELECT] [JUDGE] [--alone] VERB...
 *
 * Uses the parts of replay/explain/trace/ one by one, without the experiments of `explain` round
 * them, on the first selected launch of each kernel. Prints a JSON object for each, with a member
 * for each verb. With --alone the recording device counts as absent.
 */
#include <string.h>

#include "analysis/instrument/follow/watch.h"
#include "analysis/instrument/rounding.h"
#include "analysis/instrument/shake.h"
#include "analysis/instrument/trace.h"
#include "analysis/instrument/wide/widen.h"
#include "tools/explain/operation.h"
#include "tools/explain/precision.h"
#include "tools/json.h"
#include "tools/options/options.h"
#include "tools/options/side_options.h"

struct session {
	struct side recorded, other;
	struct selection selection;
	struct judge judge;
	bool is_alone;
	struct catalog own, offered, all;
	struct lab *lab;
	struct specimen specimen;
	struct setup setups[2];
	struct dispute dispute;
	struct error err;
	struct arena arena;
};

static struct session session;

static void check(bool is_well)
{
	if (!is_well) {
		fprintf(stderr, "tracer: %s\n", session.err.text);
		exit(2);
	}
}

static json_t *list_sites(int unused)
{
	size_t count;
	const struct site *sites = code_sites(session.dispute.codes[1], &count);
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(list, json_pack("{ss ss so}", "name", sites[i].name, "type",
						      sites[i].type, "place",
						      place_json(&sites[i].place)));
	return list;
}

/* "same" or "different" from a side's outputs, or else what went wrong. */
static json_t *outcome(const struct lab_result *result, size_t side)
{
	if (result->failure)
		return json_sprintf("%s\n%s", result->failure, result->log ? result->log : "");
	return json_string(lab_same(session.lab, &session.specimen, session.dispute.outputs[side],
				    result->outputs)
				   ? "same"
				   : "different");
}

static json_t *treat_all(int treatment)
{
	size_t count, chosen = 0;
	const struct site *sites = code_sites(session.dispute.codes[1], &count);
	struct site_edit *edits = arena_alloc(&session.arena, count, sizeof *edits);
	json_t *texts = json_array();

	for (size_t i = 0; i < count; i++)
		if (treatment_applies(&sites[i], treatment))
			edits[chosen++] = (struct site_edit){&sites[i], treatment};

	struct variation variation = {
		.texts = code_rewrite(session.dispute.codes[1], edits, chosen, &session.arena)};
	struct lab_result result = lab_run(session.lab, &session.specimen, &session.setups[1],
					   &variation, &session.arena);
	for (size_t i = 0; i < variation.texts.count; i++)
		json_array_append_new(texts, json_text(variation.texts.items[i].bytes.data));
	return json_pack("{so so}", "texts", texts, "outcome", outcome(&result, 0));
}

static json_t *run_changed(struct bytes text, size_t buffer_size)
{
	struct lab_result result = code_run(
		session.dispute.codes[1],
		&(struct code_trial){.text = text, .buffer.size = buffer_size}, &session.arena);

	return json_pack("{so so}", "outcome", outcome(&result, 1), "text", json_text(text.data));
}

static json_t *run_watched(int detail)
{
	return run_changed(watch_text(session.dispute.codes[1],
				      &(struct watch_plan){detail, SIZE_MAX, NULL}, &session.arena),
			   sizeof(struct watch_buffer));
}

static json_t *run_unshaken(int unused)
{
	const struct code *code = session.dispute.codes[1];

	return run_changed(
		shake_text(code, (struct rules[]){code->rules, code->rules}, &session.arena).text,
		sizeof(struct shake_control));
}

static json_t *operation_or_null(const struct operation *operation)
{
	return operation ? operation_json(operation) : json_null();
}

static json_t *trace(int unused)
{
	if (!session.dispute.difference)
		return json_null();

	struct trace trace = trace_difference(&session.dispute, &session.arena);
	json_t *origins = json_array();
	for (size_t i = 0; i < trace.origin_count; i++)
		json_array_append_new(origins, operation_json(trace.origins[i]));
	return json_pack("{so so so sb so so so so}", "obstacle", json_text(trace.obstacle),
			 "first", operation_or_null(trace.first), "origins", origins, "presumed",
			 trace.is_presumed, "violation", operation_or_null(trace.violation),
			 "undefined", operation_or_null(trace.undefined), "amplifier",
			 operation_or_null(trace.amplifier), "sensitive",
			 place_json(trace.sensitive));
}

static json_t *weigh_rounding(int unused)
{
	static const char *const verdicts[] = {"unknown", "can", "cannot", "none"};

	if (!session.dispute.difference)
		return json_null();

	struct rounding rounding = rounding_explains(&session.dispute, &session.arena);
	return json_pack("{ss ss}", "verdict", verdicts[rounding.verdict], "text", rounding.text);
}

static json_t *run_widened(int width)
{
	const struct code *code = session.dispute.codes[1];
	const char *hazard = widen_applies(code) ? widen_hazard(code, &session.arena) : "no floats";

	if (hazard)
		return json_pack("{so}", "hazard", json_text(hazard));

	struct code_trial trial = widen(code, width, &session.arena);
	struct lab_result result = code_run(code, &trial, &session.arena);
	return json_pack("{sn so so}", "hazard", "outcome", outcome(&result, 1), "text",
			 json_text(trial.text.data));
}

static json_t *measure_precision(int unused)
{
	const struct dispute *dispute = &session.dispute;
	struct finding finding = {.difference = dispute->difference,
				  .sides = {"recorded", "other"}};

	if (dispute->difference)
		finding.precision = precision_measure(dispute, NULL, &session.arena);
	return finding.precision ? precision_json(&finding) : json_null();
}

static const struct {
	const char *name;
	json_t *(*run)(int variant);
	int variant;
} verbs[] = {
	{"sites", list_sites},
	{"split", treat_all, TREAT_SPLIT},
	{"fuse", treat_all, TREAT_FUSE},
	{"precise", treat_all, TREAT_PRECISE},
	{"widen", treat_all, TREAT_WIDEN},
	{"statements", run_watched, DETAIL_STATEMENTS},
	{"operations", run_watched, DETAIL_OPERATIONS},
	{"unshaken", run_unshaken},
	{"trace", trace},
	{"rounding", weigh_rounding},
	{"control", run_widened, WIDTH_FLOAT},
	{"widened", run_widened, WIDTH_DOUBLE},
	{"precision", measure_precision},
};

static const char *open_sides(void)
{
	struct dispute *dispute = &session.dispute;
	const struct device *recorded = session.specimen.recorded;
	const struct target *other = catalog_default(&session.offered, recorded, &session.err);
	const char *obstacle = NULL;

	session.setups[0] = (struct setup){catalog_default(&session.own, recorded, &session.err),
					   &session.recorded};
	session.setups[1] = (struct setup){other, &session.other};
	check(other && session.setups[0].target);

	struct lab_result result =
		lab_run(session.lab, &session.specimen, &session.setups[1], NULL, &session.arena);
	if (result.failure)
		return result.failure;

	struct judgement judgement =
		lab_judge(session.lab, &session.specimen, session.specimen.outputs, result.outputs,
			  &session.arena);
	if (session.judge.rules)
		check(judge_launch(&session.judge, lab_types(session.lab),
				   &session.specimen.command, result.outputs, &judgement,
				   &session.arena, &session.err) == 0);
	*dispute = (struct dispute){.outputs = {session.specimen.outputs, result.outputs},
				    .difference = judgement.verdict ? judgement.differences : NULL};
	for (size_t side = session.is_alone || !dispute->difference; side < 2 && !obstacle; side++)
		dispute->codes[side] =
			code_open(session.lab, &session.specimen, &session.setups[side], false,
				  &obstacle, &session.arena);
	return obstacle;
}

static void examine(char **words)
{
	const char *obstacle = open_sides();
	json_t *answer = json_pack("{ss so}", "kernel", session.specimen.kernel->name, "obstacle",
				   json_text(obstacle));

	for (; *words && !obstacle; words++)
		for (size_t i = 0; i < COUNT_OF(verbs); i++)
			if (strcmp(*words, verbs[i].name) == 0)
				json_object_set_new(answer, *words, verbs[i].run(verbs[i].variant));
	json_dumpf(answer, stdout, 0);
	putchar('\n');
	fflush(stdout);
	json_decref(answer);
}

static void take_options(int argc, char **argv)
{
	static const struct option options[] = {SIDE_OPTIONS,
						SELECT_OPTIONS,
						JUDGE_OPTIONS,
						{"alone", no_argument, NULL, 'a'},
						{0}};
	struct arena *arena = &session.arena;
	struct error *err = &session.err;

	for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
		session.is_alone |= option == 'a';
		check(option != '?' &&
		      take_side_option(&session.other, option, optarg, arena, err) >= 0 &&
		      take_select_option(&session.selection, option, optarg, arena, err) >= 0 &&
		      take_judge_option(&session.judge, option, optarg, arena, err) >= 0);
	}
	session.recorded.prefers_source = session.other.prefers_source = true;
}

/* The devices that are registered, and then those of --icd. */
static void load_catalogs(void)
{
	struct catalog *own = &session.own, *offered = &session.offered, *all = &session.all;

	check(catalog_load(own, NULL, &session.arena, &session.err) == 0 &&
	      catalog_load(offered, session.other.icd, &session.arena, &session.err) == 0);
	all->targets =
		arena_alloc(&session.arena, own->count + offered->count, sizeof *all->targets);
	for (; all->count < own->count + offered->count; all->count++) {
		size_t i = all->count;

		all->targets[i] =
			i < own->count ? own->targets[i] : offered->targets[i - own->count];
		all->targets[i].index = i;
	}
	own->targets = all->targets;
	offered->targets = all->targets + own->count;
}

int main(int argc, char **argv)
{
	struct survey survey = {0};
	struct command command = {.launch.number = -1};
	json_t *seen = json_object();

	take_options(argc, argv);
	load_catalogs();

	struct reader *reader = reader_open(argv[optind], &session.err);
	check(reader && survey_take(&survey, reader, &session.selection, &session.err) == 0);
	session.lab = lab_open(reader, &session.all, &session.judge);
	check(lab_add_side(session.lab, &session.other, &survey, &session.err) == 0);
	while (reader_next_launch(
		       reader, selection_next_launch(&session.selection, command.launch.number + 1),
		       &command, &session.arena, &session.err) > 0) {
		const struct kernel *kernel =
			reader_kernel(reader, command.launch.kernel, &session.err);

		if (!selection_has_kernel(&session.selection, kernel->name) ||
		    json_object_get(seen, kernel->name))
			continue;
		json_object_set_new(seen, kernel->name, json_true());
		check(specimen_load(&session.specimen, reader, &command, &session.err) == 0);
		examine(argv + optind + 1);
		specimen_free(&session.specimen);
	}
	json_decref(seen);
	lab_close(session.lab);
	survey_free(&survey);
	reader_close(reader);
	arena_free(&session.arena);
	return 0;
}
