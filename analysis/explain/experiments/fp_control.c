/* What the floating-point controls share: the probe, and turning their changes into a fix. */
#include "analysis/explain/experiments/fp_control.h"

#include "analysis/explain/observe/instrumented_pair.h"

/* The operands come from memory, so that nothing is worked out at compile time. */
static const char behaviour_source[] =
	"kernel void " PROBE_KERNEL "(global float *x)\n"
	"{\n"
	"	float sum = x[0] * x[1] + x[2], small = x[3] * x[4];\n"
	"	x[0] = sum;\n"
	"	x[1] = small;\n"
	"	for (int i = 5; i < 1024; i++)\n"
	"		x[i] = x[4] / x[i];\n"
	"}\n";

struct fp_behaviour probe_fp_behaviour(const struct launch_analysis *analysis,
				       const struct setup *setup, const struct variation *variation)
{
	SCOPED_ARENA(arena);
	float x[1024] = {1 + 0x1p-13f, 1 - 0x1p-13f, -1, 0x1p-126f, 0.5f};
	const size_t first_divisor = 5;

	for (size_t i = first_divisor; i < COUNT_OF(x); i++)
		x[i] = (float)i;

	struct execution result =
		runner_probe(analysis->runner, analysis->launch, setup, variation,
			     &(struct probe){behaviour_source, .data = {x, sizeof x}}, &arena);
	if (!result.outputs)
		return (struct fp_behaviour){0};
	memcpy(x, result.outputs->data, sizeof x);

	struct fp_behaviour behaviour = {true, x[0] != 0, x[1] == 0, true};
	for (size_t i = first_divisor; i < COUNT_OF(x); i++)
		behaviour.divides_exactly &= x[i] == 0.5f / (float)i;
	return behaviour;
}

void offer_change(struct fp_options *options, size_t alternative, struct fp_change change)
{
	struct fp_changes *changes = &options->alternatives[alternative];

	change.control = options->control;
	*APPEND(options->analysis->scratch, changes->items, changes->count) = change;
}

void offer_edits(struct fp_options *options, size_t alternative, enum site_kind kind,
		 enum edit_kind edit_kind)
{
	size_t count;
	const struct site *sites =
		instrumented_pair_sites(analysis_instrumented_pair(options->analysis), &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == kind && site_edit_applies(&sites[i], edit_kind))
			offer_change(options, alternative,
				     (struct fp_change){.edit = {&sites[i], edit_kind}});
}

/* A source that cannot be read may have any. */
bool has_site(const struct fp_options *options, enum site_kind kind)
{
	const struct instrumented_pair *facts = analysis_instrumented_pair(options->analysis);
	size_t count;
	const struct site *sites = instrumented_pair_sites(facts, &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == kind)
			return true;
	return facts->reason;
}

static void append(const struct launch_analysis *analysis, const char **text, const char *separator,
		   const char *more)
{
	if (more)
		*text = *text ? analysis_printf(analysis, "%s%s%s", *text, separator, more) : more;
}

static struct program_texts rewrite(const struct launch_analysis *analysis,
				    struct fp_changes changes, const bool *chosen)
{
	struct site_edit *edits =
		must(arena_alloc(analysis->scratch, changes.count, sizeof *edits));
	size_t count = 0;

	for (size_t i = 0; i < changes.count; i++)
		if ((!chosen || chosen[i]) && changes.items[i].edit.site)
			edits[count++] = changes.items[i].edit;
	return count ? code_edit_sites(instrumented_pair_code(analysis_instrumented_pair(analysis)),
				       edits, count, analysis->result_arena)
		     : (struct program_texts){0};
}

/* Without a device, every flag is included. */
static struct variation without_edits(const struct launch_analysis *analysis,
				      struct fp_changes changes, const bool *chosen,
				      const struct target *target)
{
	struct variation variation = {0};

	for (size_t i = 0; i < changes.count; i++) {
		const struct fp_change *change = &changes.items[i];

		if ((chosen && !chosen[i]) ||
		    (target && (target->device.single_fp_config & change->needs) != change->needs))
			continue;
		append(analysis, &variation.added_flags, " ", change->added_flag);
		append(analysis, &variation.dropped_flags, " ", change->dropped_flag);
		append(analysis, &variation.preamble, "", change->preamble);
	}
	return variation;
}

struct fix fp_changes_fix(const struct launch_analysis *analysis, struct fp_changes changes,
			  const bool *chosen)
{
	struct program_texts texts = rewrite(analysis, changes, chosen);
	struct fix fix = {0};

	for (size_t i = 0; i < SIDE_COUNT; i++) {
		fix.setups[i] = analysis->sides[i].setup;
		fix.variations[i] = without_edits(analysis, changes, chosen, fix.setups[i].target);
		fix.variations[i].texts = texts;
	}
	return fix;
}

const char *fp_changes_text(const struct launch_analysis *analysis, struct fp_changes changes,
			    const bool *chosen)
{
	struct variation variation = without_edits(analysis, changes, chosen, NULL);
	struct string_set steps = {0};
	bool has_edits = false;

	for (size_t i = 0; i < changes.count; i++)
		has_edits |= (!chosen || chosen[i]) && changes.items[i].edit.site;
	if (variation.added_flags || variation.dropped_flags)
		string_set_add(
			&steps,
			flag_change_text(analysis, variation.added_flags, variation.dropped_flags),
			analysis->scratch);
	if (variation.preamble)
		string_set_add(&steps,
			       analysis_printf(analysis, "begin the source with %.*s",
					       (int)strcspn(variation.preamble, "\n"),
					       variation.preamble),
			       analysis->scratch);
	if (has_edits)
		string_set_add(&steps, "apply this patch", analysis->scratch);
	return capitalised(analysis, string_set_join(&steps, analysis->scratch));
}
