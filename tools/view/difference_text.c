/* One difference as text: a headline, and a labelled row for each measure. */
#include "tools/view/difference.h"

#include <inttypes.h>
#include <stdarg.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/terminal.h"
#include "tools/view/report_fields.h"
#include "tools/view/value.h"

#define RANGES_SHOWN 3
#define MEMBERS_SHOWN 6

struct printer {
	FILE *out;
	const char *indent;
	const struct difference *difference;
	const struct comparison *comparison;
	struct side_names names;
	struct arena *arena;
};

void print_typed_arg(FILE *out, const struct typed_arg *typed_arg)
{
	const char *guessed = type_is_guessed(typed_arg->origin) ? ", guessed" : "";
	SCOPED_ARENA(arena);

	if (typed_arg->argument == ARGUMENT_PRINTED_TEXT) {
		fputs("printed text", out);
		return;
	}
	if (typed_arg->argument < 0)
		fprintf(out, "memory %" PRIu64 " outside the arguments", typed_arg->memory);
	else
		fprintf(out, "argument %" PRId64, typed_arg->argument);
	print_line(out, must(arena_printf(&arena, " (%s%s%s%s)", typed_arg->name,
					  *typed_arg->name ? ", " : "", typed_arg->type->name,
					  guessed)));
}

static PRINTF(3, 4) void print_row(const struct printer *printer, const char *label,
				   const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	fprintf(printer->out, "%s  %-9s ", printer->indent, label);
	print_line(printer->out, text);
	fputc('\n', printer->out);
}

static void print_counts(const struct printer *printer)
{
	const struct comparison *c = printer->comparison;
	const char *more = "";

	if (c->values != c->elements)
		more = must(arena_printf(printer->arena, "; %s of %s values",
					 number_grouped(c->differing_values).text,
					 number_grouped(c->values).text));
	if (c->beyond_tolerance != c->differing_values)
		more = must(arena_printf(
			printer->arena, "%s; %s beyond the tolerance", more,
			c->beyond_tolerance ? number_grouped(c->beyond_tolerance).text : "none"));
	print_row(printer, "differing", "%s of %s %s (%.3g%%)%s", number_grouped(c->differing).text,
		  number_grouped(c->elements).text,
		  printer->difference->typed_arg.image.type ? "pixels" : "elements",
		  100.0 * (double)c->differing / (double)c->elements, more);
}

static void print_sample(const struct printer *printer, const char *label,
			 const struct sample *sample)
{
	const char *where = "";
	uint64_t at[3];

	if (typed_arg_pixel(&printer->difference->typed_arg, sample->index, at))
		where = must(arena_printf(printer->arena,
					  " at (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", at[0],
					  at[1], at[2]));
	print_row(printer, label, "[%" PRIu64 "]%s%s  %s %s (%s)  %s %s (%s)", sample->index,
		  sample->path, where, printer->names.reference,
		  value_decimal(sample->leaf, sample->reference).text,
		  value_hex(sample->leaf, sample->reference).text, printer->names.other,
		  value_decimal(sample->leaf, sample->other).text,
		  value_hex(sample->leaf, sample->other).text);
}

static bool same_sample(const struct sample *a, const struct sample *b)
{
	return a->index == b->index && strcmp(a->path, b->path) == 0;
}

static void print_errors(const struct printer *printer)
{
	const struct comparison *c = printer->comparison;
	const char *ulp = "", *of_peak = "the reference is all zero";

	if (!c->worst_ulp.leaf || c->type->kind == TYPE_BYTE)
		return;
	if (c->worst_ulp.leaf->kind == TYPE_FLOAT)
		ulp = must(
			arena_printf(printer->arena, "%s ULP, ", number_grouped(c->max_ulp).text));
	if (c->peak > 0)
		of_peak = must(arena_printf(printer->arena, "%s (%.6g)",
					    of_peak_text(c->max_of_peak, printer->arena), c->peak));
	print_row(printer, "max error", "%sabsolute %.3g, relative %.3g, %s", ulp, c->max_abs,
		  c->max_rel, of_peak);
}

