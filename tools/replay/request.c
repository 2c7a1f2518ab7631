#include "tools/replay/request.h"

#include <assert.h>
#include <inttypes.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/store/destination.h"
#include "tools/options/options.h"
#include "tools/options/side_options.h"
#include "tools/processes/recording_names.h"
#include "tools/subcommand.h"

#define MAX_REPEATS 100000

const char replay_help[] =
	"Usage: cldiverge replay FILE... [OPTION...]\n\n"
	"Runs each recorded launch again from its recorded inputs, and compares the results with\n"
	"the recorded ones. This runs code from the capture.\n\n"
	"What to change:\n" SIDE_HELP "\nWhat to replay:\n" SELECT_HELP "\nGrowth and noise:\n"
	"  --chain                 give launches the replay's own earlier results, and show how\n"
	"                          the error grows\n"
	"  --repeat N              run each launch N times, and show how much it varies\n"
	"\nHow to compare (by default bit for bit):\n" COMPARE_HELP "\nSpreading the work:\n"
	"  --shard K/N             replay only part K of N, counted from 0; with --results,\n"
	"                          by default as mpirun or srun says\n"
	"  --results FILE          save the results for 'cldiverge combine' and exit with 0; in\n"
	"                          the name of any file to write, %r becomes K\n"
	"\nOutput:\n"
	"  -o, --output FILE       also write the replay as a capture\n"
	"  --force                 replace that file if it exists\n" REPORT_HELP "\n"
	"The exit status is 1 if a launch diverged; else 2 if one failed or was skipped, or the\n"
	"capture is incomplete; else 0.\n\n"
	"Examples:\n"
	"  cldiverge replay run.db --device nvidia --ulp 4\n"
	"  cldiverge replay run.db --add-flags -cl-fast-relaxed-math --chain\n"
	"  cldiverge replay run.*.db --junit replay.xml\n";

static const struct option options[] = {
	SIDE_OPTIONS,
	SELECT_OPTIONS,
	COMPARE_OPTIONS,
	{"chain", no_argument, NULL, 'c'},
	{"repeat", required_argument, NULL, 'r'},
	{"output", required_argument, NULL, 'o'},
	{"force", no_argument, NULL, 'f'},
	{"shard", required_argument, NULL, 's'},
	{"results", required_argument, NULL, 'R'},
	REPORT_OPTIONS,
	{0},
};

static void add_word(struct replay_request *request, const char *word, struct arena *arena)
{
	*APPEND(arena, request->options.words, request->options.word_count) = must(word);
}

/* Keeps the option and its value as words for a suggested command. */
static void remember_option(struct replay_request *request, int option, struct arena *arena)
{
	const struct option *entry = options;

	while (entry->val != option)
		entry++;
	add_word(request, arena_printf(arena, "--%s", entry->name), arena);
	if (entry->has_arg)
		add_word(request, optarg, arena);
}

static int set_repeat(struct replay_request *request, const char *text, struct error *err)
{
	if (!number_parse(text, &request->options.repeat) || !request->options.repeat ||
	    request->options.repeat > MAX_REPEATS)
		return fail(err, "--repeat takes a number of runs from 1 to %d, not '%s'",
			    MAX_REPEATS, text);
	return 0;
}

static void append_to_list(const char **list, const char *item, struct arena *arena)
{
	*list = *list ? must(arena_printf(arena, "%s,%s", *list, item)) : item;
}

/* Parses --repeat, or one of the options that other subcommands have too. Negative on failure. */
static int parse_shared_option(struct replay_request *request, int option, struct arena *arena,
			       struct error *err)
{
	if (option == 'r')
		return set_repeat(request, optarg, err);
	if (option == OPTION_LAUNCHES)
		append_to_list(&request->options.launches, optarg, arena);
	else if (option == OPTION_KERNEL)
		append_to_list(&request->options.kernels, optarg, arena);
	else
		remember_option(request, option, arena);

	int parsed = parse_select_option(&request->selection, option, optarg, arena, err);
	if (!parsed)
		parsed = parse_side_option(&request->options.side, option, optarg, arena, err);
	if (!parsed)
		parsed =
			parse_compare_option(&request->options.compare, option, optarg, arena, err);
	assert(parsed);
	return parsed;
}

bool parse_report_option(struct replay_request *request, int option, const char *value)
{
	if (option == 'v')
		request->verbose = true;
	else if (option == 'j')
		request->as_json = true;
	else if (option == 'u')
		request->junit = value;
	else
		return false;
	return true;
}

