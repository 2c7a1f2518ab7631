/* The command line of `show`. */
#include "tools/show/show.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "replay/runner/kernel_probe.h"
#include "tools/json.h"
#include "tools/options/options.h"
#include "tools/processes/report.h"
#include "tools/subcommand.h"
#include "tools/view/field.h"

#define DEFAULT_COUNT 4
#define MAX_COUNT 1000000
#define COMMAND_WIDTH 50

/* clang-format off */
static const char help[] =
	"Usage: cldiverge show FILE [LAUNCH] [OPTION...]\n\n"
	"Describes a capture, finds unordered accesses and the first NaN or infinity in it, and\n"
	"lists its launches; or shows one launch with its arguments, values, flags and source. Runs\n"
	"no code from the capture. The status is 1 if an unordered access is certain, and 2 if that\n"
	"search ran out of room.\n\n"
	"For the whole capture:\n"
	"  --all                   list every build, unordered access, kernel and launch, and\n"
	"                          scan all of a large capture for NaNs\n"
	SELECT_HELP
	"\nFor one launch:\n"
	"  --source                print the whole source and build log, not just the kernel\n"
	"  --first INDEX           list values from this element on (default: the first changed)\n"
	"  --count N               list this many elements of each argument (default: 4)\n"
	TYPE_HELP
	"\n  --json                  print one JSON object\n\n"
	"Examples:\n"
	"  cldiverge show run.db\n"
	"  cldiverge show run.db 12 --first 1000 --count 8\n";
/* clang-format on */

struct show_request {
	char *path;
	struct selection selection;
	struct view_options view;
	bool has_launch, all, whole_source, as_json;
	/* Whether another process of the recording has launches. */
	bool has_other_launches;
	uint64_t launch;
};

static int parse_option(struct show_request *request, int option, struct arena *arena,
			struct error *err)
{
	struct view_options *view = &request->view;

	request->all |= option == 'a';
	request->whole_source |= option == 's';
	request->as_json |= option == 'j';
	view->has_first |= option == 'f';
	if (option == 'f' && !number_parse(optarg, &view->first))
		return fail(err, "--first takes an element's index, not '%s'", optarg);
	if (option == 'c' && (!number_parse(optarg, &view->count) || view->count > MAX_COUNT))
		return fail(err, "--count takes a number up to %d, not '%s'", MAX_COUNT, optarg);
	if (parse_select_option(&request->selection, option, optarg, arena, err) < 0)
		return -1;
	return parse_compare_option(&view->compare_options, option, optarg, arena, err);
}

static int parse_request(struct show_request *request, int argc, char **argv, struct arena *arena,
			 struct error *err)
{
	static const struct option options[] = {
		{"all", no_argument, NULL, 'a'},
		{"source", no_argument, NULL, 's'},
		{"first", required_argument, NULL, 'f'},
		{"count", required_argument, NULL, 'c'},
		{"json", no_argument, NULL, 'j'},
		SELECT_OPTIONS,
		TYPE_OPTION,
		{0},
	};
	bool needs_launch = false;

	for (int option; (option = next_option(&show_subcommand, argc, argv, "", options)) != -1;) {
		if (parse_option(request, option, arena, err) < 0)
			return -1;
		needs_launch |=
			option == 's' || option == 'f' || option == 'c' || option == OPTION_TYPE;
	}
	if (optind == argc)
		return fail(err, "show: no capture given; see 'cldiverge show --help'");
	if (argc - optind > 2)
		return fail(err, "show: '%s' is one operand too many", argv[optind + 2]);
	request->path = argv[optind];
	request->has_launch = argc - optind == 2;
	if (request->has_launch && !number_parse(argv[optind + 1], &request->launch))
		return fail(err, "show: '%s' is not a launch number", argv[optind + 1]);
	if (request->has_launch && !selection_is_everything(&request->selection))
		return fail(err, "show: give a launch number or a selection, not both");
	if (needs_launch && !request->has_launch)
		return fail(err,
			    "show: --source, --first, --count and --type need a launch number");
	return 0;
}

static void put_completeness(struct launch_counts *counts)
{
	const char *reason = launch_counts_incomplete_reason(counts);

	json_member("file", json_text(reader_path(counts->reader)));
	json_member("complete", json_boolean(!reason));
	json_member("incomplete", json_text(reason));
}

static int fail_for_missing_launch(const struct reader *reader, uint64_t launch, struct error *err)
{
	const struct run *run = reader_run(reader);
	bool partial = run->launch_count < run->launches_made;

	return fail(err, "%s has no launch %" PRIu64 "; it holds %s%s%s, numbered from 0",
		    reader_path(reader), launch, number_grouped(run->launch_count).text,
		    partial ? " of the application's " : "",
		    partial ? number_grouped(run->launches_made).text : "");
}

