/* Finds the macros that the two compilers predefine differently, and makes them the same. */
#include "lib/clc/source/macros.h"
#include <fnmatch.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/remedy.h"
#include "analysis/explain/source.h"
#include "lib/util/buffer.h"

/* These describe a device, and can matter outside an #if too. */
static const char *const descriptive[] = {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__",
					  "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__"};
/* How the names start that a compiler may predefine. */
static const char *const reserved[] = {"__", "cl_", "FP_FAST_FMA"};

struct census {
	struct inquiry *inquiry;
	/* The names that the source depends on, and each party's definitions; NULL for none. */
	struct sentences names;
	const char **values[PARTIES];
	bool *chosen;
	/* The party whose definitions both get, and the best that came of it. */
	size_t model;
	struct trial best;
};

static struct texts texts_to_search(struct inquiry *inquiry)
{
	struct texts texts = {
		must(arena_alloc(&inquiry->scratch, inquiry->texts.count + 1, sizeof(struct text))),
		inquiry->texts.count + 1};
	const char *more = "";

	for (size_t i = 0; i < COUNT_OF(descriptive); i++)
		if (source_mentions(inquiry, descriptive[i]))
			more = phrase(inquiry, "%s#if %s\n", more, descriptive[i]);
	memcpy(texts.items + 1, inquiry->texts.items, inquiry->texts.count * sizeof *texts.items);
	texts.items->bytes = (struct bytes){more, strlen(more)};
	return texts;
}

/* The answer has an #undef for each name, and then a #define for some. */
static void read_answer(struct census *census, size_t party, const char *answer)
{
	struct arena *arena = &census->inquiry->scratch;
	char *lines = must(arena_strdup(arena, answer));

	for (char *line; (line = strsep(&lines, "\n"));) {
		const char *verb = strsep(&line, " "), *name = strsep(&line, " ");

		if (name && strcmp(verb, "#undef") == 0) {
			sentences_add(&census->names, name, arena);
			continue;
		}
		if (!census->values[party])
			census->values[party] =
				must(arena_alloc(arena, census->names.count, sizeof(char *)));
		for (size_t i = 0; name && line && i < census->names.count; i++)
			if (strcmp(census->names.items[i], name) == 0)
				census->values[party][i] = line;
	}
}

static bool take_census(struct census *census)
{
	struct inquiry *inquiry = census->inquiry;
	struct flags flags = inquiry_flags(inquiry, &inquiry->parties[OTHER].setup);
	CLEANUP(macros_free)
	struct macros macros = macros_collect(texts_to_search(inquiry), &flags, &inquiry->scratch);

	for (size_t party = PARTIES; party--;) {
		const struct setup *setup = &inquiry->parties[party].setup;
		const char *answer =
			setup->target ? macros_predefined(&macros, inquiry->lab, &inquiry->specimen,
							  setup, &inquiry->scratch)
				      : "";

		if (!answer)
			return false;
		read_answer(census, party, answer);
	}
	census->chosen = must(arena_alloc(&inquiry->scratch, census->names.count, sizeof(bool)));
	return true;
}

static bool suffices(void *context, const bool *chosen)
{
	struct census *census = context;
	struct buffer buffer;
	FILE *out = buffer_open(&buffer);

	for (size_t i = 0; i < census->names.count; i++) {
		const char *name = census->names.items[i],
			   *value = census->values[census->model][i];

		if (chosen[i])
			fprintf(out, "#undef %s\n", name);
		if (chosen[i] && value)
			fprintf(out, "#define %s %s\n", name, value);
	}

	struct variation variation = {.preamble =
					      buffer_close(&buffer, census->inquiry->keep).data};
	struct trial trial = remedy_try(census->inquiry, &variation);
	if (trial.nearness == FAR || trial.nearness < census->best.nearness)
		return false;
	census->best = trial;
	return true;
}