/* Adds "what: count" to a list with commas, if the count is not 0. */
static const char *add_count(const struct printer *printer, const char *list, const char *what,
			     uint64_t count)
{
	return count ? must(arena_printf(printer->arena, "%s%s%s: %s", list, *list ? ",  " : "",
					 what, number_grouped(count).text))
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

static void print_lists(const struct printer *printer)
{
	const struct comparison *c = printer->comparison;
	const char *histogram = "", *members = "";
	const char *special = labelled_values(&comparison_fields, c, printer->arena);

	for (size_t i = 0; i < ULP_BUCKETS; i++)
		histogram = add_count(printer, histogram, bucket_label(i, printer->arena),
				      c->histogram[i]);
	if (*histogram)
		print_row(printer, "by ULP", "%s", histogram);
	if (*special)
		print_row(printer, "special", "%s", special);
	for (size_t i = 0; i < MIN(c->member_count, MEMBERS_SHOWN); i++)
		members = add_count(printer, members, c->members[i].path, c->members[i].differing);
	if (*members)
		print_row(printer, "members", "%s%s", members,
			  c->member_count > MEMBERS_SHOWN ? ",  ..." : "");
}

static void print_ranges(const struct printer *printer, const struct unmeasured *unmeasured)
{
	uint64_t size = printer->comparison->type->size;
	const char *text = "";

	for (size_t i = 0; i < MIN(unmeasured->range_count, RANGES_SHOWN); i++) {
		const struct byte_range *range = &unmeasured->ranges[i];

		text = must(arena_printf(printer->arena, "%s%s%" PRIu64 "-%" PRIu64, text,
					 i ? ", " : "", range->offset / size,
					 (range->offset + range->size - 1) / size));
	}
	if (unmeasured->range_count > RANGES_SHOWN)
		text = must(arena_printf(printer->arena, "%s and %zu more ranges", text,
					 unmeasured->range_count - RANGES_SHOWN));
	print_row(printer, "where", "somewhere in elements %s", text);
	print_row(printer, "values", "unknown, since a light capture holds only their digests");
}

static void print_lone_lines(const struct printer *printer, const struct text_difference *text)
{
	for (int side = 0; side < 2; side++)
		if (text->first[side])
			print_row(printer, side ? printer->names.other : printer->names.reference,
				  "%s", text->first[side]);
}

static void print_notes(const struct printer *printer)
{
	const struct difference *difference = printer->difference;
	const struct typed_arg *typed_arg = &difference->typed_arg;
	const char *aliases = "";

	if (printer->comparison->differing_padding)
		print_row(printer, "padding",
			  "differing bytes: %s, ignored; --type can make them count",
			  number_grouped(printer->comparison->differing_padding).text);
	for (size_t i = 0; i < MIN(difference->alias_count, MEMBERS_SHOWN); i++)
		aliases = must(arena_printf(printer->arena, "%s%s%" PRIu64, aliases, i ? ", " : "",
					    difference->aliases[i]));
	if (*aliases)
		print_row(printer, "aliases", "the same memory is also argument %s", aliases);
	if (difference->expected)
		print_row(printer, "expected", "from %s", difference->expected);
	if (typed_arg->argument < 0)
		print_row(printer, "place",
			  "counted from byte %" PRIu64 " of what the launch reaches there",
			  typed_arg->offset);
	else if (printer->comparison->withheld)
		print_row(printer, "type",
			  "no tolerance applies, since %s; --type %s:%" PRId64
			  "=inferred would let %s pass",
			  difference_doubt(printer->difference), typed_arg->kernel,
			  typed_arg->argument, number_grouped(printer->comparison->withheld).text);
	else if (typed_arg->origin == FROM_CAST)
		print_row(printer, "type",
			  "a guess from how the kernel casts its %s; --type overrides it",
			  typed_arg->written);
	else if (typed_arg->origin == FROM_DATA)
		print_row(printer, "type",
			  "a guess from the data; tolerances apply once --type confirms it");
	else if (typed_arg->origin == FROM_NOWHERE)
		print_row(printer, "type",
			  "unknown%s%s; give it with --type KERNEL:%" PRId64 "=TYPE",
			  typed_arg->reason ? ": " : "", typed_arg->reason ? typed_arg->reason : "",
			  typed_arg->argument);
}

void print_difference(FILE *out, const char *indent, const struct difference *difference,
		      struct side_names names)
{
	SCOPED_ARENA(arena);
	const struct comparison *c = &difference->comparison;
	struct printer printer = {out, indent, difference, c, names, &arena};

	if (difference->expected)
		printer.names.reference = "expected";
	fputs(indent, out);
	print_typed_arg(out, &difference->typed_arg);
	fprintf(out, ": %s\n", severity_text(difference, &arena));
	if (difference->text) {
		print_lone_lines(&printer, difference->text);
		return;
	}
	if (difference->unmeasured)
		print_ranges(&printer, difference->unmeasured);
	if (c->differing) {
		print_counts(&printer);
		print_sample(&printer, "first", &c->first);
		if (c->differing_values > 1)
			print_sample(&printer, "worst", &c->worst);
		if (c->worst_ulp.leaf && c->worst_ulp.leaf->kind == TYPE_FLOAT &&
		    !same_sample(&c->worst_ulp, &c->worst) &&
		    !same_sample(&c->worst_ulp, &c->first))
			print_sample(&printer, "most ULP", &c->worst_ulp);
		print_errors(&printer);
		print_lists(&printer);
	}
	print_notes(&printer);
}
