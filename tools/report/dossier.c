#include "tools/report/dossier.h"

#include <stdarg.h>

#include "tools/processes/report.h"
#include "tools/report/details.h"
#include "tools/report/fit.h"
#include "tools/report/page.h"
#include "tools/subcommand.h"
#include "tools/view/field.h"
#include "tools/view/verdicts.h"

#define LISTINGS_ROOM KIB(1200)
/* The cells of a picture; and of that of a mere sample, unless the run is short. */
#define MANY_CELLS ((size_t)320 * 240)
#define FEW_CELLS ((size_t)96 * 96)
#define SHORT_RUN 24
/* These are added after all has been cut to size, so they must be small. */
#define PROCESSES_NAMED 12
#define PROCESS_WIDTH 300

static const struct {
	const char *key;
	size_t room;
} parts[PARTS] = {
	[PART_COMMAND] = {"command", KIB(16)},
	[PART_SIDES] = {"sides", KIB(32)},
	[PART_GAPS] = {"gaps", KIB(64)},
	[PART_NOTES] = {"notes", KIB(32)},
	[PART_REASONS] = {"reasons", KIB(128)},
	[PART_KERNELS] = {"kernels", KIB(256)},
	[PART_READS] = {"reads", KIB(32)},
	[PART_FINDINGS] = {"findings", KIB(384)},
	[PART_UNEXAMINED] = {"unexamined", KIB(32)},
	[PART_PROGRAMS] = {"programs", KIB(256)},
	[PART_AUDITS] = {"audits", KIB(512)},
	[PART_LOGS] = {"logs", KIB(512)},
	[PART_ORDERS] = {"orders", KIB(128)},
	[PART_FAILED_CALLS] = {"failed_calls", KIB(64)},
	[PART_WORDS] = {"words", KIB(256)},
};

struct dossier *dossier_open(void)
{
	struct dossier *dossier = must(calloc(1, sizeof *dossier));

	dossier->root = must(json_pack("{ss}", "tool", PACKAGE_STRING));
	for (enum part part = 0; part < PARTS; part++)
		json_set(dossier->root, parts[part].key, json_array());
	return dossier;
}

static void end_series(struct dossier *dossier)
{
	json_t *words;

	dossier->rows = series_close(&dossier->series, &words, &dossier->arena);
	json_set(dossier->root, parts[PART_WORDS].key, words);
	dossier->details = choice_close(&dossier->choice);
}

void dossier_close(struct dossier *dossier)
{
	if (dossier->series.rows.out)
		end_series(dossier);
	json_decref(dossier->details);
	json_decref(dossier->root);
	arena_free(&dossier->listings.arena);
	arena_free(&dossier->arena);
	free(dossier);
}

json_t *dossier_part(const struct dossier *dossier, enum part part)
{
	return json_object_get(dossier->root, parts[part].key);
}

void dossier_add(struct dossier *dossier, enum part part, json_t *item)
{
	json_append(dossier_part(dossier, part), item);
}

void dossier_say(struct dossier *dossier, enum part part, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	must_succeed(vasprintf(&text, format, args) >= 0);
	va_end(args);
	dossier_add(dossier, part, json_text(text));
	free(text);
}

void dossier_begin_launches(struct dossier *dossier, uint64_t expected)
{
	series_open(&dossier->series, expected);
	dossier->choice.expected = expected;
}

size_t dossier_add_launch(struct dossier *dossier, const struct launch_result *result)
{
	enum merit merit = choice_consider(&dossier->choice, result);

	series_add(&dossier->series, result);
	if (merit == MERITS)
		return 0;
	return merit < MERIT_SAMPLE || dossier->choice.expected <= SHORT_RUN ? MANY_CELLS
									     : FEW_CELLS;
}

static json_t *highlight_json(const struct launch_result *result)
{
	if (!result || !result->kernel)
		return json_null();

	json_t *object = difference_json(result->judgement.differences);
	bool is_cut = false;

	json_set(object, "launch", json_integer(result->command.launch.number));
	json_set(object, "kernel", json_text(result->kernel->name));
	return fitted(object, KIB(16), &is_cut);
}

static json_t *kernel_json(const struct kernel_summary *kernel)
{
	SCOPED_ARENA(arena);
	const struct launch_result *worst = &kernel->worst.result;
	json_t *object =
		with_counts(json_pack("{so}", "kernel", json_text(kernel->name)), &kernel->counts);

	if (worst->kernel) {
		json_set(object, "worst", json_integer(worst->command.launch.number));
		json_set(object, "severity",
			 json_text(difference_severity(worst->judgement.differences, &arena)));
	}
	return object;
}

