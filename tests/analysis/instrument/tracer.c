/*
 * tracer CAPTURE [SIDE] [SELECT] [JUDGE] [--alone] VERB...
 *
 * Calls the parts of analysis/instrument directly, without the experiments of `explain`, on the
 * first selected launch of each kernel. Prints a JSON object for each launch, with a member for
 * each verb. With --alone, the recording device counts as absent.
 */
#include <string.h>

#include "analysis/instrument/checked/checked.h"
#include "analysis/instrument/perturb.h"
#include "analysis/instrument/rounding.h"
#include "analysis/instrument/trace/trace.h"
#include "analysis/instrument/trace/value_log.h"
#include "analysis/instrument/wide/widen.h"
#include "tools/explain/operation_view.h"
#include "tools/explain/precision_view.h"
#include "tools/json.h"
#include "tools/options/options.h"
#include "tools/options/side_options.h"

struct session {
	struct side recorded, other;
	struct selection selection;
	struct compare_options compare_options;
	bool is_alone;
	struct catalog own, offered, all;
	struct runner *runner;
	struct prepared_launch launch;
	struct setup setups[2];
	struct result_pair pair;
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
	const struct site *sites = code_sites(session.pair.codes[1], &count);
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(list, json_pack("{ss ss so}", "name", sites[i].name, "type",
						      sites[i].type, "place",
						      location_json(&sites[i].location)));
	return list;
}

/* "same" or "different" from a side's outputs, or else what went wrong. */
static json_t *outcome(const struct execution *result, size_t side)
{
	if (result->reason)
		return json_sprintf("%s\n%s", result->reason, result->log ? result->log : "");
	return json_string(runner_same_outputs(session.runner, &session.launch,
					       session.pair.outputs[side], result->outputs)
				   ? "same"
				   : "different");
}

static json_t *treat_all(int edit_kind)
{
	size_t count, chosen = 0;
	const struct site *sites = code_sites(session.pair.codes[1], &count);
	struct site_edit *edits = arena_alloc(&session.arena, count, sizeof *edits);
	json_t *texts = json_array();

	for (size_t i = 0; i < count; i++)
		if (site_edit_applies(&sites[i], edit_kind))
			edits[chosen++] = (struct site_edit){&sites[i], edit_kind};

	struct variation variation = {
		.texts = code_edit_sites(session.pair.codes[1], edits, chosen, &session.arena)};
	struct execution result = runner_execute(session.runner, &session.launch,
						 &session.setups[1], &variation, &session.arena);
	for (size_t i = 0; i < variation.texts.count; i++)
		json_array_append_new(texts, json_text(variation.texts.items[i].bytes.data));
	return json_pack("{so so}", "texts", texts, "outcome", outcome(&result, 0));
}

static json_t *run_changed(struct bytes text, size_t buffer_size)
{
	struct execution result = code_execute(
		session.pair.codes[1],
		&(struct instrumented_kernel){.text = text, .buffer.size = buffer_size},
		&session.arena);

	return json_pack("{so so}", "outcome", outcome(&result, 1), "text", json_text(text.data));
}

static json_t *run_logged(int detail)
{
	return run_changed(value_log_source(session.pair.codes[1],
					    &(struct value_log_plan){detail, SIZE_MAX, NULL},
					    &session.arena),
			   sizeof(struct value_log_buffer));
}

static json_t *run_unperturbed(int unused)
{
	const struct code *code = session.pair.codes[1];

	return run_changed(
		perturb_source(code, (struct fp_rules[]){code->rules, code->rules}, &session.arena)
			.text,
		sizeof(struct perturb_control));
}

static json_t *violation_json(const struct violation *violation)
{
	static const char *const kinds[] = {"bounds",
					    "index",
					    "coordinates",
					    "alignment",
					    "read-only",
					    "write-only",
					    "sampler-coordinates",
					    "sampler-repeat",
					    "sampler-filter",
					    "image-format",
					    "conversion",
					    "narrowing",
					    "overflow",
					    "wrap",
					    "division",
					    "shift",
					    "mul24",
					    "limits"};

	return json_pack("{ss sI sI sI so sI sI sb sb}", "kind", kinds[violation->check->kind],
			 "line", violation->location.line, "count", violation->count, "item",
			 violation->work_item[0], "object", json_text(violation->object.name),
			 "offset", violation->offset, "size", violation->object.size, "writes",
			 violation->check->writes, "bits", violation->check->uses & USE_BITS);
}

static json_t *run_checked(int mode)
{
	const char *reason;
	const struct checked_build *build =
		checked_build_make(session.pair.codes[1], &reason, &session.arena);

	if (!build)
		return json_pack("{ss}", "outcome", reason);

	enum check_mode *modes = arena_alloc(&session.arena, build->check_count, sizeof *modes);
	for (size_t i = 0; i < build->check_count; i++)
		modes[i] = mode;

	struct checked_run run =
		checked_build_run(build, &(struct checked_settings){modes}, &session.arena);
	json_t *violations = json_array();
	for (size_t i = 0; i < run.violation_count; i++)
		json_array_append_new(violations, violation_json(&run.violations[i]));
	return json_pack("{so so so sI}", "outcome", outcome(&run.execution, 1), "violations",
			 violations, "text", json_text(build->text.data), "unchecked",
			 build->unchecked_accesses);
}

static json_t *operation_or_null(const struct traced_operation *operation)
{
	return operation ? operation_json(operation) : json_null();
}

