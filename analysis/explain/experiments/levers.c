#include "analysis/explain/experiments/levers.h"

#include "analysis/explain/analysis.h"

/* The operands come from memory, so that nothing is worked out at compile time. */
static const char habits_source[] = "kernel void " PROBE_KERNEL "(global float *x)\n"
				    "{\n"
				    "	float sum = x[0] * x[1] + x[2], small = x[3] * x[4];\n"
				    "	x[0] = sum;\n"
				    "	x[1] = small;\n"
				    "	for (int i = 5; i < 1024; i++)\n"
				    "		x[i] = x[4] / x[i];\n"
				    "}\n";

struct habits probe_habits(struct inquiry *inquiry, const struct setup *setup,
			   const struct variation *variation)
{
	SCOPED_ARENA(arena);
	float x[1024] = {1 + 0x1p-13f, 1 - 0x1p-13f, -1, 0x1p-126f, 0.5f};
	const size_t first_divisor = 5;

	for (size_t i = first_divisor; i < COUNT_OF(x); i++)
		x[i] = (float)i;

	struct lab_result result =
		lab_probe(inquiry->lab, &inquiry->specimen, setup, variation,
			  &(struct probe){habits_source, .data = {x, sizeof x}}, &arena);
	if (!result.outputs)
		return (struct habits){0};
	memcpy(x, result.outputs->data, sizeof x);

	struct habits habits = {true, x[0] != 0, x[1] == 0, true};
	for (size_t i = first_divisor; i < COUNT_OF(x); i++)
		habits.divides_exactly &= x[i] == 0.5f / (float)i;
	return habits;
}

void offer_measure(struct options *options, size_t way, struct measure measure)
{
	struct measures *measures = &options->ways[way];

	measure.lever = options->lever;
	*APPEND(&options->inquiry->scratch, measures->items, measures->count) = measure;
}

void offer_edits(struct options *options, size_t way, enum site_kind kind, enum treatment treatment)
{
	size_t count;
	const struct site *sites = analysis_sites(inquiry_analysis(options->inquiry), &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == kind && treatment_applies(&sites[i], treatment))
			offer_measure(options, way,
				      (struct measure){.edit = {&sites[i], treatment}});
}

/* A source that cannot be read may have any. */
bool has_site(const struct options *options, enum site_kind kind)
{
	const struct analysis *analysis = inquiry_analysis(options->inquiry);
	size_t count;
	const struct site *sites = analysis_sites(analysis, &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == kind)
			return true;
	return analysis->obstacle;
}

static void append(struct inquiry *inquiry, const char **text, const char *separator,
		   const char *more)
{
	if (more)
		*text = *text ? phrase(inquiry, "%s%s%s", *text, separator, more) : more;
}

static struct texts rewrite(struct inquiry *inquiry, struct measures measures, const bool *chosen)
{
	struct site_edit *edits =
		must(arena_alloc(&inquiry->scratch, measures.count, sizeof *edits));
	size_t count = 0;

	for (size_t i = 0; i < measures.count; i++)
		if ((!chosen || chosen[i]) && measures.items[i].edit.site)
			edits[count++] = measures.items[i].edit;
	return count ? code_rewrite(analysis_code(inquiry_analysis(inquiry)), edits, count,
				    inquiry->keep)
		     : (struct texts){0};
}

/* Without a device, every flag is included. */
static struct variation without_edits(struct inquiry *inquiry, struct measures measures,
				      const bool *chosen, const struct target *target)
{
	struct variation variation = {0};

	for (size_t i = 0; i < measures.count; i++) {
		const struct measure *measure = &measures.items[i];

		if ((chosen && !chosen[i]) || (target && (target->device.single_fp_config &
							  measure->needs) != measure->needs))
			continue;
		append(inquiry, &variation.added_flags, " ", measure->added_flag);
		append(inquiry, &variation.dropped_flags, " ", measure->dropped_flag);
		append(inquiry, &variation.preamble, "", measure->preamble);
	}
	return variation;
}

struct cure measures_cure(struct inquiry *inquiry, struct measures measures, const bool *chosen)
{
	struct texts texts = rewrite(inquiry, measures, chosen);
	struct cure cure = {0};

	for (size_t i = 0; i < PARTIES; i++) {
		cure.setups[i] = inquiry->parties[i].setup;
		cure.variations[i] =
			without_edits(inquiry, measures, chosen, cure.setups[i].target);
		cure.variations[i].texts = texts;
	}
	return cure;
}

const char *measures_action(struct inquiry *inquiry, struct measures measures, const bool *chosen)
{
	struct variation variation = without_edits(inquiry, measures, chosen, NULL);
	struct sentences steps = {0};
	bool has_edits = false;

	for (size_t i = 0; i < measures.count; i++)
		has_edits |= (!chosen || chosen[i]) && measures.items[i].edit.site;
	if (variation.added_flags || variation.dropped_flags)
		sentences_add(
			&steps,
			rebuilding_text(inquiry, variation.added_flags, variation.dropped_flags),
			&inquiry->scratch);
	if (variation.preamble)
		sentences_add(&steps,
			      phrase(inquiry, "begin the source with %.*s",
				     (int)strcspn(variation.preamble, "\n"), variation.preamble),
			      &inquiry->scratch);
	if (has_edits)
		sentences_add(&steps, "apply this patch", &inquiry->scratch);
	return capitalised(inquiry, sentences_join(&steps, &inquiry->scratch));
}
