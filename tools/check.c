/* `cldiverge check`: verifies captures with lib/store/check.h, and reports on each. */
#include "lib/store/check.h"
#include "lib/base/number.h"
#include "tools/json.h"
#include "tools/processes/recording_names.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"

static const char help[] =
	"Usage: cldiverge check FILE... [--json]\n\n"
	"Verifies the structure of each capture, its records, their references and every hash.\n"
	"Runs no code from it.\n\n"
	"  --json   print one JSON object\n\n"
	"The exit status is 0 if all are sound, even one whose recording ended early, and else "
	"2.\n\n"
	"Examples:\n"
	"  cldiverge check run.db\n"
	"  cldiverge check run.*.db --json\n";

static void show_progress(void *context, uint64_t done, uint64_t total)
{
	(void)context;
	progress_show("Checking", done, total);
}

static void print_sound(const char *path, const struct run *run, const struct check_totals *totals)
{
	print_line(stdout, path);
	printf(": %ssound%s; %s launch%s, %s records, %s of data stored in %s\n",
	       colour(COLOUR_GOOD), colour(COLOUR_OFF), number_grouped(run->launch_count).text,
	       run->launch_count == 1 ? "" : "es", number_grouped(totals->records).text,
	       number_size(totals->bytes).text, number_size(totals->stored_bytes).text);
	if (run_incomplete_reason(run)) {
		printf("  %sbut incomplete%s: ", colour(COLOUR_WARNING), colour(COLOUR_OFF));
		print_line(stdout, run_incomplete_reason(run));
		putchar('\n');
	}
}

static json_t *describe_sound(const char *path, const struct run *run,
			      const struct check_totals *totals)
{
	return json_pack(
		"{so sb ss so so so so so so}", "file", json_text(path), "sound", true, "state",
		run_state_names[run->state], "incomplete", json_text(run_incomplete_reason(run)),
		"launches", json_unsigned(run->launch_count), "records",
		json_unsigned(totals->records), "chunks", json_unsigned(totals->chunks), "bytes",
		json_unsigned(totals->bytes), "stored_bytes", json_unsigned(totals->stored_bytes));
}

static bool check_file(const char *path, bool as_json)
{
	struct check_totals totals;
	struct error err;
	struct reader *reader = reader_open(path, &err);
	bool sound = reader && check_capture(reader, &totals, show_progress, NULL, &err) == 0;

	progress_clear();
	if (!sound)
		print_diagnostic("%s", err.text);
	if (as_json && sound)
		json_list_item(describe_sound(path, reader_run(reader), &totals));
	else if (as_json)
		json_list_item(json_pack("{so sb so}", "file", json_text(path), "sound", false,
					 "error", json_text(err.text)));
	else if (sound)
		print_sound(path, reader_run(reader), &totals);
	reader_close(reader);
	return sound;
}

static int run_check(int argc, char **argv)
{
	static const struct option options[] = {{"json", no_argument, NULL, 'j'}, {0}};
	bool as_json = false, sound = true;

	while (next_option(&check_subcommand, argc, argv, "", options) != -1)
		as_json = true;
	if (optind == argc)
		return trouble("check: no capture given; see 'cldiverge check --help'");

	SCOPED_ARENA(arena);
	struct recording all = recordings_joined(argv + optind, (size_t)(argc - optind), &arena);

	if (as_json)
		json_list_begin("files");
	for (size_t i = 0; i < all.count; i++)
		sound &= check_file(all.paths[i], as_json);
	if (as_json) {
		json_list_end();
		json_member("sound", json_boolean(sound));
		json_end();
	}
	return sound ? EXIT_SAME : EXIT_TROUBLE;
}

const struct subcommand check_subcommand = {
	.name = "check",
	.summary = "verify a capture's structure and every hash",
	.help = help,
	.run = run_check,
};
