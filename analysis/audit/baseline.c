#include "analysis/audit/baseline.h"

#include <inttypes.h>

#include "lib/program/build_source.h"
#include "lib/program/flag_order.h"
#include "lib/program/spec_constants.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

/* The ways to pair two builds, most reliable first. */
enum pairing_rule {
	BY_CODE_AND_FLAGS,
	BY_CODE,
	/* Also pairs a cached binary with a build from source. */
	BY_KERNELS,
	BY_STEP,
	PAIRING_RULES,
};

/* The baseline's unpaired builds that share a key, in order. */
struct bucket {
	size_t *builds, count, taken;
};

/* False if the rule does not apply to the build. */
static bool key_for(const struct audited_build *group, enum pairing_rule rule, struct digest *key)
{
	SCOPED_ARENA(arena);
	const struct build *build = group->build;
	const struct flags *flags = &group->flag_history.requested;

	*key = (struct digest){0};
	if (rule == BY_KERNELS) {
		for (size_t i = 0; i < group->kernel_count; i++)
			digest_fold_text(key, group->kernels[i]);
		return group->kernel_count;
	}
	digest_fold(key, &build->step, sizeof build->step);
	digest_fold(key, &build->form, sizeof build->form);
	if (rule == BY_STEP)
		return !group->kernel_count;
	digest_fold(key, build->code.data, build->code.size);
	if (rule == BY_CODE)
		return true;
	for (size_t i = 0; i < flags->count; i++)
		digest_fold_text(key, flags->items[i].text);
	digest_fold_text(key, spec_constants_text(build, &arena));
	return true;
}

static void pair_by(struct baseline *baseline, enum pairing_rule rule, bool *is_paired)
{
	struct map buckets = {0};
	struct bucket *bucket;
	struct digest key;

	for (size_t i = 0; i < baseline->base->build_count; i++) {
		if (is_paired[i] || !key_for(&baseline->base->builds[i], rule, &key))
			continue;
		bucket = MAP_GET(&buckets, key, struct bucket);
		*APPEND(&buckets.arena, bucket->builds, bucket->count) = i;
	}
	for (size_t i = 0; i < baseline->own->build_count; i++) {
		struct build_pair *pair = &baseline->pairs[i];

		if (pair->base || !key_for(pair->own, rule, &key))
			continue;
		bucket = MAP_FIND(&buckets, key);
		if (bucket && bucket->taken < bucket->count) {
			is_paired[bucket->builds[bucket->taken]] = true;
			pair->base = &baseline->base->builds[bucket->builds[bucket->taken++]];
		}
	}
	map_free(&buckets);
}

static const struct modifier *modifier_among(const struct flag_changes *changes,
					     const struct flag *flag)
{
	for (size_t i = 0; i < changes->count; i++)
		if (flag_equal(&changes->items[i].flag, flag))
			return &changes->items[i].by;
	return NULL;
}

static struct modifier in_baseline(struct modifier modifier, struct arena *arena)
{
	return (struct modifier){modifier.level,
				 must(arena_printf(arena, "%s in the baseline", modifier.name))};
}

/* The run's modifier if it has one, else the baseline's. The name is NULL if neither has. */
static struct modifier either_modifier(struct modifier own, struct modifier base,
				       struct arena *arena)
{
	return !own.name && base.name ? in_baseline(base, arena) : own;
}

/*
 * Who is named for a difference that no observed change explains. What a tool did before the call
 * reached the shim looks like the application's own request, so such a tool is named too.
 */
static struct modifier default_modifier(const struct baseline *baseline, struct arena *arena)
{
	struct modifier own = modifier_in_front(&baseline->own->run, LEVEL_UNKNOWN, arena);
	struct modifier base = modifier_in_front(&baseline->base->run, LEVEL_UNKNOWN, arena);
	bool has_replay = baseline->own->run.origin == RUN_ORIGIN_REPLAY ||
			  baseline->base->run.origin == RUN_ORIGIN_REPLAY;
	struct modifier tool = either_modifier(own, base, arena);

	if (!tool.name)
		return (struct modifier){LEVEL_UNKNOWN,
					 has_replay ? "the replay" : "the application"};
	return (struct modifier){tool.level,
				 must(arena_printf(arena, "%s, or the application", tool.name))};
}

