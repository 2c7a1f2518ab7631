#include "tools/view/difference.h"

#include <inttypes.h>
#include <stdarg.h>

#include "lib/base/must.h"
#include "lib/base/number.h"
#include "tools/terminal.h"
#include "tools/view/value.h"

#define RANGES_SHOWN 3
#define MEMBERS_SHOWN 6

struct page {
	FILE *out;
	const char *indent;
	const struct difference *difference;
	const struct comparison *comparison;
	struct side_names names;
	struct arena *arena;
};

void print_subject(FILE *out, const struct subject *subject)
{
	const char *guessed = type_is_guessed(subject->origin) ? ", guessed" : "";
	SCOPED_ARENA(arena);

	if (subject->argument == ARGUMENT_PRINTED_TEXT) {
		fputs("printed text", out);
		return;
	}
	if (subject->argument < 0)
		fprintf(out, "memory %" PRIu64 " outside the arguments", subject->memory);
	else
		fprintf(out, "argument %" PRId64, subject->argument);
	print_line(out,
		   must(arena_printf(&arena, " (%s%s%s%s)", subject->name,
				     *subject->name ? ", " : "", subject->type->name, guessed)));
}

static PRINTF(3, 4) void row(const struct page *page, const char *label, const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	fprintf(page->out, "%s  %-9s ", page->indent, label);
	print_line(page->out, text);
	fputc('\n', page->out);
}

static void print_counts(const struct page *page)
{
	const struct comparison *c = page->comparison;
	const char *more = "";

	if (c->values != c->elements)
		more = must(arena_printf(page->arena, "; %s of %s values",
					 number_grouped(c->differing_values).text,
					 number_grouped(c->values).text));
	if (c->beyond_tolerance != c->differing_values)
		more = must(arena_printf(
			page->arena, "%s; %s beyond the tolerance", more,
			c->beyond_tolerance ? number_grouped(c->beyond_tolerance).text : "none"));
	row(page, "differing", "%s of %s %s (%.3g%%)%s", number_grouped(c->differing).text,
	    number_grouped(c->elements).text,
	    page->difference->subject.image.type ? "pixels" : "elements",
	    100.0 * (double)c->differing / (double)c->elements, more);
}

static void print_sample(const struct page *page, const char *label, const struct sample *sample)
{
	const char *where = "";
	uint64_t at[3];

	if (subject_pixel(&page->difference->subject, sample->index, at))
		where = must(arena_printf(page->arena,
					  " at (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", at[0],
					  at[1], at[2]));
	row(page, label, "[%" PRIu64 "]%s%s  %s %s (%s)  %s %s (%s)", sample->index, sample->path,
	    where, page->names.reference, value_decimal(sample->leaf, sample->reference).text,
	    value_hex(sample->leaf, sample->reference).text, page->names.other,
	    value_decimal(sample->leaf, sample->other).text,
	    value_hex(sample->leaf, sample->other).text);
}

static bool same_sample(const struct sample *a, const struct sample *b)
{
	return a->index == b->index && strcmp(a->path, b->path) == 0;
}

static void print_errors(const struct page *page)
{
	const struct comparison *c = page->comparison;
	const char *ulp = "", *of_peak = "the reference is all zero";

	if (!c->worst_ulp.leaf || c->type->kind == TYPE_BYTE)
		return;
	if (c->worst_ulp.leaf->kind == TYPE_FLOAT)
		ulp = must(arena_printf(page->arena, "%s ULP, ", number_grouped(c->max_ulp).text));
	if (c->peak > 0)
		of_peak = must(arena_printf(page->arena, "%s (%.6g)",
					    of_peak_text(c->max_of_peak, page->arena), c->peak));
	row(page, "max error", "%sabsolute %.3g, relative %.3g, %s", ulp, c->max_abs, c->max_rel,
	    of_peak);
}

/* Adds "what: count" to a list with commas, if the count is not 0. */
static const char *add_count(const struct page *page, const char *list, const char *what,
			     uint64_t count)
{
	return count ? must(arena_printf(page->arena, "%s%s%s: %s", list, *list ? ",  " : "", what,
					 number_grouped(count).text))
		     : list;
}

static const char *bucket_label(size_t bucket, struct arena *arena)
{
	uint64_t low = bucket ? ulp_bucket_limits[bucket - 1] + 1 : 0,
		 high = ulp_bucket_limits[bucket];

	if (high == UINT64_MAX)
		return must(arena_printf(arena, ">%" PRIu64, low - 1));
	if (low == high)
		return must(arena_printf(arena, "%" PRIu64, low));
	return must(arena_printf(arena, "%" PRIu64 "-%" PRIu64, low, high));
}

