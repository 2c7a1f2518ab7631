/* `cldiverge combine`: shows the merged events of a replay's shards as `replay` would. */
#include "replay/sequence/shard/shard_merger.h"
#include "tools/replay/presenter.h"
#include "tools/subcommand.h"

static const char help[] =
	"Usage: cldiverge combine RESULTS... [OPTION...]\n\n"
	"Combines what the shards of a replay saved with --results into the report of one whole\n"
	"replay. It needs neither the captures nor a device.\n\n" REPORT_HELP "\n"
	"The exit status is that of the whole replay, or 2 if a shard is missing, is given twice,\n"
	"or is from other captures, other options or another kind of device.\n\n"
	"Examples:\n"
	"  mpirun -n 8 cldiverge replay run.db --device nvidia --results part.%r\n"
	"  cldiverge combine part.* --junit replay.xml\n";

static const struct option options[] = {REPORT_OPTIONS, {0}};

static int present_events(struct shard_merger *merger, struct replay_request *request)
{
	struct presenter presenter = {request, .split = &merger->split};
	struct replay_event event;
	struct error err;

	request->options = merger->options;
	request->file_count = merger->split.count;
	if (presenter_open(&presenter, &err) < 0)
		return trouble("%s", err.text);
	while (shard_merger_next(merger, &event)) {
		presenter_add_event(&presenter, &event);
		arena_free(&event.arena);
	}
	return presenter_close(&presenter);
}

static int run_combine(int argc, char **argv)
{
	struct replay_request request = {0};
	struct shard_merger merger;
	struct error err = {""};
	int option, status;

	while ((option = next_good_option(&combine_subcommand, argc, argv, "v", options, &err)) !=
	       -1)
		parse_report_option(&request, option, optarg);
	if (!*err.text && optind == argc)
		error_set(&err, "combine: no results given; see 'cldiverge combine --help'");
	if (*err.text)
		return junit_refuse(request.junit, "replay", err.text);

	if (shard_merger_open(&merger, argv + optind, (size_t)(argc - optind), &err) < 0)
		status = junit_refuse(request.junit, "replay", err.text);
	else
		status = present_events(&merger, &request);
	shard_merger_close(&merger);
	return status;
}

const struct subcommand combine_subcommand = {
	.name = "combine",
	.summary = "make one report of the shards of a replay",
	.help = help,
	.run = run_combine,
};