static struct modifier modifier_of_flag(const struct flag *flag, const struct flag_changes *ours,
					const struct flag_changes *theirs, struct modifier fallback,
					struct arena *arena)
{
	const struct modifier *own = modifier_among(ours, flag),
			      *base = modifier_among(theirs, flag);

	if (own)
		return *own;
	return base ? in_baseline(*base, arena) : fallback;
}

/*
 * The `flags` that are not among `others`. The run's changes (`ours`) or the baseline's (`theirs`)
 * may explain each.
 */
static struct flag_changes attribute_flags(struct flags flags, struct flags others,
					   const struct flag_changes *ours,
					   const struct flag_changes *theirs,
					   struct modifier fallback, struct arena *arena)
{
	struct flags beyond = flags_subtract(flags, others, arena);
	struct flag_changes changes = {0};

	for (size_t i = 0; i < beyond.count; i++)
		if (!flags_contain(&others, &beyond.items[i]))
			flag_changes_add(
				&changes, beyond.items[i],
				modifier_of_flag(&beyond.items[i], ours, theirs, fallback, arena),
				arena);
	return changes;
}

static void compare_order(struct build_pair *pair, struct modifier fallback, struct arena *arena)
{
	const struct flag_history *own = &pair->own->flag_history,
				  *base = &pair->base->flag_history;
	struct flags moved = flags_reordered(own->effective, base->effective, arena);

	for (size_t i = 0; i < moved.count; i++) {
		struct modifier by = modifier_of_flag(&moved.items[i], &own->injected,
						      &base->injected, fallback, arena);

		flag_changes_add(&pair->added, moved.items[i], by, arena)->is_moved = true;
	}
}

static void compare_files(struct build_pair *pair, struct arena *arena)
{
	const struct build *own = pair->own->build;

	for (size_t i = 0; i < own->input_count; i++)
		if (find_changed_include(&own->inputs[i], pair->base->build))
			*APPEND(arena, pair->changed_files, pair->changed_file_count) =
				own->inputs[i].name;
}

/* A tool is not named for a difference that the code had before the tool saw it. */
static struct modifier code_modifier(const struct build_pair *pair, struct modifier fallback,
				     struct arena *arena)
{
	struct modifier own = pair->own->source_by, base = pair->base->source_by;
	struct modifier tool = either_modifier(own, base, arena);

	if (!tool.name)
		return fallback;
	if (bytes_equal(pair->own->build->code, pair->base->build->code))
		return tool;
	if (own.name && base.name && strcmp(own.name, base.name) == 0)
		return fallback;
	return (struct modifier){LEVEL_UNKNOWN,
				 must(arena_printf(arena, "%s and %s", tool.name, fallback.name))};
}

static void compare_code(struct build_pair *pair, struct modifier fallback, struct arena *arena)
{
	const struct audited_build *own = pair->own, *base = pair->base;
	struct bytes code = build_source(own->build), base_code = build_source(base->build);

	if (own->build->form == base->build->form && !own->replaced_by == !base->replaced_by &&
	    bytes_equal(code, base_code))
		return;
	if (own->build->form == FORM_SOURCE && base->build->form == FORM_SOURCE &&
	    !own->replaced_by && !base->replaced_by)
		pair->source_diff = text_diff(base_code, code, arena);
	pair->source_by = code_modifier(pair, fallback, arena);
}

static void compare_pair(struct build_pair *pair, struct modifier fallback, struct arena *arena)
{
	const struct flag_history *own = &pair->own->flag_history,
				  *base = &pair->base->flag_history;

	pair->added = attribute_flags(own->effective, base->effective, &own->injected,
				      &base->removed, fallback, arena);
	pair->dropped = attribute_flags(base->effective, own->effective, &own->removed,
					&base->injected, fallback, arena);
	compare_order(pair, fallback, arena);
	compare_code(pair, fallback, arena);
	compare_files(pair, arena);
}

static void add_if_different(struct baseline *baseline, const char *subject, const char *own,
			     const char *base, const char *meaning, struct arena *arena)
{
	if (own == base || (own && base && strcmp(own, base) == 0))
		return;
	*APPEND(arena, baseline->mismatches, baseline->mismatch_count) =
		(struct baseline_mismatch){subject, own, base, meaning};
}

