/*
 * The `explain` subcommand: parses the options, runs analysis/explain on each process of a
 * recording, and prints the most important result. explanation_view.h lists the folder's other
 * files.
 */
#include "lib/base/clock.h"
#include "lib/store/destination.h"
#include "lib/util/util.h"
#include "replay/runner/kernel_probe.h"
#include "tools/explain/budget.h"
#include "tools/explain/explanation_view.h"
#include "tools/explain/facts_json.h"
#include "tools/json.h"
#include "tools/options/options.h"
#include "tools/options/side_options.h"
#include "tools/processes/report.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"

#define DEFAULT_BUDGET_S 120

static const char help[] =
	"Usage: cldiverge explain FILE [FILE] [OPTION...]\n\n"
	"Finds out by experiment why launches give other results on the other side, and looks for\n"
	"races, stray accesses and uninitialised memory whether or not they do. This runs code "
	"from\n"
	"the capture. Given the captures of two runs, it finds out why those differ; --device\n"
	"then only stands in for a recorded device that is absent.\n\n"
	"With one capture, the other side (by default the recording, less what was "
	"injected):\n" SIDE_HELP "\nWhat to explain:\n" SELECT_HELP
	"\nWhat counts as a difference (by default any bit):\n" COMPARE_HELP
	"\nEffort and output:\n"
	"  --budget SECONDS        stop making experiments after this time; by default 120\n"
	"  -v, --verbose           show every finding, and all its evidence\n"
	"  --json                  print one JSON object\n"
	"  --write-facts FILE      also save what each experiment measured, as JSON\n\n"
	"The exit status is 1 if there is a finding; else 2 if a launch could not be compared, "
	"the\n"
	"time ran out or the capture is incomplete; else 0.\n\n"
	"Examples:\n"
	"  cldiverge explain run.db --device nvidia\n"
	"  cldiverge explain run.db --as debugger --launches 12\n"
	"  cldiverge explain good.db bad.db\n";

static const struct option options[] = {
	SIDE_OPTIONS,
	SELECT_OPTIONS,
	COMPARE_OPTIONS,
	{"budget", required_argument, NULL, 'b'},
	{"verbose", no_argument, NULL, 'v'},
	{"json", no_argument, NULL, 'j'},
	{"write-facts", required_argument, NULL, 'w'},
	{0},
};

struct explain_options {
	char **paths;
	size_t path_count;
	const char *facts_path;
	struct side side;
	struct selection selection;
	struct compare_options compare_options;
	uint64_t budget_ns;
	bool as_json, verbose;
};

struct session {
	struct explain_options given;
	/* The processes of a recording share the budget. */
	uint64_t deadline_ns;
	bool has_compared, is_out_of_time;
};

struct process_explanation {
	struct reader *reader;
	/* A copy, since the injected flags that are undone by default depend on the process. */
	struct side side;
	struct explain_settings settings;
	struct explanation explanation;
};

static int parse_option(struct explain_options *given, int option, struct arena *arena,
			struct error *err)
{
	if (option == 'v')
		given->verbose = true;
	if (option == 'j')
		given->as_json = true;
	if (option == 'w')
		given->facts_path = optarg;
	if (option == 'b')
		return budget_parse(optarg, &given->budget_ns, err);

	int taken = parse_select_option(&given->selection, option, optarg, arena, err);
	if (!taken)
		taken = parse_side_option(&given->side, option, optarg, arena, err);
	if (taken)
		return taken;
	return parse_compare_option(&given->compare_options, option, optarg, arena, err);
}

static int parse_options(struct explain_options *given, int argc, char **argv, struct arena *arena,
			 struct error *err)
{
	*given = (struct explain_options){.budget_ns = DEFAULT_BUDGET_S * NS_PER_S};
	for (int option;
	     (option = next_option(&explain_subcommand, argc, argv, "v", options)) != -1;)
		if (parse_option(given, option, arena, err) < 0)
			return -1;
	given->paths = argv + optind;
	given->path_count = (size_t)(argc - optind);
	if (!given->path_count || given->path_count > RUNS)
		return fail(err, "explain: %s; see 'cldiverge explain --help'",
			    given->path_count ? "it takes one capture or two" : "no capture given");
	if (given->path_count == RUNS &&
	    (side_changes_launches(&given->side) || given->side.keeps_injected))
		return fail(err, "explain: flags, source and sizes can be changed for one capture, "
				 "but two are explained as they were recorded");
	if (given->facts_path && file_holds_other_data(given->facts_path, "\"facts\": ["))
		return fail(err, "--write-facts: %s exists, and is not a file of facts",
			    given->facts_path);
	return 0;
}

