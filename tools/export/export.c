/* cldiverge export */
#include "tools/export/exporter.h"

#include <inttypes.h>

#include "lib/base/file.h"
#include "tools/options/options.h"
#include "tools/processes/recording_names.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"

static const char help[] =
	"Usage: cldiverge export FILE --launches LIST --format FORMAT -o PATH [OPTION...]\n\n"
	"Takes launches out of a capture.\n\n"
	"Formats:\n"
	"  c        a folder with a C program; `make run` there checks the launch's result\n"
	"  npy      a folder with the arguments, before and after, as NumPy arrays\n"
	"  capture  a capture that holds only those launches\n\n"
	"Options:\n" SELECT_HELP "  --format c|npy|capture  what to make of them\n"
	"  -o, --output PATH       the folder or file to make\n"
	"  --force                 replace the files of an earlier export\n"
	"  --device INDEX|NAME     where to replay a light capture whose device is absent\n"
	"  --icd FILE              replay a light capture with this driver only\n"
	"  --json                  print one JSON object\n\n"
	"What the C program accepts (npy takes --type too):\n" COMPARE_HELP
	"  --expect-from FILE      the results in this capture, such as one of `replay -o`\n\n"
	"The exit status is 2 if a launch could not be exported in full, and else 0.\n\n"
	"Examples:\n"
	"  cldiverge export run.db --launches 12 --format c -o bug\n"
	"  cldiverge export run.db --kernel 'fft*' --format npy -o arrays\n"
	"  cldiverge export run.db --launches 10-20 --format capture -o small.db\n";

static const struct export_format *const formats[] = {&format_c, &format_npy, &format_capture};

static int set_format(struct export_request *request, const char *name, struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (strcmp(formats[i]->name, name) == 0) {
			request->format = formats[i];
			return 0;
		}
	return fail(err, "--format takes c, npy or capture, not '%s'", name);
}

static const char *joined(const char *list, const char *more, struct arena *arena)
{
	return list ? must(arena_printf(arena, "%s,%s", list, more)) : more;
}

static int take_option(struct export_request *request, int code, struct arena *arena,
		       struct error *err)
{
	struct output_options *output = &request->output;

	output->force |= code == 'F';
	request->as_json |= code == 'j';
	if (code == 'f')
		return set_format(request, optarg, err);
	if (code == 'o')
		output->path = optarg;
	if (code == 'e')
		request->expect_from = optarg;
	if (code == 'd')
		request->device = optarg;
	if (code == 'i')
		request->icd = optarg;
	if (code == OPTION_LAUNCHES)
		output->launches = joined(output->launches, optarg, arena);
	if (code == OPTION_KERNEL)
		output->kernels = joined(output->kernels, optarg, arena);
	return parse_select_option(&request->selection, code, optarg, arena, err) < 0
		       ? -1
		       : parse_compare_option(&request->compare_options, code, optarg, arena, err);
}

static int parse_options(struct export_request *request, int argc, char **argv, struct arena *arena,
			 struct error *err)
{
	static const struct option options[] = {
		{"format", required_argument, NULL, 'f'},
		{"output", required_argument, NULL, 'o'},
		{"force", no_argument, NULL, 'F'},
		{"device", required_argument, NULL, 'd'},
		{"icd", required_argument, NULL, 'i'},
		{"expect-from", required_argument, NULL, 'e'},
		{"json", no_argument, NULL, 'j'},
		SELECT_OPTIONS,
		COMPARE_OPTIONS,
		{0},
	};
	bool has_types = false, has_tolerance = false;

	for (int code; (code = next_option(&export_subcommand, argc, argv, "o:", options)) >= 0;) {
		if (take_option(request, code, arena, err) < 0)
			return -1;
		has_types |= code == OPTION_TYPE;
		has_tolerance |= code == OPTION_EXPECT;
	}
	has_tolerance |=
		request->expect_from || tolerance_is_given(&request->compare_options.tolerance);
	if (argc - optind != 1)
		return fail(err, "export: give one capture; see 'cldiverge export --help'");
	if (!request->format)
		return fail(err, "export: give --format c, npy or capture");
	if (!request->output.path || !*request->output.path)
		return fail(err, "export: give the path to write to with -o");
	if (has_types && !request->format->takes_types)
		return fail(err, "--type does not apply to --format %s", request->format->name);
	if (has_tolerance && !request->format->takes_tolerance)
		return fail(
			err,
			"--ulp, --rel, --abs, --expect and --expect-from apply only to --format c");
	return 0;
}

