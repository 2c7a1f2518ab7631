/*
 * cldiverge record: runs the user's command with the shim preloaded.
 *
 * The shim does the recording, in each process that uses OpenCL. The options reach it as
 * environment variables. Each process adds its capture's path to a list in a scratch folder, or
 * reports on a socket that it could not write one. When the command has ended, `record` completes
 * the captures (analysis/audit/recording_probe.h, lib/program/binary_origins.h and host_place.h,
 * lib/store/amend.h) and says what was recorded.
 *
 *   preload        the environment that loads the shim
 *   application    starts the command and waits for it
 *   signal_relay   passes signals on to the command
 *   background     notices processes that outlive the command
 *   capture_files  checks the output's name, and finds the captures that were written
 *   report         the closing message
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/audit/recording_probe.h"
#include "lib/base/file.h"
#include "lib/base/lost_capture.h"
#include "lib/program/binary_origins.h"
#include "lib/store/amend.h"
#include "lib/util/scratch.h"
#include "lib/util/util.h"
#include "tools/record/background.h"
#include "tools/record/preload.h"
#include "tools/record/report.h"
#include "tools/subcommand.h"

static const char help[] =
	"Usage: cldiverge record [OPTION...] [--] COMMAND [ARG...]\n"
	"\n"
	"Runs COMMAND and records what it does with OpenCL. The first process to use OpenCL "
	"writes\n"
	"run.db, later ones run.2.db and so on. To the other commands, run.db stands for them "
	"all.\n"
	"The exit status is COMMAND's.\n"
	"\n"
	"  -o, --output FILE     instead of run.db; %p, %h and %r become the process id, the host\n"
	"                        and the MPI rank\n"
	"      --force           replace the captures of an earlier recording\n"
	"      --light           keep only digests of what kernels write; replay makes the rest\n"
	"      --sync            commit each launch's inputs before it starts, so that a launch "
	"that\n"
	"                        kills the application can be replayed\n"
	"      --max-size N      stop recording at this size, such as 500M or 2G\n"
	"      --launches LIST   record only these launches, such as 3,10-20\n"
	"      --kernel GLOB     record only launches of these kernels\n"
	"      --keep-caches     leave PyOpenCL's and OpenCV's caches of binaries on\n"
	"      --no-probe        do not test the driver for unreported flags afterwards\n"
	"      --no-stacks       do not record where in the application each call is made\n"
	"      --break-at N      stop for a debugger at command N, as findings name it; or at\n"
	"                        launch:N or error:N\n"
	"\n"
	"Each option has a variable, such as CLDIVERGE_MAX_SIZE, for use with a plain\n"
	"LD_PRELOAD=libcldiverge.so.\n"
	"\n"
	"Examples:\n"
	"  cldiverge record -- ./simulate --steps 100\n"
	"  cldiverge record -o fft.db --kernel 'fft_*' -- python3 filter.py\n";

/* Each option only sets its variable. An option's code is its index here, except for -o. */
static const struct {
	struct option option;
	const char *variable;
	bool is_list;
} option_variables[] = {
	{{"output", required_argument, NULL, 'o'}, SETTING_OUTPUT, false},
	{{"force", no_argument, NULL, 1}, SETTING_FORCE, false},
	{{"sync", no_argument, NULL, 2}, SETTING_SYNC, false},
	{{"max-size", required_argument, NULL, 3}, SETTING_MAX_SIZE, false},
	{{"launches", required_argument, NULL, 4}, SETTING_LAUNCHES, true},
	{{"kernel", required_argument, NULL, 5}, SETTING_KERNEL, true},
	{{"keep-caches", no_argument, NULL, 6}, SETTING_KEEP_CACHES, false},
	{{"light", no_argument, NULL, 7}, SETTING_LIGHT, false},
	{{"no-probe", no_argument, NULL, 8}, SETTING_NO_PROBE, false},
	{{"no-stacks", no_argument, NULL, 9}, SETTING_NO_STACKS, false},
	{{"break-at", required_argument, NULL, 10}, SETTING_BREAK_AT, false},
};

static int export_options(int argc, char **argv, struct arena *arena, struct error *err)
{
	struct option options[COUNT_OF(option_variables) + 1] = {0};
	const char *given[COUNT_OF(option_variables)] = {0};

	for (size_t i = 0; i < COUNT_OF(option_variables); i++)
		options[i] = option_variables[i].option;
	for (int code; (code = next_option(&record_subcommand, argc, argv, "+o:", options)) >= 0;) {
		size_t i = code == 'o' ? 0 : (size_t)code;
		const char *value = options[i].has_arg ? optarg : "1";

		if (!*value)
			return fail(err, "record: option --%s needs a value", options[i].name);
		given[i] = given[i] && option_variables[i].is_list
				   ? must(arena_printf(arena, "%s,%s", given[i], value))
				   : value;
		setenv(option_variables[i].variable, given[i], 1);
	}
	return optind < argc ? 0
			     : fail(err, "record: no command given; see 'cldiverge record --help'");
}

