/* The command line of `report`, and what it prints beside the page. */
#include "tools/report/report.h"

#include "lib/base/clock.h"
#include "lib/base/number.h"
#include "tools/explain/budget.h"
#include "tools/options/options.h"
#include "tools/options/side_options.h"
#include "tools/processes/report.h"
#include "tools/report/page.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/field.h"
#include "tools/view/verdicts.h"

#define DEFAULT_BUDGET_S 60

struct report_session {
	struct report_request request;
	const char *command;
	/* What is left of the budget, which the processes of a recording share. */
	uint64_t budget_ns;
	bool has_compared;
};

struct process_report {
	/* A copy of the session's request that names the captures of this process. */
	struct report_request request;
	struct page_data *page_data;
};

static const char help[] =
	"Usage: cldiverge report FILE [FILE] -o PAGE.html [OPTION...]\n\n"
	"Writes one web page that needs nothing else, to read or to attach to a bug report. One\n"
	"capture is replayed, and two are compared. The causes are then looked for, which runs\n"
	"code from the captures. The page holds kernel source and some of the data.\n\n"
	"With one capture, what to change (by default only what was injected is "
	"undone):\n" SIDE_HELP
	"  --chain                 give launches the replay's own earlier results\n"
	"\nCauses:\n"
	"  --budget SECONDS        stop looking for causes after this time; by default 60\n"
	"  --no-explain            do not look for causes\n"
	"\nWhat to compare:\n" SELECT_HELP
	"\nHow to compare (by default bit for bit):\n" COMPARE_HELP "\nOutput:\n"
	"  -o, --output PAGE.html  the page to write\n"
	"  --force                 replace that file if it exists\n"
	"  --json                  print one JSON object\n\n"
	"The exit status is 1 if results differ or a fault was found; else 2 if something could\n"
	"not be compared; else 0.\n\n"
	"Examples:\n"
	"  cldiverge report run.db --add-flags -cl-fast-relaxed-math -o fast.html\n"
	"  cldiverge report old.db new.db -o upgrade.html\n";

static const struct option options[] = {
	SIDE_OPTIONS,
	SELECT_OPTIONS,
	COMPARE_OPTIONS,
	{"chain", no_argument, NULL, 'c'},
	{"budget", required_argument, NULL, 'b'},
	{"no-explain", no_argument, NULL, 'n'},
	{"output", required_argument, NULL, 'o'},
	{"force", no_argument, NULL, 'f'},
	{"json", no_argument, NULL, 'j'},
	{0},
};

/* Returns 1 for an option that only a replay has, 0 for any other option, or -1. */
static int parse_replay_option(struct report_request *request, int option, struct arena *arena,
			       struct error *err)
{
	if (option == 'b')
		return budget_parse(optarg, &request->budget_ns, err);
	if (option == 'c') {
		request->chain = true;
		return 1;
	}

	int taken = parse_side_option(&request->side, option, optarg, arena, err);
	bool is_for_experiments =
		option == OPTION_DEVICE || option == OPTION_ICD || option == OPTION_TIMEOUT;
	return taken > 0 && is_for_experiments ? 0 : taken;
}

static int check_request(const struct report_request *request, int replay_option, struct error *err)
{
	const struct option *entry = options;

	if (request->file_count < 1 || request->file_count > 2)
		return fail(err, "report: %s; see 'cldiverge report --help'",
			    request->file_count ? "it takes one capture or two"
						: "no capture given");
	if (!request->output || !*request->output)
		return fail(err, "report: name the page with -o PAGE.html");
	if (request->file_count == 1 || !replay_option)
		return page_check_path(request->output, request->force, err);
	while (entry->val != replay_option)
		entry++;
	return fail(err, "report: --%s is for a replay, but two captures are taken as recorded",
		    entry->name);
}

static int parse_request(struct report_request *request, int argc, char **argv, struct arena *arena,
			 struct error *err)
{
	bool explains = true;
	int replay_option = 0;

	*request = (struct report_request){.budget_ns = DEFAULT_BUDGET_S * NS_PER_S};
	for (int option;
	     (option = next_option(&report_subcommand, argc, argv, "o:", options)) != -1;) {
		int taken = parse_replay_option(request, option, arena, err);

		if (taken < 0 ||
		    parse_select_option(&request->selection, option, optarg, arena, err) < 0 ||
		    parse_compare_option(&request->compare_options, option, optarg, arena, err) < 0)
			return -1;
		if (taken)
			replay_option = option;
		if (option == 'o')
			request->output = optarg;
		explains &= option != 'n';
		request->force |= option == 'f';
		request->as_json |= option == 'j';
	}
	if (!explains)
		request->budget_ns = 0;
	request->files = argv + optind;
	request->file_count = (size_t)(argc - optind);
	return check_request(request, replay_option, err);
}

/* The command as it was typed. Call this before getopt reorders the arguments. */
static const char *command_text(int argc, char **argv, struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	fputs("cldiverge", out);
	for (int i = 0; i < argc; i++) {
		fputc(' ', out);
		print_shell_word(out, argv[i]);
	}
	return text_buffer_close(&buffer, arena).data;
}

