#include "tools/shard/code_result.h"

/* Without its parts: samples name their own leaves. */
static void code_type(struct codec *codec, const struct type **type)
{
	struct type *coded = code_optional(codec, *type, sizeof **type);

	if (!coded)
		return;
	*type = coded;
	CODE_AT_MOST(codec, coded->kind, TYPE_STRUCT);
	code_name(codec, &coded->name);
	CODE(codec, coded->size);
	CODE_AT_MOST(codec, coded->bits, 64);
	CODE(codec, coded->normalized);
	code_require(codec, coded->size && (coded->bits || !type_is_leaf(coded)));
}

static void code_typed_arg(struct codec *codec, struct typed_arg *typed_arg)
{
	struct image *image = &typed_arg->image;

	CODE(codec, typed_arg->argument);
	code_name(codec, &typed_arg->name);
	code_text(codec, &typed_arg->written);
	code_type(codec, &typed_arg->type);
	CODE_AT_MOST(codec, typed_arg->origin, FROM_DATA);
	code_text(codec, &typed_arg->reason);
	code_text(codec, &typed_arg->doubt);
	code_text(codec, &typed_arg->kernel);
	CODE(codec, typed_arg->is_const);
	CODE_NUMBERS(codec, &typed_arg->memory, &typed_arg->access, &typed_arg->offset,
		     &typed_arg->size, &image->type, &image->pixel_size, &image->width,
		     &image->height, &image->depth, &image->row_pitch);
	code_require(codec, typed_arg->type && (image->pixel_size || !image->row_pitch));
}

static void code_sample(struct codec *codec, struct sample *sample)
{
	code_type(codec, &sample->leaf);
	if (!sample->leaf)
		return;
	code_require(codec, type_is_leaf(sample->leaf));
	code_name(codec, &sample->path);
	CODE_NUMBERS(codec, &sample->index, &sample->reference, &sample->other, &sample->offset);
}

static void code_members(struct codec *codec, struct comparison *comparison)
{
	CODE_ARRAY(codec, comparison->members, comparison->member_count);
	for (size_t i = 0; i < comparison->member_count; i++) {
		struct member_difference *member = &comparison->members[i];

		code_name(codec, &member->path);
		CODE(codec, member->differing);
		CODE(codec, member->max_abs);
		CODE(codec, member->peak);
	}
}

static void code_comparison(struct codec *codec, struct comparison *c)
{
	double *measures[] = {&c->max_abs, &c->max_rel, &c->peak, &c->max_of_peak,
			      &c->differing_peak};

	code_type(codec, &c->type);
	CODE_NUMBERS(codec, &c->elements, &c->differing, &c->values, &c->differing_values,
		     &c->beyond_tolerance, &c->withheld, &c->differing_floats, &c->differing_exact,
		     &c->differing_padding, &c->max_ulp, &c->new_nan, &c->new_inf, &c->lost_nan,
		     &c->lost_inf, &c->nan_payloads, &c->zero_signs, &c->flushed);
	for (size_t i = 0; i < COUNT_OF(measures); i++)
		CODE(codec, *measures[i]);
	for (size_t i = 0; i < ULP_BUCKETS; i++)
		CODE(codec, c->histogram[i]);
	code_sample(codec, &c->first);
	code_sample(codec, &c->worst);
	code_sample(codec, &c->worst_ulp);
	code_members(codec, c);
	code_require(codec, c->type && (!c->differing || (c->first.leaf && c->worst.leaf)));
}

static void code_unmeasured(struct codec *codec, struct unmeasured *unmeasured)
{
	CODE(codec, unmeasured->bytes);
	CODE(codec, unmeasured->is_certain);
	CODE_ARRAY(codec, unmeasured->ranges, unmeasured->range_count);
	for (size_t i = 0; i < unmeasured->range_count; i++)
		CODE_NUMBERS(codec, &unmeasured->ranges[i].offset, &unmeasured->ranges[i].size);
}

static void code_text_difference(struct codec *codec, struct text_difference *text)
{
	for (int side = 0; side < 2; side++) {
		CODE_NUMBERS(codec, &text->lines[side], &text->lone_lines[side]);
		code_text(codec, &text->first[side]);
	}
}

static void code_difference(struct codec *codec, struct difference *difference)
{
	struct unmeasured *unmeasured =
		code_optional(codec, difference->unmeasured, sizeof *unmeasured);

	if ((difference->unmeasured = unmeasured))
		code_unmeasured(codec, unmeasured);

	struct text_difference *text = code_optional(codec, difference->text, sizeof *text);
	if ((difference->text = text))
		code_text_difference(codec, text);
	code_typed_arg(codec, &difference->typed_arg);
	CODE_AT_MOST(codec, difference->verdict, VERDICTS - 1);
	code_text(codec, &difference->expected);
	CODE_ARRAY(codec, difference->aliases, difference->alias_count);
	for (size_t i = 0; i < difference->alias_count; i++)
		CODE(codec, difference->aliases[i]);
	code_comparison(codec, &difference->comparison);
}

static void code_difference_stats(struct codec *codec, struct difference_stats *stats)
{
	CODE(codec, stats->differs);
	CODE(codec, stats->is_measured);
	CODE(codec, stats->argument);
	code_name(codec, &stats->name);
	CODE(codec, stats->max_abs);
	CODE(codec, stats->max_of_peak);
	CODE_NUMBERS(codec, &stats->differing, &stats->max_ulp, &stats->new_nan, &stats->new_inf,
		     &stats->lost);
}

static void code_spread(struct codec *codec, struct spread *spread)
{
	CODE(codec, spread->runs);
	if (!spread->runs)
		return;
	CODE(codec, spread->results);
	CODE_AT_MOST(codec, spread->position, SPREAD_POSITIONS - 1);
	code_difference_stats(codec, &spread->width);
	code_difference_stats(codec, &spread->distance);
}

static void code_reset(struct codec *codec, struct drift_reset *reset)
{
	CODE_AT_MOST(codec, reset->cause, RESET_CAUSES - 1);
	CODE_NUMBERS(codec, &reset->command, &reset->memory, &reset->launch);
	CODE(codec, reset->argument);
	code_name(codec, &reset->name);
	CODE(codec, reset->clears_all_drift);
	CODE(codec, reset->follows_read);
}

void code_result(struct codec *codec, struct launch_result *result, const char **kernel)
{
	struct judgement *judgement = &result->judgement;
	struct drift_reset *resets =
		code_array(codec, result->resets, &result->reset_count, sizeof *resets);

	result->resets = resets;
	for (size_t i = 0; i < result->reset_count; i++)
		code_reset(codec, &resets[i]);
	CODE_AT_MOST(codec, result->command.launch.number, INT64_MAX);
	code_name(codec, kernel);
	CODE_AT_MOST(codec, result->verdict, VERDICTS - 1);
	code_text(codec, &result->reason);
	code_text(codec, &result->log);
	code_text(codec, &result->lost);
	code_text(codec, &result->printed);
	CODE(codec, result->has_drift);
	code_spread(codec, &result->spread);
	CODE_AT_MOST(codec, judgement->verdict, VERDICTS - 1);
	CODE_ARRAY(codec, judgement->differences, judgement->count);
	for (size_t i = 0; i < judgement->count; i++)
		code_difference(codec, &judgement->differences[i]);
	if (result->verdict >= VERDICT_FAILED)
		code_require(codec, result->reason);
	else if (result->verdict != VERDICT_IDENTICAL)
		code_require(codec, judgement->count);
}
