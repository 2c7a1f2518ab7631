#include <signal.h>

#include "base/clock.h"
#include "replay/setting/unmatched.h"
#include "tools/explain/budget.h"
#include "tools/explain/report.h"
#include "tools/options/options.h"
#include "tools/options/side_options.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"

#define DEFAULT_BUDGET_S 120

static const char help[] =
	"Usage: cldiverge explain FILE [OPTION...]\n\n"
	"Finds out by experiment why launches give other results on the other side, and looks for\n"
	"races, stray accesses and uninitialised memory whether or not they do. This runs code "
	"from\n"
	"the capture.\n\n"
	"The other side (by default the recording, less what was injected):\n" SIDE_HELP
	"\nWhat to explain:\n" SELECT_HELP
	"\nWhat counts as a difference (by default any bit):\n" JUDGE_HELP "\nEffort and output:\n"
	"  --budget SECONDS        stop making experiments after this time; by default 120\n"
	"  -v, --verbose           show every finding, and all its evidence\n"
	"  --json                  print one JSON object\n\n"
	"The exit status is 1 if there is a finding; else 2 if a launch could not be compared, "
	"the\n"
	"time ran out or the capture is incomplete; else 0.\n\n"
	"Examples:\n"
	"  cldiverge explain run.db --device nvidia\n"
	"  cldiverge explain run.db --as debugger --launches 12\n";

static const struct option options[] = {
	SIDE_OPTIONS,
	SELECT_OPTIONS,
	JUDGE_OPTIONS,
	{"budget", required_argument, NULL, 'b'},
	{"verbose", no_argument, NULL, 'v'},
	{"json", no_argument, NULL, 'j'},
	{0},
};

struct wishes {
	char *path;
	struct side side;
	struct selection selection;
	struct judge judge;
	uint64_t budget_ns;
	bool as_json, verbose;
};

static int take_option(struct wishes *wishes, int option, struct arena *arena, struct error *err)
{
	int taken;

	wishes->verbose |= option == 'v';
	wishes->as_json |= option == 'j';
	if (option == 'b')
		return budget_parse(optarg, &wishes->budget_ns, err);
	if ((taken = take_select_option(&wishes->selection, option, optarg, arena, err)) ||
	    (taken = take_side_option(&wishes->side, option, optarg, arena, err)))
		return taken;
	return take_judge_option(&wishes->judge, option, optarg, arena, err);
}

static int parse(struct wishes *wishes, int argc, char **argv, struct arena *arena,
		 struct error *err)
{
	*wishes = (struct wishes){.budget_ns = DEFAULT_BUDGET_S * NS_PER_S};
	for (int option;
	     (option = next_option(&explain_subcommand, argc, argv, "v", options)) != -1;)
		if (take_option(wishes, option, arena, err) < 0)
			return -1;
	if (argc - optind != 1)
		return fail(err, "explain: %s; see 'cldiverge explain --help'",
			    argc == optind ? "no capture given"
					   : "it takes one capture, whereas 'diff' compares two");
	wishes->path = argv[optind];
	return 0;
}

static int explain_capture(const struct wishes *wishes, struct reader *reader)
{
	struct explain_settings settings = {&wishes->side, &wishes->selection, &wishes->judge,
					    wishes->budget_ns, progress_show};
	struct explanation explanation;
	struct error err;
	int status = EXIT_TROUBLE;
	bool done = explain(reader, &settings, &explanation, &err) == 0 &&
		    (!explanation.total.compared || explanation.is_out_of_time ||
		     judge_check_used(&wishes->judge, &err) == 0);

	progress_clear();
	if (!done)
		remark("%s", err.text);
	else if (wishes->as_json)
		print_explanation_json(&explanation, reader);
	else
		print_explanation(&explanation, reader, wishes->verbose);
	if (done && explanation.findings.count)
		status = EXIT_DIFFERENT;
	else if (done && explanation_is_complete(&explanation))
		status = EXIT_SAME;
	explanation_free(&explanation);
	return status;
}

static int run_explain(int argc, char **argv)
{
	SCOPED_ARENA(arena);
	struct wishes wishes;
	struct reader *reader;
	struct error err;

	if (parse(&wishes, argc, argv, &arena, &err) < 0 ||
	    refuse_unmatched(&wishes.path, 1, &wishes.selection, &wishes.side, &err) < 0 ||
	    !(reader = reader_open(wishes.path, &err)))
		return trouble("%s", err.text);
	/* So that a limit on file sizes gives an error that can be reported. */
	signal(SIGXFSZ, SIG_IGN);

	int status = explain_capture(&wishes, reader);
	reader_close(reader);
	return status;
}

const struct subcommand explain_subcommand = {
	.name = "explain",
	.summary = "find the cause of a difference or a fault, its line and a remedy",
	.help = help,
	.run = run_explain,
};
