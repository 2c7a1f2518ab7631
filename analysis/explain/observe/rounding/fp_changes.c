#include "analysis/explain/observe/rounding/fp_changes.h"

#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/relaxing_flags.h"
#include "analysis/explain/observe/rounding/fp_probe.h"
#include "lib/driver/driver.h"
#include "lib/program/build_source.h"

#define FLUSH "-cl-denorms-are-zero"

struct offer {
	const struct launch_analysis *analysis;
	enum freedom freedom;
	struct fp_options options;
};

void fp_changes_append(struct fp_changes *changes, struct fp_change change, struct arena *arena)
{
	*APPEND(arena, changes->items, changes->count) = change;
}

static void offer_change(struct offer *offer, size_t alternative, struct fp_change change)
{
	change.freedom = offer->freedom;
	fp_changes_append(&offer->options.alternatives[alternative], change,
			  offer->analysis->scratch);
}

/* Offers an edit for each site of this kind to which it applies. */
static void offer_edits(struct offer *offer, size_t alternative, enum site_kind kind,
			enum edit_kind edit_kind)
{
	size_t count;
	const struct site *sites =
		instrumented_pair_sites(analysis_instrumented_pair(offer->analysis), &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == kind && site_edit_applies(&sites[i], edit_kind))
			offer_change(offer, alternative,
				     (struct fp_change){.edit = {&sites[i], edit_kind}});
}

/* A source that cannot be read may have any. */
static bool has_site(const struct offer *offer, enum site_kind kind)
{
	const struct instrumented_pair *instrumented = analysis_instrumented_pair(offer->analysis);
	size_t count;
	const struct site *sites = instrumented_pair_sites(instrumented, &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == kind)
			return true;
	return instrumented->reason;
}

static bool has_flag(const struct offer *offer, const char *flag)
{
	struct flags flags = analysis_flags(offer->analysis, &offer->analysis->sides[OTHER].setup);

	for (size_t i = 0; i < flags.count; i++)
		if (strcmp(flags.items[i].text, flag) == 0)
			return true;
	return false;
}

static void offer_strict_flags(struct offer *offer)
{
	/* What a tool or a driver may have added in the recording without leaving a trace. */
	static const char *const hidden[] = {"-cl-fast-relaxed-math", OPT_DISABLE,
					     "-cl-single-precision-constant"};
	const struct launch_analysis *analysis = offer->analysis;
	const struct setup *other = &analysis->sides[OTHER].setup;
	struct flags flags = relaxing_flags(analysis, other);

	for (size_t i = 0; i < flags.count; i++)
		if (!strstr(flags.items[i].name, "denorm"))
			offer_change(offer, 0,
				     (struct fp_change){.dropped_flag = flags.items[i].text});
	if (analysis->sides[REFERENCE].setup.target || analysis_has_expected_file(analysis) ||
	    strcmp(analysis->launch->recorded->platform, other->target->device.platform) != 0)
		return;
	for (size_t i = 0; i < COUNT_OF(hidden); i++)
		offer_change(offer, i + 1, (struct fp_change){.added_flag = hidden[i]});
}

/* A device may flush denormals unasked, and may ignore the flag that asks for it. */
static void offer_same_flushing(struct offer *offer)
{
	const struct launch_analysis *analysis = offer->analysis;
	const struct setup *reference = &analysis->sides[REFERENCE].setup;

	if (has_flag(offer, FLUSH)) {
		offer_change(offer, 0, (struct fp_change){.dropped_flag = FLUSH});
		return;
	}
	offer_change(offer, 0, (struct fp_change){.added_flag = FLUSH});
	/*
	 * Between sides that are alike, flushing on one only would make a difference of its own. An
	 * empty alternative then keeps the flag out of any combination.
	 */
	if (!reference->target || relaxing_flags(analysis, reference).count ||
	    probe_fp_behaviour(analysis, reference, NULL).flushes ==
		    probe_fp_behaviour(analysis, &analysis->sides[OTHER].setup, NULL).flushes)
		offer->options.most_reliable = 1;
}

static void offer_same_fusing(struct offer *offer)
{
	const struct fp_change pragma = {.preamble = NO_CONTRACTION};

	if (has_site(offer, SITE_FUSABLE))
		offer_change(offer, 0, pragma);
	offer_edits(offer, 0, SITE_MAD, EDIT_FUSE);

	/* For a source that switches contraction on itself. */
	offer_edits(offer, SITE_BY_SITE, SITE_FUSABLE, EDIT_SPLIT);
	offer_edits(offer, SITE_BY_SITE, SITE_MAD, EDIT_SPLIT);

	/* Without the recording device, each way that it may have computed mad() must be tried. */
	if (offer->analysis->sides[REFERENCE].setup.target)
		return;
	offer_edits(offer, 2, SITE_MAD, EDIT_FUSE);
	offer_edits(offer, 3, SITE_MAD, EDIT_SPLIT);
	/* A compiler that fuses across statements obeys only a file-wide pragma. */
	offer_edits(offer, 4, SITE_MAD, EDIT_SPLIT);
	if (offer->options.alternatives[4].count)
		offer_change(offer, 4, pragma);
}