/*
 * Turns off libraries' caches of binaries, so that programs are built from source. A variable that
 * the user has set is kept. Returns whether any was not set.
 */
static bool switch_off_caches(void)
{
	bool any = false;

	for (const struct binary_cache *cache = binary_caches; cache->name; cache++) {
		any |= !getenv(cache->variable);
		setenv(cache->variable, cache->off, 0);
		preload_keep(cache->variable, must(getenv(cache->variable)));
	}
	return any;
}

/* Processes join the capture list in any order, so any of the captures may be the first. */
static void store_later_launchers(struct capture_files captures)
{
	if (captures.count + captures.lost <= 1)
		return;
	for (size_t i = 0; i < captures.count; i++)
		must_succeed(amend_later_launchers(captures.items[i], captures.lost));
}

static int record_in(const char *scratch, char **command, struct shim_settings *settings,
		     struct application_end *end, struct arena *arena)
{
	const char *capture_list = must(arena_printf(arena, "%s/captures", scratch));
	bool disabled_caches = !settings->keep_caches && switch_off_caches();
	struct error err;

	if (!file_publish(capture_list, "", 0))
		return trouble("%s: %s", capture_list, strerror(errno));
	if (preload_prepare(command, scratch, arena, &err) < 0 ||
	    capture_files_prepare(settings, arena, &err) < 0)
		return trouble("%s", err.text);
	setenv(SETTING_CAPTURE_LIST, capture_list, 1);
	setenv(SETTING_OUTPUT, capture_files_absolute_pattern(settings->output, arena), 1);
	setenv(SETTING_RECORDING, must(arena_printf(arena, "%" PRIu64, settings->recording)), 1);

	/* Checked beforehand, since afterwards the file may be one that a daemon has just made. */
	bool had_earlier = access(must(output_expand(settings->output, "", arena)), F_OK) == 0;
	int listener = lost_capture_listen(capture_list);
	if (listener < 0)
		return trouble("making a socket: %s", strerror(errno));
	if (application_run(command, end, &err) < 0)
		return trouble("%s", err.text);

	int status = application_exit_status(*end);
	pid_t survivor = background_process(settings->recording);
	struct capture_files captures = capture_files_listed(capture_list, arena);
	bool has_matched = false;

	captures.lost += lost_capture_count(listener, settings->recording);
	/*
	 * A probe loads the drivers that a capture names. So it comes before the unlisted captures
	 * are added, which may be other users'.
	 */
	if (!settings->no_probe)
		recording_probe(captures.items, captures.count);
	capture_files_add_unlisted(&captures, settings, arena);
	if (captures.count) {
		binary_origins_link(captures.items, captures.count);
		has_matched = report_recording(captures, *end, settings, disabled_caches);
		store_later_launchers(captures);
	} else if (!survivor && !captures.lost) {
		print_diagnostic(
			"nothing was recorded: %s made no OpenCL call that could be seen, or found "
			"no device (see 'cldiverge devices')",
			command[0]);
	}
	if (captures.lost)
		print_diagnostic("%zu of the processes that used OpenCL could not write a capture",
				 captures.lost);

	bool is_stale = had_earlier && !captures.count;
	if (is_stale)
		print_diagnostic("the earlier recording has not been replaced");
	if (survivor)
		print_diagnostic("%s%s left process %d running; what that does with OpenCL is "
				 "still recorded",
				 captures.count ? "" : "no capture yet: ", command[0],
				 (int)survivor);
	if (status != 0)
		return status;
	/* Success means that there is a capture, or that a background process may make one. */
	return has_matched || (survivor && !is_stale) ? 0 : EXIT_TROUBLE;
}

static int run_record(int argc, char **argv)
{
	SCOPED_ARENA(arena);
	struct shim_settings settings;
	struct application_end end = {0};
	struct error err;

	if (export_options(argc, argv, &arena, &err) < 0 ||
	    shim_settings_read(&settings, true, &arena, &err) < 0)
		return trouble("%s", err.text);

	const char *scratch = scratch_folder(&err);
	if (!scratch)
		return trouble("%s", err.text);

	int status = record_in(scratch, argv + optind, &settings, &end, &arena);
	application_pass_on_interrupt(end);
	return status;
}

const struct subcommand record_subcommand = {
	"record",
	"run an application and record its OpenCL work",
	help,
	run_record,
};
