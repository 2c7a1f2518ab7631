/*
 * A peak is *usual* if it is at most twice the largest in the first half of the series up to it. A
 * level that holds, swings or grows steadily stays usual. A blow-up starts after the last usual
 * peak before the top.
 */
#include "analysis/nonfinite/blow_up.h"

#include <math.h>

#include "lib/util/util.h"

#define USUAL_GROWTH 2
/* A field that spreads from nothing also grows fast, so the top must be large in itself. */
#define LARGE_PEAK 1e9
#define LARGE_GROWTH 1e6
/* Less will do if an overflow follows, since a half has no room for more. */
#define GROWTH_BEFORE_OVERFLOW 1e3
/* Growth in fewer steps than these, each by at least USUAL_GROWTH, is a jump to other data. */
#define LEAST_STEPS 3

void peak_series_add(struct peak_series *series, uint64_t launch, double peak, bool is_finite,
		     struct arena *arena)
{
	if (series->has_overflowed)
		return;
	series->has_overflowed = !is_finite && series->count;
	if (peak > 0)
		*APPEND(arena, series->peaks, series->count) = (struct launch_peak){launch, peak};
}

static size_t last_usual(const struct launch_peak *peaks, size_t top)
{
	size_t usual = 0;
	double level = 0;

	for (size_t i = 0; i <= top; i++) {
		level = fmax(level, peaks[i / 2].peak);
		if (peaks[i].peak <= USUAL_GROWTH * level)
			usual = i;
	}
	return usual;
}

bool peak_series_blows_up(const struct peak_series *series, struct blow_up *blow_up)
{
	const struct launch_peak *peaks = series->peaks;
	size_t top = 0, steps = 0;

	if (!series->count)
		return false;
	for (size_t i = 1; i < series->count; i++)
		if (peaks[i].peak > peaks[top].peak)
			top = i;

	size_t usual = last_usual(peaks, top);
	double level = peaks[usual].peak, growth = peaks[top].peak / level;
	for (size_t i = usual + 1; i <= top; i++)
		if (peaks[i].peak >= USUAL_GROWTH * level) {
			level = peaks[i].peak;
			steps++;
		}

	bool is_large = growth >= LARGE_GROWTH && peaks[top].peak >= LARGE_PEAK;
	if (steps < LEAST_STEPS ||
	    !(is_large || (series->has_overflowed && growth >= GROWTH_BEFORE_OVERFLOW)))
		return false;
	*blow_up = (struct blow_up){series->argument, peaks[usual].peak, peaks[top].peak,
				    peaks[top].launch};
	blow_up->argument.launch = peaks[usual + 1].launch;
	return true;
}
