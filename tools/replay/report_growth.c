/* What --chain and --repeat add to the report, as text. */
#include <inttypes.h>
#include <math.h>

#include "lib/base/number.h"
#include "tools/replay/report.h"
#include "tools/terminal.h"
#include "tools/view/field.h"
#include "tools/view/verdicts.h"

#define BAR_WIDTH 30
#define MAX_RESETS_NAMED 3

static void print_label(FILE *out, const char *label)
{
	fprintf(out, "%s%-17s%s ", colour(COLOUR_BOLD), label, colour(COLOUR_OFF));
}

static const char *difference_stats_text(const struct difference_stats *error, struct arena *arena)
{
	if (error->argument == ARGUMENT_PRINTED_TEXT)
		return "other lines";
	if (!error->is_measured)
		return "other bits, not measured";
	if (error->new_nan)
		return counted(error->new_nan, "new NaN", "new NaN", arena);
	if (error->new_inf)
		return counted(error->new_inf, "new Inf", "new Inf", arena);
	if (error->lost)
		return must(arena_printf(arena, "%s NaN or Inf became finite",
					 number_grouped(error->lost).text));
	if (!error->max_ulp)
		return "equal numbers with other bits";
	if (error->max_of_peak == 0 || isinf(error->max_of_peak))
		return must(arena_printf(arena, "up to %.3g", error->max_abs));
	return must(arena_printf(arena, "up to %.3g (%s)", error->max_abs,
				 of_peak_text(error->max_of_peak, arena)));
}

static void print_argument(FILE *out, int64_t argument, const char *name)
{
	if (argument == ARGUMENT_PRINTED_TEXT) {
		fputs("printed text", out);
	} else if (argument < 0) {
		fputs("memory that no argument names", out);
	} else if (*name) {
		print_line(out, name);
	} else {
		fprintf(out, "argument %" PRId64, argument);
	}
}

/* "launch 3, step: pos, up to 0.25 (12% of the peak)" */
static void print_error_at(FILE *out, uint64_t launch, const char *kernel,
			   const struct difference_stats *error)
{
	SCOPED_ARENA(arena);

	print_launch_name(out, launch, kernel);
	fputs(": ", out);
	print_argument(out, error->argument, error->name);
	fprintf(out, ", %s\n", difference_stats_text(error, &arena));
}

static void print_launch_error(FILE *out, const char *label, const struct launch_error *launch)
{
	if (!launch->kernel)
		return;
	print_label(out, label);
	print_error_at(out, launch->launch, launch->kernel, &launch->error);
}

static void print_launch_errors(FILE *out, const struct growth *growth, bool has_tolerance)
{
	const struct launch_error *nan = &growth->first_nan, *inf = &growth->first_inf;

	print_launch_error(out, "First difference", &growth->first_difference);
	if (has_tolerance && growth->first_diverged.kernel) {
		print_launch_error(out, "Tolerance broken", &growth->first_diverged);
	} else if (has_tolerance && growth->first_difference.error.is_measured) {
		print_label(out, "Tolerance broken");
		fputs("in no launch that was compared\n", out);
	}
	if (inf->kernel && (!nan->kernel || inf->launch < nan->launch))
		print_launch_error(out, "First Inf", inf);
	print_launch_error(out, "First NaN", nan);
	if (!nan->kernel && !inf->kernel && growth->worst.launch != growth->first_difference.launch)
		print_launch_error(out, "Largest error", &growth->worst);
}

static void print_resets(FILE *out, const struct growth *growth, enum reset_cause cause)
{
	static const struct {
		const char *singular, *plural, *preposition;
	} causes[RESET_CAUSES] = {
		[RESET_HOST] = {"host write", "host writes", "before"},
		[RESET_UNRECORDED] = {"unrecorded change", "unrecorded changes", "before"},
		[RESET_NOT_RUN] = {"recorded result", "recorded results", "at"},
		[RESET_LOST] = {"gap in the light capture", "gaps in the light capture", "before"},
	};
	SCOPED_ARENA(arena);
	uint64_t count = growth->reset_counts[cause], named = 0;

	if (!count)
		return;
	print_label(out, "Drift reset");
	fprintf(out, "by %s", counted(count, causes[cause].singular, causes[cause].plural, &arena));
	for (size_t i = 0; i < growth->resets_kept && named < MAX_RESETS_NAMED; i++) {
		const struct drift_reset *reset = &growth->resets[i];

		if (reset->cause != cause)
			continue;
		if (named++)
			fputs(", ", out);
		else
			fprintf(out, ", %s launch ", causes[cause].preposition);
		fprintf(out, "%" PRIu64, reset->launch);
		if (reset->argument < 0)
			continue;
		fputs(reset->clears_all_drift ? " (" : " (part of ", out);
		print_argument(out, reset->argument, reset->name);
		fputc(')', out);
	}
	fputs(named && named < count ? ", ...\n" : "\n", out);
}

/* The powers of ten between which the bars run. */
struct scale {
	double low, high;
};

static bool is_on_scale(const struct difference_stats *error)
{
	return error->max_of_peak > 0 && isfinite(error->max_of_peak);
}

static struct scale find_scale(const struct growth *growth, size_t rows)
{
	struct scale scale = {-8, 0};

	for (size_t i = 0; i < rows; i++) {
		struct difference_stats error = growth_merged_segment(growth, i, rows).worst.error;

		if (!is_on_scale(&error))
			continue;
		scale.low = MIN(scale.low, floor(log10(error.max_of_peak)));
		scale.high = MAX(scale.high, ceil(log10(error.max_of_peak)));
	}
	return scale;
}