static void print_lists(const struct page *page)
{
	const struct comparison *c = page->comparison;
	const char *histogram = "", *special = "", *members = "";

	for (size_t i = 0; i < ULP_BUCKETS; i++)
		histogram =
			add_count(page, histogram, bucket_label(i, page->arena), c->histogram[i]);
	if (*histogram)
		row(page, "by ULP", "%s", histogram);
	special = add_count(page, special, "new NaN", c->new_nan);
	special = add_count(page, special, "new Inf", c->new_inf);
	special = add_count(page, special, "NaN now finite", c->lost_nan);
	special = add_count(page, special, "Inf now finite", c->lost_inf);
	special = add_count(page, special, "another NaN", c->nan_payloads);
	special = add_count(page, special, "the other zero", c->zero_signs);
	special = add_count(page, special, "denormal against zero", c->flushed);
	if (*special)
		row(page, "special", "%s", special);
	for (size_t i = 0; i < MIN(c->member_count, MEMBERS_SHOWN); i++)
		members = add_count(page, members, c->members[i].path, c->members[i].differing);
	if (*members)
		row(page, "members", "%s%s", members,
		    c->member_count > MEMBERS_SHOWN ? ",  ..." : "");
}

static void print_ranges(const struct page *page, const struct unmeasured *unmeasured)
{
	uint64_t size = page->comparison->type->size;
	const char *text = "";

	for (size_t i = 0; i < MIN(unmeasured->range_count, RANGES_SHOWN); i++) {
		const struct byte_range *range = &unmeasured->ranges[i];

		text = must(arena_printf(page->arena, "%s%s%" PRIu64 "-%" PRIu64, text,
					 i ? ", " : "", range->offset / size,
					 (range->offset + range->size - 1) / size));
	}
	if (unmeasured->range_count > RANGES_SHOWN)
		text = must(arena_printf(page->arena, "%s and %zu more ranges", text,
					 unmeasured->range_count - RANGES_SHOWN));
	row(page, "where", "somewhere in elements %s", text);
	row(page, "values", "unknown, since a light capture holds only their digests");
}

static void print_lone_lines(const struct page *page, const struct text_difference *text)
{
	for (int side = 0; side < 2; side++)
		if (text->first[side])
			row(page, side ? page->names.other : page->names.reference, "%s",
			    text->first[side]);
}

static void print_notes(const struct page *page)
{
	const struct difference *difference = page->difference;
	const struct subject *subject = &difference->subject;
	const char *aliases = "";

	if (page->comparison->differing_padding)
		row(page, "padding", "differing bytes: %s, ignored; --type can make them count",
		    number_grouped(page->comparison->differing_padding).text);
	for (size_t i = 0; i < MIN(difference->alias_count, MEMBERS_SHOWN); i++)
		aliases = must(arena_printf(page->arena, "%s%s%" PRIu64, aliases, i ? ", " : "",
					    difference->aliases[i]));
	if (*aliases)
		row(page, "aliases", "the same memory is also argument %s", aliases);
	if (difference->expected)
		row(page, "expected", "from %s", difference->expected);
	if (subject->argument < 0)
		row(page, "place", "counted from byte %" PRIu64 " of what the launch reaches there",
		    subject->offset);
	else if (page->comparison->withheld)
		row(page, "type",
		    "no tolerance applies, since %s; --type %s:%" PRId64
		    "=inferred would let %s pass",
		    difference_doubt(page->difference), subject->kernel, subject->argument,
		    number_grouped(page->comparison->withheld).text);
	else if (subject->origin == FROM_CAST)
		row(page, "type", "a guess from how the kernel casts its %s; --type overrides it",
		    subject->written);
	else if (subject->origin == FROM_DATA)
		row(page, "type",
		    "a guess from the data; tolerances apply once --type confirms it");
	else if (subject->origin == FROM_NOWHERE)
		row(page, "type", "unknown%s%s; give it with --type KERNEL:%" PRId64 "=TYPE",
		    subject->problem ? ": " : "", subject->problem ? subject->problem : "",
		    subject->argument);
}

void print_difference(FILE *out, const char *indent, const struct difference *difference,
		      struct side_names names)
{
	SCOPED_ARENA(arena);
	const struct comparison *c = &difference->comparison;
	struct page page = {out, indent, difference, c, names, &arena};

	if (difference->expected)
		page.names.reference = "expected";
	fputs(indent, out);
	print_subject(out, &difference->subject);
	fprintf(out, ": %s\n", difference_severity(difference, &arena));
	if (difference->text) {
		print_lone_lines(&page, difference->text);
		return;
	}
	if (difference->unmeasured)
		print_ranges(&page, difference->unmeasured);
	if (c->differing) {
		print_counts(&page);
		print_sample(&page, "first", &c->first);
		if (c->differing_values > 1)
			print_sample(&page, "worst", &c->worst);
		if (c->worst_ulp.leaf && c->worst_ulp.leaf->kind == TYPE_FLOAT &&
		    !same_sample(&c->worst_ulp, &c->worst) &&
		    !same_sample(&c->worst_ulp, &c->first))
			print_sample(&page, "most ULP", &c->worst_ulp);
		print_errors(&page);
		print_lists(&page);
	}
	print_notes(&page);
}
