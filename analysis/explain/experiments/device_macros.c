/* Finds the macros that the two compilers predefine differently, and makes them the same. */
#include <fnmatch.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/subset.h"
#include "lib/util/text_buffer.h"
#include "replay/runner/macro_probe.h"

/* These describe a device, and can matter outside an #if too. */
static const char *const descriptive[] = {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__",
					  "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__"};
/* How the names start that a compiler may predefine. */
static const char *const reserved[] = {"__", "cl_", "FP_FAST_FMA"};

struct macro_search {
	const struct launch_analysis *analysis;
	/* The names that the source depends on, and each side's definitions; NULL if absent. */
	struct string_set names;
	const char **values[SIDE_COUNT];
	bool *chosen;
	/* The side whose definitions both sides get, and the best fix so far. */
	size_t model;
	struct tested_fix best;
};

static struct program_texts texts_to_search(const struct launch_analysis *analysis)
{
	struct program_texts texts = {must(arena_alloc(analysis->scratch, analysis->texts.count + 1,
						       sizeof(struct program_text))),
				      analysis->texts.count + 1};
	const char *more = "";

	for (size_t i = 0; i < COUNT_OF(descriptive); i++)
		if (source_mentions(analysis, descriptive[i]))
			more = analysis_printf(analysis, "%s#if %s\n", more, descriptive[i]);
	memcpy(texts.items + 1, analysis->texts.items, analysis->texts.count * sizeof *texts.items);
	texts.items->bytes = (struct bytes){more, strlen(more)};
	return texts;
}

/* The answer has an #undef for each name, and then a #define for some. */
static void read_answer(struct macro_search *search, size_t side, const char *answer)
{
	struct arena *arena = search->analysis->scratch;
	char *lines = must(arena_strdup(arena, answer));

	for (char *line; (line = strsep(&lines, "\n"));) {
		const char *verb = strsep(&line, " "), *name = strsep(&line, " ");

		if (name && strcmp(verb, "#undef") == 0) {
			string_set_add(&search->names, name, arena);
			continue;
		}
		if (!search->values[side])
			search->values[side] =
				must(arena_alloc(arena, search->names.count, sizeof(char *)));
		for (size_t i = 0; name && line && i < search->names.count; i++)
			if (strcmp(search->names.items[i], name) == 0)
				search->values[side][i] = line;
	}
}

static bool read_predefined(struct macro_search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flags flags = analysis_flags(analysis, &analysis->sides[OTHER].setup);
	CLEANUP(macros_free)
	struct macro_table macros =
		macros_collect(texts_to_search(analysis), &flags, analysis->scratch);

	for (size_t side = SIDE_COUNT; side--;) {
		const struct setup *setup = &analysis->sides[side].setup;
		const char *answer =
			setup->target ? probe_macro_values(analysis->runner, analysis->launch,
							   setup, &macros, analysis->scratch)
				      : "";

		if (!answer)
			return false;
		read_answer(search, side, answer);
	}
	search->chosen = must(arena_alloc(analysis->scratch, search->names.count, sizeof(bool)));
	return true;
}

static bool suffices(void *context, const bool *chosen)
{
	struct macro_search *search = context;
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (size_t i = 0; i < search->names.count; i++) {
		const char *name = search->names.items[i],
			   *value = search->values[search->model][i];

		if (chosen[i])
			fprintf(out, "#undef %s\n", name);
		if (chosen[i] && value)
			fprintf(out, "#define %s %s\n", name, value);
	}

	struct variation variation = {
		.preamble = text_buffer_close(&buffer, search->analysis->result_arena).data};
	struct tested_fix tested = fix_try_on_both(search->analysis, &variation);
	if (tested.agreement == AGREEMENT_NONE || tested.agreement < search->best.agreement)
		return false;
	search->best = tested;
	return true;
}

