/* Reads each capture's run record, and prints its launches, its size and any problem. */
#include "tools/record/report.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "lib/base/number.h"
#include "lib/program/host_place.h"
#include "lib/store/amend.h"
#include "lib/store/reader.h"
#include "lib/util/util.h"
#include "tools/subcommand.h"
#include "tools/view/failed_calls.h"

#define CAPTURES_LISTED 5

struct totals {
	uint64_t started_ns, launches;
	bool crashed;
	const char *caches_off;
	/* The first capture with failed calls that matter, and the number of such captures. */
	const char *failure, *failure_path;
	size_t captures_with_failures;
	struct arena arena;
};

static const char *signal_text(int number, struct arena *arena)
{
	static const char *const names[] = {
		[SIGHUP] = "SIGHUP",   [SIGINT] = "SIGINT",   [SIGQUIT] = "SIGQUIT",
		[SIGILL] = "SIGILL",   [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT",
		[SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",   [SIGKILL] = "SIGKILL",
		[SIGSEGV] = "SIGSEGV", [SIGPIPE] = "SIGPIPE", [SIGTERM] = "SIGTERM",
	};

	if (number == SIGXFSZ)
		return "killed by SIGXFSZ: it wrote a file beyond the limit of ulimit -f";
	if ((size_t)number < COUNT_OF(names) && names[number])
		return must(arena_printf(arena, "killed by %s", names[number]));
	return must(arena_printf(arena, "killed by signal %d", number));
}

/* Why a capture is incomplete; NULL if it is not. */
static const char *incompleteness_reason(const struct run *run, struct application_end end,
					 struct totals *totals)
{
	bool is_command = run->pid == (uint64_t)end.pid;

	if (run->state == RUN_SEALED)
		return NULL;
	if (run->state == RUN_STOPPED)
		return must(arena_printf(&totals->arena, "recording stopped early: %s",
					 run_incomplete_reason(run)));
	if (!is_command && kill((pid_t)run->pid, 0) == 0)
		return "its process is still running";

	int signal = is_command && WIFSIGNALED(end.status) ? WTERMSIG(end.status) : 0;
	totals->crashed |= signal != SIGINT && signal != SIGTERM && signal != SIGHUP;
	return signal ? signal_text(signal, &totals->arena)
		      : "its process crashed, or ended without exit()";
}

static void add_failures(const char *path, struct totals *totals)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);
	const char *failure =
		reader ? failed_calls_summary(reader_failed_calls(reader), &totals->arena) : NULL;

	if (failure && !totals->failure) {
		totals->failure = failure;
		totals->failure_path = path;
	}
	if (failure)
		totals->captures_with_failures++;
	reader_close(reader);
}

static void report_capture(const char *path, struct application_end end, bool listed,
			   struct totals *totals)
{
	struct error err;
	struct stat info = {0};
	/* Opening rolls back the journal of a writer that was killed. */
	struct reader *reader = reader_open(path, &err);

	if (!reader) {
		print_diagnostic("%s", err.text);
		return;
	}

	struct run run = *reader_run(reader);
	const char *reason = incompleteness_reason(&run, end, totals);
	if (run.caches_off)
		totals->caches_off = must(arena_strdup(&totals->arena, run.caches_off));
	totals->launches += run.launch_count;

	bool selected = run_is_selective(&run);
	reader_close(reader);

	bool has_ended = run.pid == (uint64_t)end.pid || kill((pid_t)run.pid, 0) < 0;
	if (has_ended && run.state == RUN_OPEN)
		amend_ending(path, reason);
	/* A recording that stopped early may have reached a limit on its size. */
	if (has_ended && run.state != RUN_STOPPED) {
		host_places_store(path, totals->started_ns);
		if (application_exit_status(end))
			amend_exit_status(path, application_exit_status(end));
	}
	add_failures(path, totals);

	stat(path, &info);
	if (listed || reason)
		print_diagnostic("recorded %s%s%s launch%s in %s (%s)%s%s",
				 number_grouped(run.launch_count).text, selected ? " of " : "",
				 selected ? number_grouped(run.launches_made).text : "",
				 (selected ? run.launches_made : run.launch_count) == 1 ? "" : "es",
				 path, number_size((uint64_t)info.st_size).text,
				 reason ? "; incomplete: " : "", reason ? reason : "");
}

bool report_recording(struct capture_files captures, struct application_end end,
		      const struct shim_settings *settings, bool disabled_caches)
{
	struct totals totals = {.started_ns = settings->recording};

	for (size_t i = 0; i < captures.count; i++)
		report_capture(captures.items[i], end, i < CAPTURES_LISTED, &totals);
	if (captures.count > CAPTURES_LISTED)
		print_diagnostic("%s launches in all, in %zu captures up to %s",
				 number_grouped(totals.launches).text, captures.count,
				 captures.items[captures.count - 1]);

	bool matched = totals.launches || selection_is_everything(&settings->selection);
	if (!matched)
		print_diagnostic("the selection matched no launch");
	if (disabled_caches && totals.caches_off)
		print_diagnostic(
			"switched off the kernel cache of %s to get the sources; --keep-caches "
			"leaves it on",
			totals.caches_off);
	if (totals.crashed && !settings->sync)
		print_diagnostic(
			"the last moments may be missing; with --sync, any launch that kills the "
			"application is kept and can be replayed");
	if (totals.failure && captures.count == 1)
		print_diagnostic("%s", totals.failure);
	else if (totals.failure)
		print_diagnostic("calls failed in %zu of the %zu captures; in %s, %s",
				 totals.captures_with_failures, captures.count, totals.failure_path,
				 totals.failure);
	arena_free(&totals.arena);
	return matched;
}
