/* cldiverge audit */
#include <errno.h>
#include <unistd.h>

#include "tools/audit/report.h"
#include "tools/json.h"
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

struct request {
	struct audit_options options;
	bool verbose, as_json;
};

static struct request parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{"icd", required_argument, NULL, 'i'},
		{"no-probe", no_argument, NULL, 'n'},
		{"verbose", no_argument, NULL, 'v'},
		{"json", no_argument, NULL, 'j'},
		{0},
	};
	struct request request = {.options.may_probe = true};

	for (int code; (code = next_option(&audit_subcommand, argc, argv, "v", options)) >= 0;) {
		if (code == 'i')
			request.options.icd = optarg;
		request.options.may_probe &= code != 'n';
		request.verbose |= code == 'v';
		request.as_json |= code == 'j';
	}
	return request;
}

static void print_json(json_t *object)
{
	const char *key;
	json_t *value;

	json_object_foreach(object, key, value) json_member(key, json_incref(value));
	json_end();
	json_decref(object);
}

/* `base` may be NULL. */
static int report(const struct request *request, struct audit *audit, const struct audit *base,
		  struct arena *arena)
{
	struct baseline comparison =
		base ? baseline_compare(audit, base, arena) : (struct baseline){0};
	const struct baseline *baseline = base ? &comparison : NULL;

	if (request->as_json)
		print_json(audit_json(audit, baseline));
	else
		print_audit(audit, baseline, request->verbose);
	if (base ? baseline_differs(baseline) : audit_found_changes(audit))
		return EXIT_DIFFERENT;
	return audit_is_complete(audit) && (!base || audit_is_complete(base)) ? EXIT_SAME
									      : EXIT_TROUBLE;
}

static int run_audit(int argc, char **argv)
{
	struct request request = parse_options(argc, argv);
	int count = argc - optind, done = 0;
	struct reader *readers[2] = {0};
	struct audit audits[2];
	struct error err;
	SCOPED_ARENA(arena);

	if (count < 1 || count > 2)
		return trouble("audit: %s; see 'cldiverge audit --help'",
			       count ? "give one capture and at most one baseline"
				     : "no capture given");
	if (request.options.icd && access(request.options.icd, R_OK) != 0)
		return trouble("--icd %s: %s", request.options.icd, strerror(errno));
	while (done < count && (readers[done] = reader_open(argv[optind + done], &err)) &&
	       audit_capture(&audits[done], readers[done], request.options, &arena, &err) == 0)
		done++;

	int status = done < count
			     ? trouble("%s", err.text)
			     : report(&request, audits, count == 2 ? &audits[1] : NULL, &arena);
	reader_close(readers[0]);
	reader_close(readers[1]);
	return status;
}

const struct subcommand audit_subcommand = {
	.name = "audit",
	.summary = "show what tools and drivers changed in a run's builds and queues",
	.help = help,
	.run = run_audit,
};