static void describe(const struct macro_search *search, struct finding *finding, size_t index)
{
	const struct launch_analysis *analysis = search->analysis;
	const char *name = search->names.items[index], *values[SIDE_COUNT];

	for (size_t side = 0; side < SIDE_COUNT; side++) {
		const char *value = search->values[side][index];

		values[side] = !value ? "not defined" : *value ? value : "defined";
	}
	add_evidence(analysis, finding, "%s is %s on %s, and %s%s on %s", name, values[OTHER],
		     analysis->sides[OTHER].name,
		     analysis->sides[REFERENCE].setup.target ? "" : "must have been ",
		     values[REFERENCE], analysis->sides[REFERENCE].name);
	if (!finding->location.line)
		finding->location = source_find(analysis, name, true);
	if (!finding->location.line)
		finding->location = source_find(analysis, name, false);
}

static void report_finding(const struct macro_search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	struct finding *finding = add_finding(analysis, CAUSE_DEVICE_MACRO, NULL);
	struct string_set names = {0};

	for (size_t i = 0; i < search->names.count; i++)
		if (search->chosen[i]) {
			string_set_add(&names, search->names.items[i], analysis->scratch);
			describe(search, finding, i);
		}
	finding->summary = analysis_printf(
		analysis, "The two sides compile different code, since the source depends on %s.",
		string_set_join(&names, analysis->scratch));
	remedy_from_fix(analysis, finding, &search->best,
			"Take the same branch on both sides, as this patch forces them to");
}

/* Either side may be unable to build the other's branch. */
static void try_imitating(struct macro_search *search)
{
	bool any = false;

	for (size_t i = 0; i < search->names.count; i++) {
		const char *a = search->values[REFERENCE][i], *b = search->values[OTHER][i];

		any |= search->chosen[i] = a && b ? strcmp(a, b) != 0 : a != b;
	}
	for (search->model = 0; any && search->model < SIDE_COUNT; search->model++)
		if (suffices(search, search->chosen)) {
			subset_minimise(search->chosen, search->names.count, suffices, search);
			report_finding(search);
			return;
		}
	add_ruled_out(search->analysis,
		      any ? "The sides still differ with the same predefined macros"
			  : "Both compilers predefine the same for what the source tests");
}

static bool is_reserved(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		if (strncmp(name, reserved[i], strlen(reserved[i])) == 0)
			return true;
	return false;
}

static const char *other_value(const struct launch_analysis *analysis, const char *name,
			       const char *value)
{
	const char *version = analysis->launch->recorded->version;

	if (strcmp(name, "__OPENCL_VERSION__") == 0 &&
	    fnmatch("OpenCL [1-9].[0-9]*", version, 0) == 0)
		return analysis_printf(analysis, "%c%c0", version[strlen("OpenCL ")],
				       version[strlen("OpenCL 1.")]);
	if (strcmp(name, "__OPENCL_C_VERSION__") == 0)
		return value && strcmp(value, "120") == 0 ? "300" : "120";
	return value ? NULL : "1";
}

/* An absent compiler cannot be asked, so each macro that it may have had is turned round. */
static void try_flipping(struct macro_search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	bool is_same_maker = strcmp(analysis->launch->recorded->platform,
				    analysis->sides[OTHER].setup.target->device.platform) == 0;

	for (size_t i = 0; i < search->names.count && runner_time_left(analysis->runner); i++) {
		const char *name = search->names.items[i];

		if (!is_reserved(name))
			continue;
		search->values[REFERENCE][i] =
			other_value(analysis, name, search->values[OTHER][i]);
		search->chosen[i] = true;
		if (suffices(search, search->chosen)) {
			report_finding(search);
			return;
		}
		search->chosen[i] = false;
		if (!analysis->possible_ub && !is_same_maker)
			analysis->possible_ub = analysis_printf(
				analysis, "it tests %s, whose value in the recording is not known",
				name);
	}
}

void try_device_macros(const struct launch_analysis *analysis)
{
	struct macro_search search = {.analysis = analysis};

	if (!analysis->texts.count || !analysis->sides[REFERENCE].outputs ||
	    analysis_has_expected_file(analysis))
		return;
	if (!read_predefined(&search))
		note_skipped(analysis, "the predefined macros", "a compiler does not tell them");
	else if (search.names.count && analysis->sides[REFERENCE].setup.target)
		try_imitating(&search);
	else
		try_flipping(&search);
}
