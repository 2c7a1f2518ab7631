/* Puts the severity of a difference into a few words. lib/compare/severity.h decides the level. */
#include "lib/base/number.h"
#include "lib/compare/severity.h"
#include "lib/util/util.h"
#include "tools/view/difference.h"

const char *fraction_text(double fraction, struct arena *arena)
{
	if (fraction >= 10)
		return must(arena_printf(arena, "%.3g times", fraction));
	if (fraction >= 0.001)
		return must(
			arena_printf(arena, "%.*g%%", fraction < 0.995 ? 2 : 3, 100 * fraction));
	return must(arena_printf(arena, "%.2g", fraction));
}

const char *of_peak_text(double fraction, struct arena *arena)
{
	return must(arena_printf(arena, "%s%s the peak", fraction_text(fraction, arena),
				 fraction >= 10 ? "" : " of"));
}

static const char *nonfinite_text(const struct comparison *c, struct arena *arena)
{
	const struct {
		uint64_t count;
		const char *what;
	} changes[] = {
		{c->new_nan, "new NaN"},
		{c->new_inf, "new Inf"},
		{c->lost_nan, "NaN became finite"},
		{c->lost_inf, "Inf became finite"},
	};
	const char *text = NULL;

	for (size_t i = 0; i < COUNT_OF(changes); i++)
		if (changes[i].count)
			text = must(arena_printf(
				arena, "%s%s%s %s", text ? text : "", text ? ", " : "",
				number_grouped(changes[i].count).text, changes[i].what));
	return text;
}

static const char *non_float_text(const struct comparison *c, struct arena *arena)
{
	if (c->worst.leaf->kind == TYPE_BYTE)
		return "bytes of unknown type differ";
	if (c->worst.leaf->kind == TYPE_POINTER)
		return "pointers differ";
	return must(arena_printf(arena, "%s differ by up to %s",
				 c->differing_exact ? "integers" : "channel values",
				 number_grouped(c->max_ulp).text));
}

static const char *bits_only_text(const struct comparison *c)
{
	if (!c->zero_signs)
		return "only the bits inside NaNs differ";
	if (!c->nan_payloads)
		return "only the signs of zeros differ";
	return "only the signs of zeros and the bits inside NaNs differ";
}

static const char *float_text(const struct comparison *c, struct arena *arena)
{
	const char *of_peak = of_peak_text(c->max_of_peak, arena);

	switch (comparison_float_level(c)) {
	case FLOAT_LEVEL_BITS_ONLY:
		return bits_only_text(c);
	case FLOAT_LEVEL_DENORMALS_ONLY:
		return "denormals only: one side has zero for them";
	case FLOAT_LEVEL_ROUNDING:
		return must(arena_printf(arena, "rounding level: at most %s ULP",
					 number_grouped(c->max_ulp).text));
	case FLOAT_LEVEL_TINY:
		return must(arena_printf(arena, "tiny: at most %s; many ULP only in small values",
					 of_peak));
	case FLOAT_LEVEL_SMALL:
		return must(arena_printf(arena, "small: up to %s", of_peak));
	case FLOAT_LEVEL_LARGE:
		return must(arena_printf(arena, "large: up to %s", of_peak));
	case FLOAT_LEVEL_ZERO_PEAK:
		return must(arena_printf(arena, "up to %.3g where all was zero", c->max_abs));
	case FLOAT_LEVEL_SUSPECT_PEAK:
		break;
	}
	return must(arena_printf(arena, "relative error up to %.2g, beside a peak of %.2g",
				 c->max_rel, c->peak));
}

static const char *printed_lines_text(const struct difference *difference, struct arena *arena)
{
	const struct text_difference *text = difference->text;
	uint64_t differing = difference->comparison.differing_exact;

	if (!text->lines[0] || !text->lines[1])
		return must(arena_printf(arena, "%s printed line%s on one side only",
					 number_grouped(differing).text,
					 differing == 1 ? "" : "s"));
	return must(arena_printf(
		arena, "%s of %s printed line%s differ%s", number_grouped(differing).text,
		number_grouped(difference->comparison.elements).text,
		difference->comparison.elements == 1 ? "" : "s", differing == 1 ? "s" : ""));
}

const char *severity_text(const struct difference *difference, struct arena *arena)
{
	const struct comparison *c = &difference->comparison;
	const char *nonfinite = nonfinite_text(c, arena);

	if (difference->text)
		return printed_lines_text(difference, arena);
	if (difference->unmeasured)
		return must(arena_printf(arena, "%s within %s of %s; not measured",
					 difference->unmeasured->is_certain ? "bits differ"
									    : "may differ",
					 number_size(difference->unmeasured->bytes).text,
					 number_size(difference->typed_arg.size).text));
	if (!c->differing)
		return "only padding differs";
	if (nonfinite)
		return nonfinite;
	if (!c->differing_floats)
		return non_float_text(c, arena);
	if (c->differing_floats == c->differing_values)
		return float_text(c, arena);

	uint64_t exact = c->differing_values - c->differing_floats;
	return must(arena_printf(arena, "%s non-float value%s, and floats too",
				 number_grouped(exact).text, exact == 1 ? " differs" : "s differ"));
}