static void add_summary(struct dossier *dossier, const struct summary *summary)
{
	dossier->counts = summary->counts;
	json_set(dossier->root, "summary", with_counts(json_object(), &summary->counts));
	json_set(dossier->root, "first_divergence", highlight_json(&summary->first.result));
	json_set(dossier->root, "worst", highlight_json(summary_worst(summary)));
	for (const struct kernel_summary *at = summary->kernels; at; at = at->hh.next)
		dossier_add(dossier, PART_KERNELS, kernel_json(at));
	for (size_t i = 0; i < summary->reason_count; i++)
		dossier_add(dossier, PART_REASONS, reason_json(&summary->reasons[i]));
}

int dossier_end_launches(struct dossier *dossier, const struct summary *summary,
			 struct types *types, struct error *err)
{
	end_series(dossier);
	add_summary(dossier, summary);
	json_set(dossier->root, "per_stretch", json_unsigned(dossier->series.per_stretch));
	for (size_t i = 0; i < json_array_size(dossier->details); i++) {
		json_t *details = json_array_get(dossier->details, i);
		json_int_t launch = json_integer_value(json_object_get(details, "launch"));

		if (listings_cite_kernel(&dossier->listings, types, (uint64_t)launch, details,
					 err) < 0)
			return -1;
	}
	return 0;
}

void dossier_finish(struct dossier *dossier, enum verdict conclusion)
{
	json_t *root = dossier->root, *cut = must(json_array());
	bool is_cut = false;

	dossier->conclusion = conclusion;
	json_set(root, "verdict", json_string(verdict_names[conclusion]));
	json_set(root, "found_fault", json_boolean(dossier->has_fault));
	json_set(root, "cut", cut);
	for (enum part part = 0; part < PARTS; part++, is_cut = false) {
		json_set(root, parts[part].key,
			 fitted(json_incref(dossier_part(dossier, part)), parts[part].room,
				&is_cut));
		if (is_cut)
			json_append(cut, json_string(parts[part].key));
	}
	json_set(root, "listings", listings_json(&dossier->listings, LISTINGS_ROOM));

	size_t used = MIN(PAGE_ROOM, embedded_size(root) + dossier->rows.size);
	json_set(root, "details", details_fitted(dossier->details, PAGE_ROOM - used, &is_cut));
	dossier->details = NULL;
	if (is_cut)
		json_append(cut, json_string("details"));
}

void dossier_add_processes(struct dossier *dossier, const struct examination *examination)
{
	size_t named = 0;

	if (!examination->has_several)
		return;
	for (const struct process *at;
	     named < PROCESSES_NAMED && (at = process_by_rank(examination, named)); named++)
		dossier_say(dossier, at->status == EXIT_TROUBLE ? PART_GAPS : PART_NOTES, "%s%s",
			    process_is_reported(examination, at) ? "this page is about "
								 : "also in the recording: ",
			    abridged(process_text(at, &dossier->arena), PROCESS_WIDTH,
				     &dossier->arena));
	if (named < examination->count)
		dossier_say(dossier, PART_NOTES, "the recording has %zu more processes, none worse",
			    examination->count - named);
	if (examination->status == EXIT_TROUBLE && dossier->conclusion <= VERDICT_CLOSE) {
		dossier->conclusion = VERDICT_SKIPPED;
		json_set(dossier->root, "verdict", json_string(verdict_names[VERDICT_SKIPPED]));
	}
}

const char *dossier_headline(const struct dossier *dossier)
{
	/* Without a fault, and with one. */
	static const char *const texts[VERDICTS][2] = {
		[VERDICT_IDENTICAL] = {"The results are identical",
				       "The results are identical, but a fault was found"},
		[VERDICT_CLOSE] = {"The results agree within the tolerance",
				   "The results agree within the tolerance, but a fault was found"},
		[VERDICT_DIVERGED] = {"The results differ", "The results differ"},
		[VERDICT_FAILED] = {"Launches failed", "Launches failed, and a fault was found"},
		[VERDICT_SKIPPED] = {"No difference found, but not all could be compared",
				     "A fault was found, and not all could be compared"},
	};
	const struct verdict_counts *counts = &dossier->counts;
	bool has_failed = dossier->conclusion == VERDICT_SKIPPED && counts->of[VERDICT_FAILED];

	if (dossier->conclusion == VERDICT_SKIPPED &&
	    counts->of[VERDICT_SKIPPED] == counts->launches && !dossier->has_fault)
		return "No launch could be compared";
	return texts[has_failed ? VERDICT_FAILED : dossier->conclusion][dossier->has_fault];
}
