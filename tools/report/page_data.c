#include "tools/report/page_data.h"

#include <assert.h>
#include <stdarg.h>

#include "tools/processes/report.h"
#include "tools/report/details.h"
#include "tools/report/embedded_json.h"
#include "tools/report/page.h"
#include "tools/subcommand.h"
#include "tools/view/field.h"
#include "tools/view/verdicts.h"

#define LISTINGS_ROOM KIB(1200)
/* The cells of a heatmap. Mere samples get few, unless the run is short. */
#define MANY_CELLS ((size_t)320 * 240)
#define FEW_CELLS ((size_t)96 * 96)
#define SHORT_RUN 24
/* The lines about other processes are added after the cutting, so they must be small. */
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

struct page_data *page_data_open(void)
{
	struct page_data *page_data = must(calloc(1, sizeof *page_data));

	page_data->root = must(json_pack("{ss}", "tool", PACKAGE_STRING));
	for (enum page_part part = 0; part < PARTS; part++)
		json_set(page_data->root, parts[part].key, json_array());
	return page_data;
}

static void end_rows(struct page_data *page_data)
{
	json_t *words;

	page_data->rows_json =
		launch_rows_close(&page_data->launch_rows, &words, &page_data->arena);
	json_set(page_data->root, parts[PART_WORDS].key, words);
	page_data->details = detail_sampler_close(&page_data->sampler);
}

void page_data_close(struct page_data *page_data)
{
	if (page_data->launch_rows.text.out)
		end_rows(page_data);
	json_decref(page_data->details);
	json_decref(page_data->root);
	arena_free(&page_data->listings.arena);
	arena_free(&page_data->arena);
	free(page_data);
}

json_t *page_data_part(const struct page_data *page_data, enum page_part part)
{
	return json_object_get(page_data->root, parts[part].key);
}

void page_data_add(struct page_data *page_data, enum page_part part, json_t *item)
{
	json_append(page_data_part(page_data, part), item);
}

void page_data_printf(struct page_data *page_data, enum page_part part, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	must_succeed(vasprintf(&text, format, args) >= 0);
	va_end(args);
	page_data_add(page_data, part, json_text(text));
	free(text);
}

void page_data_begin_launches(struct page_data *page_data, uint64_t expected)
{
	launch_rows_open(&page_data->launch_rows, expected);
	page_data->sampler.expected = expected;
}

size_t page_data_add_launch(struct page_data *page_data, const struct launch_result *result)
{
	enum detail_rank rank = detail_sampler_offer(&page_data->sampler, result);

	launch_rows_add(&page_data->launch_rows, result);
	if (rank == DETAIL_RANKS)
		return 0;
	if (rank == DETAIL_SAMPLE && page_data->sampler.expected > SHORT_RUN)
		return FEW_CELLS;
	return MANY_CELLS;
}

static json_t *highlight_json(const struct launch_result *result)
{
	if (!result || !result->kernel)
		return json_null();

	json_t *object = difference_json(result->judgement.differences);
	bool is_cut = false;

	json_set(object, "launch", json_integer(result->command.launch.number));
	json_set(object, "kernel", json_text(result->kernel->name));
	return json_cut_to_size(object, KIB(16), &is_cut);
}

static json_t *kernel_json(const struct kernel_summary *kernel)
{
	SCOPED_ARENA(arena);
	const struct launch_result *worst = &kernel->worst.result;
	json_t *object = json_add_counts(json_pack("{so}", "kernel", json_text(kernel->name)),
					 &kernel->counts);

	if (worst->kernel) {
		json_set(object, "worst", json_integer(worst->command.launch.number));
		json_set(object, "severity",
			 json_text(severity_text(worst->judgement.differences, &arena)));
	}
	return object;
}