static int show_launch(const struct show_request *request, struct launch_counts *counts,
		       const struct order_report *order, struct types *types, struct error *err)
{
	SCOPED_ARENA(arena);
	struct launch_view view = {0};
	int found = reader_next_launch(counts->reader, request->launch, &view.command, &arena, err);

	if (found < 0)
		return -1;
	if (!found || (uint64_t)view.command.launch.number != request->launch)
		return fail_for_missing_launch(counts->reader, request->launch, err);
	if (launch_view_fill(&view, types, &request->view, &arena, err) < 0 ||
	    compare_options_check_used(&request->view.compare_options, err) < 0)
		return -1;
	if (!request->as_json) {
		print_launch(&view, request->whole_source);
		if (order->count) {
			putchar('\n');
			print_order("Order", order, request->all);
		}
		return 0;
	}
	put_completeness(counts);
	json_member("order", order_json(order));
	put_launch_json(&view);
	json_end();
	return 0;
}

static int order_status(const struct order_report *order)
{
	if (order->certain)
		return EXIT_DIFFERENT;
	return order->is_cut_short ? EXIT_TROUBLE : EXIT_SAME;
}

/* Checks the order of one process of a recording, and returns its line of text. */
static void *check_process(void *context, struct process *process, struct error *err)
{
	CLEANUP(order_free) struct order_report order = {0};
	struct reader *reader = reader_open(process->paths[0], err);
	char *line = NULL;
	SCOPED_ARENA(arena);

	(void)context;
	if (reader && order_check(reader, ORDER_EVERYTHING, &order, err) == 0) {
		const struct run *run = reader_run(reader);

		must_succeed(asprintf(&line, "%s%s: %s",
				      counted(run->launch_count, "launch", "launches", &arena),
				      order.certain ? ", with unordered access" : "",
				      abridged(run->command_line ? run->command_line : "",
					       COMMAND_WIDTH, &arena)) >= 0);
		process->text = line;
		process->status = order_status(&order);
	}
	reader_close(reader);
	return line;
}

static int show_run(const struct show_request *request, struct launch_counts *counts,
		    const struct order_report *order, const struct process_loop *processes,
		    struct types *types, struct error *err)
{
	SCOPED_ARENA(arena);
	struct non_finite_scan values;

	if (scan_values(&values, types, request->all, &arena, err) < 0)
		return -1;
	if (request->as_json) {
		put_processes_json(processes);
		put_completeness(counts);
		json_member("order", order_json(order));
		put_values_json(&values);
		if (put_run_json(counts, err) < 0)
			return -1;
		json_end();
	} else {
		print_processes(processes, request->all, false);
		if (print_run(counts, order, &values, request->all, err) < 0)
			return -1;
	}
	if (order->certain || processes->status == EXIT_DIFFERENT)
		return 0;
	if (!reader_run(counts->reader)->launch_count)
		return request->has_other_launches
			       ? 0
			       : fail(err, "%s holds no launches", request->path);
	return counts->selected ? 0
				: fail(err, "the selection matches no launch of %s", request->path);
}

static int run_show(int argc, char **argv)
{
	SCOPED_ARENA(arena);
	struct show_request request = {.view.count = DEFAULT_COUNT};
	CLEANUP(order_free) struct order_report order = {0};
	struct launch_counts counts;
	struct error err;

	if (parse_request(&request, argc, argv, &arena, &err) < 0)
		return trouble("%s", err.text);

	struct recording recording = recording_named(request.path, &arena);
	struct selection launch = {.ranges = &(struct launch_range){request.launch, request.launch},
				   .range_count = 1};
	struct reader *reader =
		reader_open(request.has_launch ? recording_capture_with(&recording, &launch)
					       : recording.paths[0],
			    &err);
	if (!reader)
		return trouble("%s", err.text);

	CLEANUP(process_loop_free)
	struct process_loop processes = {check_process, free, NULL, NEEDS_COMMANDS,
					 .selection = &request.selection};
	request.has_other_launches = recording.launchers > 0;
	/* An error can be ignored: it is shown in the line of its process, or recurs below. */
	if (!request.has_launch && recording.count + recording.missing > 1)
		process_loop_run(&processes, &request.path, 1, &err);

	struct types *types = types_open(reader, probe_list_kernels);
	int status = launch_counts_read(&counts, reader, &request.selection, &err);
	if (status == 0)
		status = order_check(reader,
				     request.has_launch ? (int64_t)MIN(request.launch, INT64_MAX)
							: ORDER_EVERYTHING,
				     &order, &err);
	if (status == 0)
		status = request.has_launch
				 ? show_launch(&request, &counts, &order, types, &err)
				 : show_run(&request, &counts, &order, &processes, types, &err);
	launch_counts_free(&counts);
	types_close(types);
	reader_close(reader);
	if (status < 0)
		return trouble("%s", err.text);
	if (processes.status == EXIT_DIFFERENT || order_status(&order) == EXIT_SAME)
		return processes.status;
	return order_status(&order);
}

const struct subcommand show_subcommand = {
	.name = "show",
	.summary = "describe a capture, or one launch of it",
	.help = help,
	.run = run_show,
};