static void free_process_explanation(void *result)
{
	struct process_explanation *own = result;

	explanation_free(&own->explanation);
	reader_close(own->reader);
	free(own);
}

static int explain_captures(struct process_explanation *own, const struct process *process,
			    struct error *err)
{
	struct diff_settings diff_settings = {own->settings.selection,
					      own->settings.compare_options, probe_list_kernels,
					      .has_other_tasks = process->has_other_tasks,
					      .unshared_tasks = process->unshared_tasks};

	if (process->count == RUNS)
		return explain_two_runs(process->paths, &own->settings, diff_settings,
					&own->explanation, err);
	own->reader = reader_open(process->paths[0], err);
	return own->reader ? explain(own->reader, &own->settings, &own->explanation, err) : -1;
}

static void *explain_process(void *context, struct process *process, struct error *err)
{
	static const char *const texts[] = {[EXIT_SAME] = "nothing found",
					    [EXIT_DIFFERENT] = "has findings",
					    [EXIT_TROUBLE] =
						    "nothing found, but not all was examined"};
	struct session *session = context;
	struct process_explanation *own = must(calloc(1, sizeof *own));
	const struct explanation *explanation = &own->explanation;

	own->side = session->given.side;
	own->settings = (struct explain_settings){
		&own->side, &session->given.selection, &session->given.compare_options,
		budget_share(session->deadline_ns, process->remaining), .progress = progress_show};

	bool done = explain_captures(own, process, err) == 0;
	progress_clear();
	if (!done) {
		free_process_explanation(own);
		return NULL;
	}
	session->has_compared |= explanation->total.compared > 0;
	session->is_out_of_time |= explanation->is_out_of_time;
	if (explanation->findings.count)
		process->status = EXIT_DIFFERENT;
	else if (!explanation_is_complete(explanation))
		process->status = EXIT_TROUBLE;
	process->text = texts[process->status];
	process->priority = explanation->total.differing > 0;
	return own;
}

static void print_result(const struct explain_options *given, const struct process_loop *loop)
{
	const struct process_explanation *worst = loop->worst;

	if (given->as_json) {
		put_processes_json(loop);
		print_explanation_json(&worst->explanation, worst->reader);
	} else {
		print_processes(loop, given->verbose, true);
		print_explanation(&worst->explanation, worst->reader, given->verbose);
	}
}

static int write_facts(const char *path, const struct process_explanation *worst, struct error *err)
{
	const struct explanation *explanation = &worst->explanation;
	json_t *sets = must(json_array());

	for (size_t i = 0; i < explanation->fact_set_count; i++)
		json_append(sets, facts_to_json(explanation->fact_sets[i]));

	int status = json_dump_file(sets, path, JSON_INDENT(1));
	json_decref(sets);
	return status < 0 ? fail(err, "cannot write %s", path) : 0;
}

static int run_explain(int argc, char **argv)
{
	SCOPED_ARENA(arena);
	struct session session = {0};
	struct explain_options *given = &session.given;
	CLEANUP(process_loop_free)
	struct process_loop loop = {explain_process, free_process_explanation, &session,
				    NEEDS_LAUNCHES_OR_FAILURES, .selection = &given->selection};
	struct error err;

	if (parse_options(given, argc, argv, &arena, &err) < 0 ||
	    recordings_refuse_unmatched(given->paths, given->path_count, &given->selection,
					&given->side, &err) < 0)
		return trouble("%s", err.text);
	session.deadline_ns = clock_ns() + given->budget_ns;
	if (process_loop_run(&loop, given->paths, given->path_count, &err) < 0 ||
	    (session.has_compared && !session.is_out_of_time &&
	     compare_options_check_used(&given->compare_options, &err) < 0))
		return trouble("%s", err.text);
	print_result(given, &loop);
	if (given->facts_path && write_facts(given->facts_path, loop.worst, &err) < 0)
		return trouble("%s", err.text);
	return loop.status;
}

const struct subcommand explain_subcommand = {
	.name = "explain",
	.summary = "find the cause of a difference or a fault, its line and a remedy",
	.help = help,
	.run = run_explain,
};