static json_t *trace(int unused)
{
	if (!session.pair.difference)
		return json_null();

	struct trace trace = trace_difference(&session.pair, &session.arena);
	json_t *origins = json_array();
	for (size_t i = 0; i < trace.origin_count; i++)
		json_array_append_new(origins, operation_json(trace.origins[i]));
	return json_pack("{so so so sb so so so so}", "reason", json_text(trace.reason), "first",
			 operation_or_null(trace.first), "origins", origins, "presumed",
			 trace.is_uncertain, "violation", operation_or_null(trace.violation),
			 "undefined", operation_or_null(trace.undefined), "amplifier",
			 operation_or_null(trace.amplifier), "sensitive",
			 location_json(trace.log_sensitive));
}

static json_t *weigh_rounding(int unused)
{
	static const char *const answers[] = {"unknown", "can", "cannot", "none"};

	if (!session.pair.difference)
		return json_null();

	struct rounding rounding = rounding_explains(&session.pair, NULL, &session.arena);
	return json_pack("{ss so}", "answer", answers[rounding.answer], "reason",
			 json_text(rounding.reason));
}

static json_t *run_widened(int width)
{
	const struct code *code = session.pair.codes[1];
	const char *hazard = widen_applies(code) ? widen_hazard(code, &session.arena) : "no floats";

	if (hazard)
		return json_pack("{so}", "hazard", json_text(hazard));

	struct instrumented_kernel instrumented = widen(code, width, &session.arena);
	struct execution result = code_execute(code, &instrumented, &session.arena);
	return json_pack("{sn so so}", "hazard", "outcome", outcome(&result, 1), "text",
			 json_text(instrumented.text.data));
}

static json_t *measure_precision(int unused)
{
	const struct result_pair *pair = &session.pair;
	struct finding finding = {.difference = pair->difference, .sides = {"recorded", "other"}};

	if (pair->difference)
		finding.precision = precision_measure(pair, NULL, &session.arena);
	return finding.precision ? precision_json(&finding) : json_null();
}

static const struct {
	const char *name;
	json_t *(*run)(int variant);
	int variant;
} verbs[] = {
	{"sites", list_sites},
	{"split", treat_all, EDIT_SPLIT},
	{"fuse", treat_all, EDIT_FUSE},
	{"precise", treat_all, EDIT_PRECISE},
	{"widen", treat_all, EDIT_WIDEN},
	{"statements", run_logged, LOG_STATEMENTS},
	{"operations", run_logged, LOG_OPERATIONS},
	{"unperturbed", run_unperturbed},
	{"checked", run_checked, MODE_OBSERVE},
	{"mended", run_checked, MODE_MEND},
	{"poisoned", run_checked, MODE_POISON},
	{"trace", trace},
	{"rounding", weigh_rounding},
	{"control", run_widened, WIDTH_FLOAT},
	{"widened", run_widened, WIDTH_DOUBLE},
	{"precision", measure_precision},
};

static const char *open_sides(void)
{
	struct result_pair *pair = &session.pair;
	const struct device *recorded = session.launch.recorded;
	const struct target *other = catalog_default(&session.offered, recorded, &session.err);
	const char *reason = NULL;

	session.setups[0] = (struct setup){catalog_default(&session.own, recorded, &session.err),
					   &session.recorded};
	session.setups[1] = (struct setup){other, &session.other};
	check(other && session.setups[0].target);

	struct execution result = runner_execute(session.runner, &session.launch,
						 &session.setups[1], NULL, &session.arena);
	if (result.reason)
		return result.reason;

	struct judgement judgement =
		runner_compare(session.runner, &session.launch, session.launch.outputs,
			       result.outputs, &session.arena);
	if (session.compare_options.rules)
		check(launch_compare(&session.compare_options, runner_types(session.runner),
				     &session.launch.command, result.outputs, &judgement,
				     &session.arena, &session.err) == 0);
	*pair = (struct result_pair){.outputs = {session.launch.outputs, result.outputs},
				     .difference =
					     judgement.verdict ? judgement.differences : NULL};
	for (size_t side = session.is_alone || !pair->difference; side < 2 && !reason; side++)
		pair->codes[side] =
			code_open(session.runner, &session.launch, &session.setups[side], false,
				  &reason, &session.arena);
	return reason;
}

static void examine(char **words)
{
	const char *reason = open_sides();
	json_t *answer = json_pack("{ss so}", "kernel", session.launch.kernel->name, "reason",
				   json_text(reason));

	for (; *words && !reason; words++)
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
						COMPARE_OPTIONS,
						{"alone", no_argument, NULL, 'a'},
						{0}};
	struct arena *arena = &session.arena;
	struct error *err = &session.err;

	for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
		session.is_alone |= option == 'a';
		check(option != '?' &&
		      parse_side_option(&session.other, option, optarg, arena, err) >= 0 &&
		      parse_select_option(&session.selection, option, optarg, arena, err) >= 0 &&
		      parse_compare_option(&session.compare_options, option, optarg, arena, err) >=
			      0);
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
	check(reader && survey_launches(&survey, reader, &session.selection, &session.err) == 0);
	session.runner = runner_open(reader, &session.all, &session.compare_options);
	check(runner_add_side(session.runner, &session.other, &survey, &session.err) == 0);
	while (reader_next_launch(
		       reader, selection_next_launch(&session.selection, command.launch.number + 1),
		       &command, &session.arena, &session.err) > 0) {
		const struct kernel *kernel =
			reader_kernel(reader, command.launch.kernel, &session.err);

		if (!selection_has_kernel(&session.selection, kernel->name) ||
		    json_object_get(seen, kernel->name))
			continue;
		json_object_set_new(seen, kernel->name, json_true());
		check(prepared_launch_load(&session.launch, reader, &command, &session.err) == 0);
		examine(argv + optind + 1);
		prepared_launch_free(&session.launch);
	}
	json_decref(seen);
	runner_close(session.runner);
	survey_free(&survey);
	reader_close(reader);
	arena_free(&session.arena);
	return 0;
}