static void print_json(const struct page_data *page_data, const char *path, size_t size)
{
	static const char *const keys[] = {"verdict", "summary", "first_divergence", "findings"};

	json_member("page", json_text(path));
	json_member("bytes", json_unsigned(size));
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		json_member(keys[i], json_incref(json_object_get(page_data->root, keys[i])));
	json_end();
}

static void print_text(const struct page_data *page_data, const struct report_request *request,
		       size_t size)
{
	SCOPED_ARENA(arena);
	size_t findings = json_array_size(page_data_part(page_data, PART_FINDINGS));

	printf("%s: ", page_data_headline(page_data));
	print_verdict_counts(stdout, &page_data->counts);
	printf(" of %s", counted(page_data->counts.launches, "launch", "launches", &arena));
	if (page_data->reads.launches) {
		fputs("; ", stdout);
		print_verdict_counts(stdout, &page_data->reads);
		printf(" of %s", counted(page_data->reads.launches, "read", "reads", &arena));
	}
	if (findings)
		printf("; %s", counted(findings, "finding", "findings", &arena));
	if (request->side.without_injected)
		fputs("\nThe recording was compared with a replay without what was injected",
		      stdout);
	fputs("\nWrote ", stdout);
	print_line(stdout, request->output);
	printf(" (%s)\n", number_size(size).text);
}

static void free_process_report(void *result)
{
	struct process_report *report = result;

	page_data_close(report->page_data);
	free(report);
}

static void *gather_process(void *context, struct process *process, struct error *err)
{
	struct report_session *session = context;
	struct process_report *report = must(calloc(1, sizeof *report));
	struct report_request *request = &report->request;
	struct page_data *page_data = report->page_data = page_data_open();
	const struct verdict_counts *counts = &page_data->counts;
	uint64_t began = clock_ns();

	*request = session->request;
	request->files = process->paths;
	request->has_several_processes = process->has_siblings;
	request->has_other_tasks = process->has_other_tasks;
	request->unshared_tasks = process->unshared_tasks;
	if (request->budget_ns)
		request->budget_ns = session->budget_ns / process->remaining + 1;
	page_data->selection = &request->selection;
	page_data_add(page_data, PART_COMMAND, json_text(session->command));
	if (!selection_is_everything(&request->selection))
		page_data_printf(page_data, PART_GAPS,
				 "the launches that --launches or --kernel left out");

	int status = process->count == 1 ? gather_replay(page_data, request, err)
					 : gather_diff(page_data, request, err);
	progress_clear();
	session->budget_ns -= MIN(MIN(clock_ns() - began, request->budget_ns), session->budget_ns);
	if (status < 0) {
		free_process_report(report);
		return NULL;
	}
	session->has_compared |=
		counts->of[VERDICT_FAILED] + counts->of[VERDICT_SKIPPED] < counts->launches;
	process->status =
		page_data->has_fault ? EXIT_DIFFERENT : conclusion_status(page_data->conclusion);
	process->text = page_data_headline(page_data);
	/* Of two processes with the same verdict, the page shows one that has launches. */
	process->priority = 2 * verdict_rank(page_data->conclusion) + (counts->launches > 0);
	return report;
}

static int write_report(struct report_session *session, struct error *err)
{
	const struct report_request *request = &session->request;
	CLEANUP(process_loop_free)
	struct process_loop loop = {gather_process, free_process_report, session,
				    request->file_count == 1 ? NEEDS_LAUNCHES : NEEDS_COMMANDS,
				    .selection = &request->selection};
	size_t size;

	session->budget_ns = request->budget_ns;
	if (recordings_refuse_unmatched(request->files, request->file_count, &request->selection,
					&request->side, err) < 0 ||
	    process_loop_run(&loop, request->files, request->file_count, err) < 0 ||
	    (session->has_compared &&
	     compare_options_check_used(&request->compare_options, err) < 0))
		return -1;

	const struct process_report *worst = loop.worst;
	if (!worst->page_data->counts.launches && loop.status == EXIT_SAME)
		return fail(err, "%s has no launch to compare", request->files[0]);
	page_data_add_processes(worst->page_data, &loop);
	if (page_write(request->output, request->force, worst->page_data, &size, err) < 0)
		return -1;
	if (request->as_json) {
		put_processes_json(&loop);
		print_json(worst->page_data, request->output, size);
	} else {
		print_processes(&loop, false, true);
		print_text(worst->page_data, &worst->request, size);
	}
	return loop.status;
}

static int run_report(int argc, char **argv)
{
	SCOPED_ARENA(arena);
	struct report_session session = {.command = command_text(argc, argv, &arena)};
	struct error err;

	if (parse_request(&session.request, argc, argv, &arena, &err) < 0)
		return trouble("%s", err.text);

	int status = write_report(&session, &err);
	return status < 0 ? trouble("%s", err.text) : status;
}

const struct subcommand report_subcommand = {
	.name = "report",
	.summary = "write a replay or a diff as a web page, with its causes",
	.help = help,
	.run = run_report,
};