/* Reports only the first pair of builds whose devices differ. */
static void compare_devices(struct baseline *baseline, struct arena *arena)
{
	for (size_t i = 0; i < baseline->own->build_count; i++) {
		const struct build_pair *pair = &baseline->pairs[i];
		const struct device *own = pair->own->device;
		const struct device *base = pair->base ? pair->base->device : own;

		add_if_different(baseline, "platform", own->platform, base->platform, NULL, arena);
		add_if_different(baseline, "device", own->name, base->name, NULL, arena);
		add_if_different(baseline, "driver", own->driver_version, base->driver_version,
				 NULL, arena);
		if (baseline->mismatch_count)
			return;
	}
}

static void compare_constants(struct baseline *baseline, const struct build_pair *pair,
			      struct arena *arena)
{
	const struct build *own = pair->own->build, *base = pair->base->build;

	if (own->form == FORM_IL && base->form == FORM_IL)
		add_if_different(
			baseline,

			must(arena_printf(arena, "the specialisation of build %" PRIu64, own->id)),
			spec_constants_text(own, arena), spec_constants_text(base, arena), NULL,
			arena);
}

static const char *setting_value(const struct audit *audit, const char *name)
{
	for (size_t i = 0; i < audit->setting_count; i++)
		if (strcmp(audit->settings[i].name, name) == 0)
			return audit->settings[i].value;
	return NULL;
}

static void compare_settings(struct baseline *baseline, struct arena *arena)
{
	const struct audit *own = baseline->own, *base = baseline->base;

	for (size_t i = 0; i < own->setting_count; i++) {
		struct audited_setting at = own->settings[i];

		add_if_different(baseline, at.name, at.value, setting_value(base, at.name),
				 at.meaning, arena);
	}
	for (size_t i = 0; i < base->setting_count; i++) {
		struct audited_setting at = base->settings[i];

		if (!setting_value(own, at.name))
			add_if_different(baseline, at.name, NULL, at.value, at.meaning, arena);
	}
}

static void compare_queues(struct baseline *baseline, struct arena *arena)
{
	for (const struct queue_property *at = queue_properties; at->name; at++) {
		bool own = baseline->own->queue_properties & at->bit;
		bool base = baseline->base->queue_properties & at->bit;

		add_if_different(baseline, at->name, own ? "on" : "off", base ? "on" : "off",
				 own ? at->if_added : at->if_removed, arena);
	}
}

struct baseline baseline_compare(const struct audit *own, const struct audit *base,
				 struct arena *arena)
{
	struct baseline baseline = {
		own, base,
		.pairs = must(arena_alloc(arena, own->build_count + 1, sizeof *baseline.pairs))};
	bool *is_paired = must(arena_alloc(arena, base->build_count + 1, sizeof *is_paired));
	struct modifier fallback = default_modifier(&baseline, arena);

	for (size_t i = 0; i < own->build_count; i++)
		baseline.pairs[i].own = &own->builds[i];
	for (enum pairing_rule rule = 0; rule < PAIRING_RULES; rule++)
		pair_by(&baseline, rule, is_paired);
	for (size_t i = 0; i < own->build_count; i++)
		if (baseline.pairs[i].base)
			compare_pair(&baseline.pairs[i], fallback, arena);
	for (size_t i = 0; i < base->build_count; i++)
		if (!is_paired[i])
			*APPEND(arena, baseline.unpaired, baseline.unpaired_count) =
				&base->builds[i];
	compare_devices(&baseline, arena);
	for (size_t i = 0; i < own->build_count; i++)
		if (baseline.pairs[i].base)
			compare_constants(&baseline, &baseline.pairs[i], arena);
	compare_queues(&baseline, arena);
	compare_settings(&baseline, arena);
	return baseline;
}

bool build_pair_differs(const struct build_pair *pair)
{
	return !pair->base || pair->added.count || pair->dropped.count || pair->source_by.name ||
	       pair->changed_file_count;
}

bool baseline_differs(const struct baseline *baseline)
{
	for (size_t i = 0; i < baseline->own->build_count; i++)
		if (build_pair_differs(&baseline->pairs[i]))
			return true;
	return baseline->unpaired_count || baseline->mismatch_count;
}