/* Under a launcher, all ranks would write to the same file unless its name has %r. */
static int check_shared_name(const struct sharding *sharding, const char *option, const char *path,
			     struct error *err)
{
	if (!path || !sharding->launcher || strstr(path, "%r"))
		return 0;
	return fail(err, "replay: %s needs %%r in its name, since %s runs %" PRIu64 " shards",
		    option, sharding->launcher, sharding->shard.count);
}

/*
 * Any process that a rank starts inherits the launcher's variables, so they do not prove that other
 * ranks replay the rest. They count only with --results, because `combine` then checks that.
 */
static int choose_shard(struct replay_request *request, struct arena *arena, struct error *err)
{
	struct sharding *sharding = &request->options.sharding;

	if (!request->shard)
		*sharding = sharding_detect();
	else if (sharding_parse(sharding, request->shard, err) < 0)
		return -1;
	if (request->results &&
	    (check_shared_name(sharding, "--results", request->results, err) < 0 ||
	     check_shared_name(sharding, "-o", request->output.path, err) < 0))
		return -1;
	if (sharding_name_file(sharding, "--results", &request->results, arena, err) < 0 ||
	    sharding_name_file(sharding, "--junit", &request->junit, arena, err) < 0 ||
	    sharding_name_file(sharding, "-o", &request->output.path, arena, err) < 0)
		return -1;
	if (!request->results)
		sharding_ignore_launcher(sharding);
	return 0;
}

/* Goes on after a bad option or value, to learn which files must not keep an earlier result. */
static int parse_options(struct replay_request *request, int argc, char **argv, struct arena *arena,
			 struct error *err)
{
	struct error bad_value;

	*err = (struct error){""};
	for (int option; (option = next_good_option(&replay_subcommand, argc, argv, "o:v", options,
						    err)) != -1;) {
		if (option == 'o')
			request->output.path = optarg;
		else if (option == 'f')
			request->output.force = true;
		else if (option == 'c')
			request->options.chain = true;
		else if (option == 's')
			request->shard = optarg;
		else if (option == 'R')
			request->results = optarg;
		else if (!parse_report_option(request, option, optarg) && !*err->text &&
			 parse_shared_option(request, option, arena, &bad_value) < 0)
			*err = bad_value;
	}
	return *err->text ? -1 : 0;
}

static int check_files(const struct replay_request *request, struct error *err)
{
	if (!request->file_count)
		return fail(err, "replay: no capture given; see 'cldiverge replay --help'");
	if (request->output.path && request->file_count > 1)
		return fail(err, "replay: -o takes the replay of one capture, not of %zu",
			    request->file_count);
	if (request->results && (request->as_json || request->junit || request->verbose))
		return fail(err, "replay: with --results, give --json, --junit and --verbose to "
				 "'cldiverge combine'");
	return 0;
}

/* Adds the captures of the other processes of each recording, and checks -o against them. */
static int add_processes(struct replay_request *request, struct arena *arena, struct error *err)
{
	struct recording all = recordings_joined(request->files, request->file_count, arena);

	request->files = all.paths;
	request->file_count = all.count;
	if (!request->output.path)
		return 0;
	for (size_t i = 0; i < all.count; i++)
		if (file_is_same(request->output.path, all.paths[i]))
			return fail(err, "%s is the capture being read", request->output.path);
	return destination_check(request->output.path, &capture_kind, request->output.force, err);
}

/* A path that still has %r is unknown, because the shard's number could not be found. */
static const char *path_if_known(const char *path)
{
	return path && !strstr(path, "%r") ? path : NULL;
}

int replay_request_parse(struct replay_request *request, int argc, char **argv, struct arena *arena,
			 struct error *err)
{
	struct error ignored;

	*request = (struct replay_request){0};

	bool is_good = parse_options(request, argc, argv, arena, err) == 0;
	request->files = argv + optind;
	request->file_count = (size_t)(argc - optind);
	is_good = is_good && check_files(request, err) == 0;
	/* The shard is chosen even after an error, because the names of files depend on it. */
	if (choose_shard(request, arena, is_good ? err : &ignored) == 0 && is_good &&
	    add_processes(request, arena, err) == 0)
		return 0;
	request->junit = path_if_known(request->junit);
	request->results = path_if_known(request->results);
	return -1;
}
