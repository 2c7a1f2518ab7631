/* Finds the macros that the two compilers predefine differently, and makes them the same. */
#include <fnmatch.h>

#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/subset.h"
#include "lib/util/text_buffer.h"
#include "replay/runner/macro_probe.h"

/* These describe a device, and can matter outside an #if too. */
static const char *const descriptive[] = {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__",
					  "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__"};
/* How the names start that a compiler may predefine. */
static const char *const reserved[] = {"__", "cl_", "FP_FAST_FMA"};
/* These start alike, but are words of the language. */
static const char keywords[] =
	"__global __local __constant __private __generic __kernel __read_only __write_only "
	"__read_write __attribute__ __attribute __inline __inline__ __restrict __restrict__ "
	"__volatile __volatile__ __const __const__ __asm __asm__ __typeof __typeof__ __alignof__";

struct macro_search {
	const struct launch_analysis *analysis;
	/* The names that the source depends on, and each side's definitions; NULL if absent. */
	struct string_set names;
	const char **values[SIDE_COUNT];
	/* Whether the reference's definition is known, and whether a fix sets the macro. */
	bool *is_known, *chosen;
	/* The side whose definitions both sides get, and the best fix so far. */
	size_t model;
	struct tested_fix best;
	/* Whether the last trial made the other side fail, or changed its result. */
	bool has_effect;
};

static struct program_texts texts_to_search(const struct launch_analysis *analysis)
{
	struct program_texts texts = {must(arena_alloc(analysis->scratch, analysis->texts.count + 1,
						       sizeof(struct program_text))),
				      analysis->texts.count + 1};
	const char *more = "";

	for (size_t i = 0; i < COUNT_OF(descriptive); i++)
		if (source_find(analysis, descriptive[i], false).line)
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
	search->is_known = must(arena_alloc(analysis->scratch, search->names.count, sizeof(bool)));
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
	search->has_effect = tested.reason || tested.has_effect[OTHER];
	if (tested.agreement == AGREEMENT_NONE || tested.agreement < search->best.agreement)
		return false;
	search->best = tested;
	return true;
}

static bool is_reserved(const char *name)
{
	if (has_word(keywords, name))
		return false;
	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		if (strncmp(name, reserved[i], strlen(reserved[i])) == 0)
			return true;
	return false;
}

static bool device_lists(const struct device *device, const char *name)
{
	return has_word(device->extensions, name) || has_word(device->features, name);
}

/* Whether the device's list of extensions tells if the macro is defined. */
static bool is_extension(const struct device *device, const char *name)
{
	return device->extensions && *device->extensions &&
	       strncmp(name, "cl_", strlen("cl_")) == 0;
}

/* An absent compiler cannot be asked, but the capture has its device's version and extensions. */
static void read_recorded_device(struct macro_search *search, size_t index)
{
	const struct launch_analysis *analysis = search->analysis;
	const struct device *recorded = analysis->launch->recorded;
	const char *name = search->names.items[index], *own = search->values[OTHER][index];
	const char **value = &search->values[REFERENCE][index];

	search->is_known[index] = true;
	if (device_lists(recorded, name)) {
		*value = own ? own : "1";
	} else if (device_lists(&analysis->sides[OTHER].setup.target->device, name) ||
		   (!own && is_extension(recorded, name))) {
		*value = NULL;
	} else if (strcmp(name, "__OPENCL_VERSION__") == 0 &&
		   fnmatch("OpenCL [1-9].[0-9]*", recorded->version, 0) == 0) {
		*value = analysis_printf(analysis, "%c%c0", recorded->version[strlen("OpenCL ")],
					 recorded->version[strlen("OpenCL 1.")]);
	} else {
		*value = own;
		search->is_known[index] = false;
	}
}

/* Either side may be unable to build the other's branch, so each is tried as the model. */
static bool imitate(struct macro_search *search)
{
	size_t models = search->analysis->sides[REFERENCE].setup.target ? SIDE_COUNT : 1;
	bool any = false;

	for (size_t i = 0; i < search->names.count; i++) {
		const char *a = search->values[REFERENCE][i], *b = search->values[OTHER][i];

		search->chosen[i] = search->is_known[i] && (a && b ? strcmp(a, b) != 0 : a != b);
		any |= search->chosen[i];
	}
	for (search->model = REFERENCE; any && search->model < models; search->model++)
		if (suffices(search, search->chosen)) {
			subset_minimise(search->chosen, search->names.count, suffices, search);
			return true;
		}
	return false;
}

static const char *flipped_value(const char *name, const char *value)
{
	if (strcmp(name, "__OPENCL_C_VERSION__") == 0 || strcmp(name, "__OPENCL_VERSION__") == 0)
		return value && strcmp(value, "120") == 0 ? "300" : "120";
	return value ? NULL : "1";
}

/* Turns round each macro whose value on the reference is not known, one at a time. */
static bool flip(struct macro_search *search, struct same_macros_fact *fact)
{
	search->model = REFERENCE;
	for (size_t i = 0; i < search->names.count; i++) {
		const char *name = search->names.items[i];

		if (search->is_known[i] || !is_reserved(name))
			continue;
		search->values[REFERENCE][i] = flipped_value(name, search->values[OTHER][i]);
		search->chosen[i] = true;
		if (suffices(search, search->chosen)) {
			subset_minimise(search->chosen, search->names.count, suffices, search);
			return true;
		}
		search->chosen[i] = false;
		if (!fact->unknown)
			fact->unknown = analysis_printf(search->analysis, "%s", name);
	}
	return false;
}

static struct differing_macro describe(const struct macro_search *search, size_t index)
{
	const struct launch_analysis *analysis = search->analysis;
	const char *name = search->names.items[index];
	struct differing_macro macro = {analysis_printf(analysis, "%s", name),
					.is_inferred = !search->is_known[index],
					.location = source_find(analysis, name, true)};

	for (size_t side = 0; side < SIDE_COUNT; side++)
		if (search->values[side][index])
			macro.values[side] =
				analysis_printf(analysis, "%s", search->values[side][index]);
	if (!macro.location.line)
		macro.location = source_find(analysis, name, false);
	return macro;
}

void observe_same_macros(const struct launch_analysis *analysis, struct same_macros_fact *fact)
{
	struct macro_search search = {.analysis = analysis};
	bool is_absent = !analysis->sides[REFERENCE].setup.target;

	if (!read_predefined(&search)) {
		fact->fact.reason = "a compiler does not tell them";
		return;
	}
	for (size_t i = 0; i < search.names.count; i++)
		if (!is_absent)
			search.is_known[i] = true;
		else if (!analysis_has_expected_file(analysis))
			read_recorded_device(&search, i);

	bool agree = imitate(&search);
	fact->changes_other_side = !agree && is_absent && search.has_effect;
	fact->fact.answer = yes_or_no(agree || flip(&search, fact));
	for (size_t i = 0; i < search.names.count; i++)
		if (search.chosen[i])
			*APPEND(analysis->result_arena, fact->macros, fact->macro_count) =
				describe(&search, i);
	if (fact->macro_count)
		fact->fact.location = fact->macros->location;
	if (IS_YES(fact))
		fact->remedy = remedy_from_fix(analysis, &search.best);
}