static void describe(const struct census *census, struct finding *finding, size_t index)
{
	struct inquiry *inquiry = census->inquiry;
	const char *name = census->names.items[index], *values[PARTIES];

	for (size_t party = 0; party < PARTIES; party++) {
		const char *value = census->values[party][index];

		values[party] = !value ? "not defined" : *value ? value : "defined";
	}
	testify(inquiry, finding, "%s is %s on %s, and %s%s on %s", name, values[OTHER],
		inquiry->parties[OTHER].name,
		inquiry->parties[REFERENCE].setup.target ? "" : "must have been ",
		values[REFERENCE], inquiry->parties[REFERENCE].name);
	if (!finding->place.line)
		finding->place = source_find(inquiry, name, true);
	if (!finding->place.line)
		finding->place = source_find(inquiry, name, false);
}

static void accuse(const struct census *census)
{
	struct inquiry *inquiry = census->inquiry;
	struct finding *finding = conclude(inquiry, CAUSE_DEVICE_MACRO, NULL);
	struct sentences names = {0};

	for (size_t i = 0; i < census->names.count; i++)
		if (census->chosen[i]) {
			sentences_add(&names, census->names.items[i], &inquiry->scratch);
			describe(census, finding, i);
		}
	finding->verdict = phrase(
		inquiry, "The two sides compile different code, since the source depends on %s.",
		sentences_join(&names, &inquiry->scratch));
	remedy_adopt(inquiry, finding, &census->best,
		     "Take the same branch on both sides, as this patch forces them to");
}

/* Either side may be unable to build the other's branch. */
static void try_imitating(struct census *census)
{
	bool any = false;

	for (size_t i = 0; i < census->names.count; i++) {
		const char *a = census->values[REFERENCE][i], *b = census->values[OTHER][i];

		any |= census->chosen[i] = a && b ? strcmp(a, b) != 0 : a != b;
	}
	for (census->model = 0; any && census->model < PARTIES; census->model++)
		if (suffices(census, census->chosen)) {
			subset_minimise(census->chosen, census->names.count, suffices, census);
			accuse(census);
			return;
		}
	exclude(census->inquiry,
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

static const char *other_value(struct inquiry *inquiry, const char *name, const char *value)
{
	const char *version = inquiry->specimen.recorded->version;

	if (strcmp(name, "__OPENCL_VERSION__") == 0 &&
	    fnmatch("OpenCL [1-9].[0-9]*", version, 0) == 0)
		return phrase(inquiry, "%c%c0", version[strlen("OpenCL ")],
			      version[strlen("OpenCL 1.")]);
	if (strcmp(name, "__OPENCL_C_VERSION__") == 0)
		return value && strcmp(value, "120") == 0 ? "300" : "120";
	return value ? NULL : "1";
}

/* An absent compiler cannot be asked, so each macro that it may have had is turned round. */
static void try_flipping(struct census *census)
{
	struct inquiry *inquiry = census->inquiry;
	bool is_same_maker = strcmp(inquiry->specimen.recorded->platform,
				    inquiry->parties[OTHER].setup.target->device.platform) == 0;

	for (size_t i = 0; i < census->names.count && lab_time_left(inquiry->lab); i++) {
		const char *name = census->names.items[i];

		if (!is_reserved(name))
			continue;
		census->values[REFERENCE][i] = other_value(inquiry, name, census->values[OTHER][i]);
		census->chosen[i] = true;
		if (suffices(census, census->chosen)) {
			accuse(census);
			return;
		}
		census->chosen[i] = false;
		if (!inquiry->doubt && !is_same_maker)
			inquiry->doubt = phrase(
				inquiry, "it tests %s, whose value in the recording is not known",
				name);
	}
}

void try_device_macros(struct inquiry *inquiry)
{
	struct census census = {.inquiry = inquiry};

	if (!inquiry->texts.count || !inquiry->parties[REFERENCE].outputs ||
	    inquiry_has_expectation(inquiry))
		return;
	if (!take_census(&census))
		admit_gap(inquiry, "the predefined macros", "a compiler does not tell them");
	else if (census.names.count && inquiry->parties[REFERENCE].setup.target)
		try_imitating(&census);
	else
		try_flipping(&census);
}