static int check_selection(struct exporter *exporter, struct error *err)
{
	const struct selection *selection = &exporter->request->selection;
	const struct survey *survey = &exporter->iter.survey;

	if (selection_is_everything(selection) && survey->selected > 1 &&
	    !exporter->request->format->takes_all_by_default)
		return fail(err,
			    "%s has %" PRIu64 " launches; choose with --launches or --kernel "
			    "(--launches 0- takes all)",
			    reader_path(exporter->iter.reader), survey->selected);
	for (size_t i = 0; i < selection->range_count; i++)
		if (selection->ranges[i].first > survey->last_launch)
			notes_add(&exporter->notes, "there is no launch %" PRIu64,
				  selection->ranges[i].first);
	return 0;
}

/* Returns 1, or 0 after the last launch, or -1. */
static int export_next(struct exporter *exporter, struct error *err)
{
	SCOPED_ARENA(arena);
	struct selected_launch selected;
	int found = launch_iter_next(&exporter->iter, &selected, &arena, err);

	if (found <= 0)
		return found;

	struct export_entry entry = {.details = must(json_object())};
	int status = exporter->request->format->add(exporter, &selected, &entry, &arena, err);
	if (status == 0)
		export_report_add(exporter, &selected, &entry);
	json_decref(entry.details);
	arena_free(&entry.notes.arena);
	progress_show("exporting", exporter->exported + exporter->refused,
		      exporter->iter.survey.selected);
	return status < 0 ? -1 : 1;
}

static int export_all(struct exporter *exporter, struct reader *reader, struct error *err)
{
	const struct export_request *request = exporter->request;
	const struct export_format *format = request->format;
	/* An error in closing must not hide the one that ended the export. */
	struct error ignored;
	int status;

	if (launch_iter_open(&exporter->iter, reader, &request->selection, request->device,
			     request->icd, err) < 0 ||
	    check_selection(exporter, err) < 0 || format->open(exporter, err) < 0)
		return -1;
	while ((status = export_next(exporter, err)) > 0)
		;
	progress_clear();
	if (format->close && format->close(exporter, status < 0, status < 0 ? &ignored : err) < 0)
		return -1;
	if (status < 0 || !exporter->exported)
		return status;
	return compare_options_check_used(&request->compare_options, err);
}

static int run_export(int argc, char **argv)
{
	SCOPED_ARENA(arena);
	struct export_request request = {0};
	struct reader *reader;
	struct error err;

	if (parse_options(&request, argc, argv, &arena, &err) < 0)
		return trouble("%s", err.text);

	struct recording recording = recording_named(argv[optind], &arena);
	for (size_t i = 0; recording.count > 1 && i < recording.count; i++)
		if (file_is_same(request.output.path, recording.paths[i]))
			return trouble("%s is part of the recording being read",
				       request.output.path);
	if (request.expect_from) {
		struct recording expect_from = recording_named(request.expect_from, &arena);

		request.expect_from = recording_capture_with(&expect_from, &request.selection);
	}
	if (!(reader = reader_open(recording_capture_with(&recording, &request.selection), &err)))
		return trouble("%s", err.text);

	struct exporter exporter = {&request, .launches = must(json_array())};
	bool is_whole = export_all(&exporter, reader, &err) == 0;
	int status = folder_close(&exporter.folder, is_whole, &err) < 0 || !is_whole
			     ? trouble("%s", err.text)
			     : EXIT_SAME;
	if (status == EXIT_SAME)
		export_report_print(&exporter);
	launch_iter_close(&exporter.iter);
	reader_close(reader);
	json_decref(exporter.launches);
	arena_free(&exporter.reasons.arena);
	arena_free(&exporter.notes.arena);
	arena_free(&exporter.arrays.arena);
	arena_free(&exporter.arena);
	return exporter.refused || exporter.partial ? EXIT_TROUBLE : status;
}

const struct subcommand export_subcommand = {
	.name = "export",
	.summary = "write launches as a C reproducer, NumPy arrays or a small capture",
	.help = help,
	.run = run_export,
};