static const char *error_word(const struct growth_segment *segment, struct arena *arena)
{
	const struct difference_stats *error = &segment->worst.error;

	if (!error->differs)
		return segment->compared ? "none" : "not run";
	if (error->new_nan)
		return "NaN";
	if (error->new_inf)
		return "Inf";
	if (error->lost || !is_on_scale(error))
		return "differs";
	return must(arena_printf(arena, "%.1e", error->max_of_peak));
}

static int bar_length(const struct difference_stats *error, struct scale scale)
{
	if (error->new_nan || error->new_inf)
		return BAR_WIDTH;
	if (!is_on_scale(error))
		return 0;
	return 1 + (int)((BAR_WIDTH - 1) * (log10(error->max_of_peak) - scale.low) /
			 (scale.high - scale.low));
}

static const char *range_text(const struct growth_segment *segment, struct arena *arena)
{
	if (segment->first == segment->last)
		return must(arena_printf(arena, "%" PRIu64, segment->first));
	return must(arena_printf(arena, "%" PRIu64 "-%" PRIu64, segment->first, segment->last));
}

static void print_segment(FILE *out, const struct growth_segment *segment, int width,
			  struct scale scale)
{
	SCOPED_ARENA(arena);
	int length = bar_length(&segment->worst.error, scale);
	const char *suffix = "";

	if (segment->resets)
		suffix = must(arena_printf(&arena, "  %s",
					   counted(segment->resets, "reset", "resets", &arena)));
	if (segment->compared && segment->not_compared)
		suffix = must(arena_printf(&arena, "%s  %s not compared", suffix,
					   number_grouped(segment->not_compared).text));
	fprintf(out, "%*s  %7s%s", width, range_text(segment, &arena), error_word(segment, &arena),
		length ? "  " : "");
	while (length--)
		fputc('#', out);
	fprintf(out, "%s\n", suffix);
}

static void print_curve(FILE *out, const struct growth *growth, size_t max_rows)
{
	SCOPED_ARENA(arena);
	size_t rows = MIN(max_rows, growth->segment_count);
	struct scale scale = find_scale(growth, rows);
	struct growth_segment last = growth_merged_segment(growth, rows - 1, rows);
	int width = (int)MAX(strlen("launches"), strlen(range_text(&last, &arena)));

	fprintf(out, "\n%*s  largest error, of the peak (bars from 1e%.0f to 1e%.0f)\n", width,
		"launches", scale.low, scale.high);
	for (size_t i = 0; i < rows; i++) {
		struct growth_segment segment = growth_merged_segment(growth, i, rows);

		print_segment(out, &segment, width, scale);
	}
}

void print_growth(FILE *out, const struct replay_report *report, size_t rows)
{
	const struct growth *growth = report->growth;

	print_launch_errors(out, growth,
			    tolerance_is_given(&report->request->options.compare.tolerance));
	for (enum reset_cause cause = 0; cause < RESET_CAUSES; cause++)
		print_resets(out, growth, cause);
	if (growth->resets_after_read) {
		print_label(out, "");
		fputs("the host had read drifted data, so a real run may drift further\n", out);
	}
	if (growth->first_difference.kernel)
		print_curve(out, growth, rows);
}

void print_spread(FILE *out, const struct spread *spread)
{
	static const char *const conclusions[SPREAD_POSITIONS] = {
		[SPREAD_WITHIN] = "; the recording lies within that spread",
		[SPREAD_BEYOND] = "; the recording lies beyond that spread",
	};
	SCOPED_ARENA(arena);

	fprintf(out, "  %s runs ", number_grouped(spread->runs).text);
	if (spread->results == 1) {
		fprintf(out, "agree with each other%s\n",
			spread->position == SPREAD_BEYOND ? ", so the difference is not their noise"
							  : "");
		return;
	}
	fprintf(out, "gave %s results: ", number_grouped(spread->results).text);
	print_argument(out, spread->width.argument, spread->width.name);
	fprintf(out, ", %s%s\n", difference_stats_text(&spread->width, &arena),
		conclusions[spread->position] ? conclusions[spread->position] : "");
}

static void print_positions(FILE *out, const struct noise *noise)
{
	SCOPED_ARENA(arena);
	uint64_t within = noise->positions[SPREAD_WITHIN], beyond = noise->positions[SPREAD_BEYOND];
	const struct noisy_launch *first = &noise->first_beyond;

	if (within) {
		print_label(out, "Within the noise");
		fprintf(out, "%s from the recording no more than from run to run\n",
			counted(within, "launch differs", "launches differ", &arena));
	}
	if (beyond) {
		print_label(out, "Beyond the noise");
		if (beyond > 1)
			fprintf(out, "%s launches, first ", number_grouped(beyond).text);
		print_error_at(out, first->launch, first->kernel, &first->spread.distance);
	}
}

void print_noise(FILE *out, const struct replay_report *report)
{
	SCOPED_ARENA(arena);
	const struct noise *noise = report->noise;
	const struct noisy_launch *widest = &noise->widest;

	if (!noise->repeated)
		return;
	print_label(out, "Noise");
	fprintf(out, "%s of %s varied in %s runs each\n",
		noise->varying ? number_grouped(noise->varying).text : "none",
		counted(noise->repeated, "launch", "launches", &arena),
		number_grouped(report->request->options.repeat).text);
	if (widest->kernel) {
		print_label(out, "Widest spread");
		print_error_at(out, widest->launch, widest->kernel, &widest->spread.width);
	}
	print_positions(out, noise);
}
