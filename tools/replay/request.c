#include "tools/replay/request.h"

#include "base/number.h"
#include "tools/replay/side_options.h"
#include "tools/subcommand.h"
#include "tools/view/options.h"

#define MOST_REPEATS 100000

const char replay_help[] =
	"Usage: cldiverge replay FILE... [OPTION...]\n\n"
	"Runs each recorded launch again from its recorded inputs, and compares the results with\n"
	"the recorded ones. This runs code from the capture.\n\n"
	"What to change:\n" SIDE_HELP "\nWhat to replay:\n" SELECT_HELP "\nGrowth and noise:\n"
	"  --chain                 give launches the replay's own earlier results, and show how\n"
	"                          the error grows\n"
	"  --repeat N              run each launch N times, and show how much it varies\n"
	"\nHow to compare (by default bit for bit):\n" JUDGE_HELP "\nOutput:\n"
	"  -o, --output FILE       also write the replay as a capture\n"
	"  --force                 replace that file if it exists\n"
	"  -v, --verbose           show every launch that is not identical\n"
	"  --json                  print one JSON object\n\n"
	"The exit status is 1 if a launch diverged; else 2 if one failed or was skipped, or the\n"
	"capture is incomplete; else 0.\n";

static const struct option options[] = {
	SIDE_OPTIONS,
	SELECT_OPTIONS,
	JUDGE_OPTIONS,
	{"chain", no_argument, NULL, 'c'},
	{"repeat", required_argument, NULL, 'r'},
	{"output", required_argument, NULL, 'o'},
	{"force", no_argument, NULL, 'f'},
	{"verbose", no_argument, NULL, 'v'},
	{"json", no_argument, NULL, 'j'},
	{0},
};

static void add_word(struct request *request, const char *word, struct arena *arena)
{
	request->words = must(
		arena_grow(arena, request->words, request->word_count, sizeof *request->words));
	request->words[request->word_count++] = must(word);
}

static void remember(struct request *request, int option, struct arena *arena)
{
	const struct option *entry = options;

	while (entry->val != option)
		entry++;
	add_word(request, arena_printf(arena, "--%s", entry->name), arena);
	if (entry->has_arg)
		add_word(request, optarg, arena);
}

static int set_repeat(struct request *request, const char *text, struct error *err)
{
	if (!number_parse(text, &request->repeat) || !request->repeat ||
	    request->repeat > MOST_REPEATS)
		return fail(err, "--repeat takes a number of runs from 1 to %d, not '%s'",
			    MOST_REPEATS, text);
	return 0;
}

static int take_shared(struct request *request, int option, struct arena *arena, struct error *err)
{
	int taken = take_select_option(&request->selection, option, optarg, arena, err);

	if (taken) {
		const char **list = option == OPTION_LAUNCHES ? &request->output.launches
							      : &request->output.kernels;

		*list = *list ? must(arena_printf(arena, "%s,%s", *list, optarg)) : optarg;
		return taken;
	}
	remember(request, option, arena);
	if (option == 'r')
		return set_repeat(request, optarg, err);
	taken = take_side_option(&request->side, option, optarg, arena, err);
	return taken ? taken : take_judge_option(&request->judge, option, optarg, arena, err);
}

int request_parse(struct request *request, int argc, char **argv, struct arena *arena,
		  struct error *err)
{
	*request = (struct request){0};
	for (int option;
	     (option = next_option(&replay_subcommand, argc, argv, "o:v", options)) != -1;) {
		if (option == 'o')
			request->output.path = optarg;
		else if (option == 'f')
			request->output.force = true;
		else if (option == 'c')
			request->chain = true;
		else if (option == 'v')
			request->verbose = true;
		else if (option == 'j')
			request->as_json = true;
		else if (take_shared(request, option, arena, err) < 0)
			return -1;
	}
	request->files = argv + optind;
	request->file_count = (size_t)(argc - optind);
	if (!request->file_count)
		return fail(err, "replay: no capture given; see 'cldiverge replay --help'");
	if (request->output.path && !*request->output.path)
		return fail(err, "replay: -o needs a file name");
	if (request->output.path && request->file_count > 1)
		return fail(err, "replay: -o takes the replay of one capture, not of %zu",
			    request->file_count);
	return 0;
}
