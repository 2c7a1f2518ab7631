/*
 * cldiverge audit: the options and the exit status. analysis/audit does the work.
 *
 *   report_text.c     the report as text
 *   report_changes.c  its list of changes
 *   report_json.c     the report as JSON
 */
#include <assert.h>
#include <errno.h>
#include <unistd.h>

#include "lib/util/util.h"
#include "tools/audit/report.h"
#include "tools/json.h"
#include "tools/processes/report.h"
#include "tools/subcommand.h"

static const char help[] =
	"Usage: cldiverge audit FILE [BASELINE] [OPTION...]\n\n"
	"Shows the flags, source and queue properties that tools or the driver changed behind the\n"
	"application's back, and who did it. With BASELINE, shows how the builds of two captures\n"
	"differ. Runs no code from them.\n\n"
	"  --icd FILE      the driver to probe for unreported flags, if `record` did not\n"
	"  --no-probe      probe no driver\n"
	"  -v, --verbose   show every build, and all flags and diffs in full\n"
	"  --json          print one JSON object\n\n"
	"The exit status is 1 if something was changed, or differs from BASELINE; else 2 if\n"
	"something could not be observed; else 0.\n\n"
	"Example:\n"
	"  cldiverge record -o tool.db -- profiler ./app\n"
	"  cldiverge audit tool.db\n"
	"  cldiverge replay tool.db --without-injected\n";

struct audit_request {
	struct audit_options options;
	bool verbose, as_json;
};

static struct audit_request parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{"icd", required_argument, NULL, 'i'},
		{"no-probe", no_argument, NULL, 'n'},
		{"verbose", no_argument, NULL, 'v'},
		{"json", no_argument, NULL, 'j'},
		{0},
	};
	struct audit_request request = {.options.may_probe = true};

	for (int code; (code = next_option(&audit_subcommand, argc, argv, "v", options)) >= 0;) {
		if (code == 'i')
			request.options.icd = optarg;
		else if (code == 'n')
			request.options.may_probe = false;
		else if (code == 'v')
			request.verbose = true;
		else if (code == 'j')
			request.as_json = true;
	}
	return request;
}

static void print_json(json_t *object)
{
	const char *key;
	json_t *value;

	json_object_foreach(object, key, value) json_member(key, json_incref(value));
	json_decref(object);
}

struct process_audit {
	/* Index 1 is the baseline's. */
	struct reader *readers[2];
	struct audit audits[2];
	struct baseline comparison;
	/* NULL without a baseline. */
	const struct baseline *baseline;
	struct arena arena;
};

static void free_process_audit(void *result)
{
	struct process_audit *own = result;

	reader_close(own->readers[0]);
	reader_close(own->readers[1]);
	arena_free(&own->arena);
	free(own);
}

static int status_of(const struct process_audit *own)
{
	bool differs =
		own->baseline ? baseline_differs(own->baseline) : audit_found_changes(own->audits);

	if (differs)
		return EXIT_DIFFERENT;
	if (!audit_is_complete(own->audits) ||
	    (own->baseline && !audit_is_complete(&own->audits[1])))
		return EXIT_TROUBLE;
	return EXIT_SAME;
}

static void *audit_process(void *context, struct process *process, struct error *err)
{
	/* Without a baseline, and with one. */
	static const char *const texts[][2] = {
		[EXIT_SAME] = {"nothing was changed", "built alike"},
		[EXIT_DIFFERENT] = {"something was changed", "built differently"},
		[EXIT_TROUBLE] = {"not all could be observed", "not all could be observed"},
	};
	const struct audit_request *request = context;
	struct process_audit *own = must(calloc(1, sizeof *own));

	assert(process->count <= COUNT_OF(own->audits));
	for (size_t i = 0; i < process->count; i++) {
		own->readers[i] = reader_open(process->paths[i], err);
		if (!own->readers[i] || audit_capture(&own->audits[i], own->readers[i],
						      request->options, &own->arena, err) < 0) {
			free_process_audit(own);
			return NULL;
		}
	}
	if (process->count == 2) {
		own->comparison = baseline_compare(own->audits, &own->audits[1], &own->arena);
		own->baseline = &own->comparison;
	}
	process->status = status_of(own);
	process->text = texts[process->status][own->baseline ? 1 : 0];
	return own;
}

static void print_result(const struct audit_request *request, const struct process_loop *loop)
{
	const struct process_audit *worst = loop->worst;

	if (request->as_json) {
		print_json(audit_json(worst->audits, worst->baseline));
		put_processes_json(loop);
		json_end();
	} else {
		print_processes(loop, request->verbose, true);
		print_audit(worst->audits, worst->baseline, request->verbose);
	}
}

static int run_audit(int argc, char **argv)
{
	struct audit_request request = parse_options(argc, argv);
	CLEANUP(process_loop_free)
	struct process_loop loop = {audit_process, free_process_audit, &request,
				    .required_work = NEEDS_BUILDS};
	int count = argc - optind;
	struct error err;

	if (count < 1 || count > 2)
		return trouble("audit: %s; see 'cldiverge audit --help'",
			       count ? "give one capture and at most one baseline"
				     : "no capture given");
	if (request.options.icd && access(request.options.icd, R_OK) != 0)
		return trouble("--icd %s: %s", request.options.icd, strerror(errno));
	if (process_loop_run(&loop, argv + optind, (size_t)count, &err) < 0)
		return trouble("%s", err.text);
	print_result(&request, &loop);
	return loop.status;
}

const struct subcommand audit_subcommand = {
	.name = "audit",
	.summary = "show what tools and drivers changed in a run's builds and queues",
	.help = help,
	.run = run_audit,
};