static void prefer_edits(struct offer *offer)
{
	if (offer->options.alternatives[SITE_BY_SITE].count)
		offer->options.most_reliable = SITE_BY_SITE;
}

static void offer_ordinary_functions(struct offer *offer)
{
	offer_edits(offer, 0, SITE_APPROXIMATE, EDIT_PRECISE);
	offer_edits(offer, SITE_BY_SITE, SITE_APPROXIMATE, EDIT_WIDEN);
	prefer_edits(offer);
}

/* NVIDIA's compiler takes neither the flag nor double, unasked, in a language before 1.2. */
static void offer_newer_language(struct offer *offer, size_t alternative)
{
	static const char *const older[] = {"-cl-std=CL1.0", "-cl-std=CL1.1"};

	for (size_t i = 0; i < COUNT_OF(older); i++)
		if (offer->options.alternatives[alternative].count && has_flag(offer, older[i]))
			offer_change(offer, alternative,
				     (struct fp_change){.added_flag = "-cl-std=CL1.2",
							.dropped_flag = older[i]});
}

static void offer_correct_rounding(struct offer *offer)
{
	if (has_site(offer, SITE_DIVISION) || has_site(offer, SITE_SQRT))
		offer_change(
			offer, 0,
			(struct fp_change){.added_flag = "-cl-fp32-correctly-rounded-divide-sqrt",
					   .needs = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT});
	offer_edits(offer, SITE_BY_SITE, SITE_DIVISION, EDIT_WIDEN);
	offer_edits(offer, SITE_BY_SITE, SITE_SQRT, EDIT_WIDEN);
	offer_edits(offer, SITE_BY_SITE, SITE_FUNCTION, EDIT_WIDEN);
	offer_newer_language(offer, 0);
	offer_newer_language(offer, SITE_BY_SITE);
	prefer_edits(offer);
}

/* Beyond rounding, it would be a miscompilation that the flag mends. */
static void offer_no_optimiser(struct offer *offer)
{
	if (!analysis_has_expected_file(offer->analysis) &&
	    !difference_is_beyond_rounding(offer->analysis->difference))
		offer_change(offer, 0, (struct fp_change){.added_flag = OPT_DISABLE});
}

struct fp_options fp_options_for(const struct launch_analysis *analysis, enum freedom freedom)
{
	static void (*const offers[FREEDOMS])(struct offer *) = {
		[FREEDOM_RELAXING_FLAGS] = offer_strict_flags,
		[FREEDOM_DENORMALS] = offer_same_flushing,
		[FREEDOM_CONTRACTION] = offer_same_fusing,
		[FREEDOM_APPROXIMATIONS] = offer_ordinary_functions,
		[FREEDOM_ACCURACY] = offer_correct_rounding,
		[FREEDOM_OPTIMISER] = offer_no_optimiser,
	};
	struct offer offer = {analysis, .freedom = freedom};

	offers[freedom](&offer);
	return offer.options;
}

static void append(const struct launch_analysis *analysis, const char **text, const char *separator,
		   const char *more)
{
	if (more)
		*text = *text ? analysis_printf(analysis, "%s%s%s", *text, separator, more) : more;
}

static struct program_texts edited_texts(const struct launch_analysis *analysis,
					 struct fp_changes changes)
{
	struct site_edit *edits = NULL;
	size_t count = 0;

	for (size_t i = 0; i < changes.count; i++)
		if (changes.items[i].edit.site)
			*APPEND(analysis->scratch, edits, count) = changes.items[i].edit;
	if (!count)
		return (struct program_texts){0};
	return code_edit_sites(instrumented_pair_code(analysis_instrumented_pair(analysis)), edits,
			       count, analysis->result_arena);
}

struct fix fp_changes_fix(const struct launch_analysis *analysis, struct fp_changes changes)
{
	struct program_texts texts = edited_texts(analysis, changes);
	struct fix fix = {0};

	for (size_t side = 0; side < SIDE_COUNT; side++) {
		const struct target *target = analysis->sides[side].setup.target;
		struct variation *variation = &fix.variations[side];

		fix.setups[side] = analysis->sides[side].setup;
		variation->texts = texts;
		for (size_t i = 0; target && i < changes.count; i++) {
			const struct fp_change *change = &changes.items[i];

			if (change->needs & ~target->device.single_fp_config)
				continue;
			append(analysis, &variation->added_flags, " ", change->added_flag);
			append(analysis, &variation->dropped_flags, " ", change->dropped_flag);
			append(analysis, &variation->preamble, "", change->preamble);
		}
	}
	return fix;
}