static void add_summary(struct page_data *page_data, const struct summary *summary)
{
	page_data->counts = summary->counts;
	json_set(page_data->root, "summary", json_add_counts(json_object(), &summary->counts));
	json_set(page_data->root, "first_divergence", highlight_json(&summary->first.result));
	json_set(page_data->root, "worst", highlight_json(summary_worst(summary)));
	for (const struct kernel_summary *at = summary->kernels; at; at = at->hh.next)
		page_data_add(page_data, PART_KERNELS, kernel_json(at));
	for (size_t i = 0; i < summary->reason_count; i++)
		page_data_add(page_data, PART_REASONS, reason_json(&summary->reasons[i]));
}

int page_data_end_launches(struct page_data *page_data, const struct summary *summary,
			   struct types *types, struct error *err)
{
	end_rows(page_data);
	add_summary(page_data, summary);
	json_set(page_data->root, "per_interval",
		 json_unsigned(page_data->launch_rows.per_interval));
	for (size_t i = 0; i < json_array_size(page_data->details); i++) {
		json_t *details = json_array_get(page_data->details, i);
		json_int_t launch = json_integer_value(json_object_get(details, "launch"));

		if (listings_cite_kernel(&page_data->listings, types, (uint64_t)launch, details,
					 err) < 0)
			return -1;
	}
	return 0;
}

void page_data_finish(struct page_data *page_data, enum verdict conclusion)
{
	json_t *root = page_data->root, *cut = must(json_array());

	assert(page_data->details);
	page_data->conclusion = conclusion;
	json_set(root, "verdict", json_string(verdict_names[conclusion]));
	json_set(root, "found_fault", json_boolean(page_data->has_fault));
	json_set(root, "cut", cut);
	for (enum page_part part = 0; part < PARTS; part++) {
		bool is_cut = false;

		json_set(root, parts[part].key,
			 json_cut_to_size(json_incref(page_data_part(page_data, part)),
					  parts[part].room, &is_cut));
		if (is_cut)
			json_append(cut, json_string(parts[part].key));
	}
	json_set(root, "listings", listings_json(&page_data->listings, LISTINGS_ROOM));

	bool is_cut = false;
	size_t used = MIN(PAGE_ROOM, embedded_json_size(root) + page_data->rows_json.size);
	json_set(root, "details",
		 details_cut_to_size(page_data->details, PAGE_ROOM - used, &is_cut));
	page_data->details = NULL;
	if (is_cut)
		json_append(cut, json_string("details"));
}

void page_data_add_processes(struct page_data *page_data, const struct process_loop *loop)
{
	size_t named = 0;

	if (!loop->has_several)
		return;
	for (; named < PROCESSES_NAMED; named++) {
		const struct process *process = process_by_rank(loop, named);

		if (!process)
			break;

		const char *text = process_text(process, &page_data->arena);
		page_data_printf(page_data,
				 process->status == EXIT_TROUBLE ? PART_GAPS : PART_NOTES, "%s%s",
				 process_is_reported(loop, process) ? "this page is about "
								    : "also in the recording: ",
				 abridged(text, PROCESS_WIDTH, &page_data->arena));
	}
	if (named < loop->count)
		page_data_printf(page_data, PART_NOTES,
				 "the recording has %zu more processes, none worse",
				 loop->count - named);
	if (loop->status == EXIT_TROUBLE && page_data->conclusion <= VERDICT_CLOSE) {
		page_data->conclusion = VERDICT_SKIPPED;
		json_set(page_data->root, "verdict", json_string(verdict_names[VERDICT_SKIPPED]));
	}
}

const char *page_data_headline(const struct page_data *page_data)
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
	const struct verdict_counts *counts = &page_data->counts;
	bool has_failed = page_data->conclusion == VERDICT_SKIPPED && counts->of[VERDICT_FAILED];

	if (page_data->conclusion == VERDICT_SKIPPED &&
	    counts->of[VERDICT_SKIPPED] == counts->launches && !page_data->has_fault)
		return "No launch could be compared";
	return texts[has_failed ? VERDICT_FAILED : page_data->conclusion][page_data->has_fault];
}
