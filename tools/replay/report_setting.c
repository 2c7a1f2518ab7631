/* The lines of a text report that say what ran where, and with which flags and source. */
#include <inttypes.h>

#include "lib/program/quirks.h"
#include "tools/replay/report.h"
#include "tools/terminal.h"
#include "tools/view/report_fields.h"
#include "tools/view/verdicts.h"

#define FLAGS_SHOWN 60
#define DEVICE_PAIRS_SHOWN 2

static void print_row(FILE *out, const char *label, const char *text)
{
	fprintf(out, "%-9s ", label);
	print_line(out, must(text));
	fputc('\n', out);
}

static const char *device_and_driver_text(const struct device *device, struct arena *arena)
{
	const char *platform = device_is_from(device, PLATFORM_POCL) ? "PoCL" : device->platform;

	if (strstr(device->driver_version, platform))
		return must(arena_printf(arena, "%s (%s)", device->name, device->driver_version));
	return must(
		arena_printf(arena, "%s (%s %s)", device->name, platform, device->driver_version));
}

static void print_device_pairs(FILE *out, const struct replay_report *report, struct arena *arena)
{
	size_t count = report->summary->device_pair_count;
	size_t shown = report_is_unabridged(report) ? count : MIN(count, DEVICE_PAIRS_SHOWN);
	bool has_other_model = false;

	for (size_t i = 0; i < shown; i++) {
		const struct device_pair *pair = &report->summary->device_pairs[i];
		const char *target = device_and_driver_text(&pair->target->device, arena);
		const char *more = i + 1 == shown && shown < count ? ", and others" : "";

		if (device_is_same(pair->recorded, &pair->target->device)) {
			const char *which =
				device_is_another_card(pair->recorded, &pair->target->device)
					? "another card than recorded"
					: "as recorded";

			print_row(out, "Device",
				  arena_printf(arena, "%s, %s%s", target, which, more));
		} else {
			print_row(out, "Recorded", device_and_driver_text(pair->recorded, arena));
			print_row(out, "Replayed", arena_printf(arena, "%s%s", target, more));
		}
		has_other_model |= !device_is_same_model(pair->recorded, &pair->target->device);
	}
	if (has_other_model)
		print_row(out, "Host", HOST_CHOICES_REPLAYED);
}

static const char *add_change(const char *text, const char *verb, const struct flags *flags,
			      struct arena *arena)
{
	if (!flags->count)
		return text;
	return must(arena_printf(arena, "%s, %s %s", text, verb,
				 (char *)must(flags_join(flags, arena))));
}

/* Says which flags the build started from. `recorded` is shown unless it is NULL. */
static const char *flag_origin(const struct side *side, const char *recorded, struct arena *arena)
{
	const char *text = "as recorded";

	if (side->replaces_flags) {
		const char *flags = "none";

		if (side->flags.count)
			flags = must(flags_join(&side->flags, arena));
		text = must(arena_printf(arena, "%s, instead of those recorded", flags));
	}
	if (!recorded)
		return text;
	return must(arena_printf(arena, "%s (%s)", text, *recorded ? recorded : "none"));
}

static const char *add_changes(const char *text, const struct replay_report *report,
			       struct arena *arena)
{
	const struct side *side = &report->request->options.side;
	struct flags preset = {0};

	must_succeed(flags_parse(
		&preset, side_preset_flags(side, &report->summary->device_pairs[0].target->device),
		arena));
	if (side->without_injected)
		text = must(arena_printf(arena, "%s, without what was injected", text));
	text = add_change(text, "without", &side->dropped, arena);
	text = add_change(text, "plus", &preset, arena);
	text = add_change(text, "plus", &side->added, arena);
	if (side->preset == PRESET_PROFILER)
		text = must(arena_printf(arena, "%s, on a profiling queue", text));
	return text;
}

/*
 * The recorded flags that all compiled programs share; NULL if they differ. Sets *any if a program
 * was compiled.
 */
static const char *common_flags(const struct replay_report *report, bool *any)
{
	const char *flags = NULL;

	for (size_t i = 0; i < report->info->build_count; i++) {
		const struct build_info *at = &report->info->builds[i];

		if (at->form != FORM_SOURCE && at->form != FORM_IL)
			continue;
		*any = true;
		if (flags && strcmp(flags, at->recorded_flags) != 0)
			return NULL;
		flags = at->recorded_flags;
	}
	return flags;
}

static void print_flags(FILE *out, const struct replay_report *report, struct arena *arena)
{
	bool any = false;
	const char *flags = common_flags(report, &any);
	bool fits = flags && (report_is_unabridged(report) || strlen(flags) <= FLAGS_SHOWN);
	const char *origin =
		flag_origin(&report->request->options.side, fits ? flags : NULL, arena);

	print_row(out, "Flags",
		  any ? add_changes(origin, report, arena)
		      : "do not apply, since no source was built");
}

static void print_other_changes(FILE *out, const struct side *side, struct arena *arena)
{
	const char *text = "";

	for (size_t i = 0; i < side->edit_count; i++)
		text = must(arena_printf(arena, "%s, source from %s", text, side->edits[i].path));
	if (side->local[0])
		text = must(arena_printf(arena,
					 "%s, work-group size %" PRIu64 "x%" PRIu64 "x%" PRIu64,
					 text, side->local[0], side->local[1], side->local[2]));
	if (*text)
		print_row(out, "Changed", text + strlen(", "));
}

void print_setting(FILE *out, const struct replay_report *report)
{
	SCOPED_ARENA(arena);
	const struct replay_info *info = report->info;

	print_device_pairs(out, report, &arena);
	print_flags(out, report, &arena);
	print_other_changes(out, &report->request->options.side, &arena);
	if (info->incomplete)
		print_row(out, "Capture",
			  arena_printf(&arena, "is incomplete: %s", info->incomplete));
	else if (info->launches_held < info->launches_made)
		print_row(out, "Capture",
			  arena_printf(&arena,
				       "holds only %" PRIu64 " of the run's %" PRIu64 " launches",
				       info->launches_held, info->launches_made));
	if (info->is_light && !report->summary->lost.count)
		print_row(out, "Capture",
			  "is light; its data was regenerated, and matches its digests");
	if (info->printing_launches && !report_is_unabridged(report))
		print_row(out, "Printed",
			  arena_printf(&arena, "text in %" PRIu64 " of the launches; see --verbose",
				       info->printing_launches));
	for (const struct report_field *field = replay_info_fields.fields; field->name; field++) {
		const char *value = labelled_value(field, info, &arena);

		if (value)
			print_row(out, field->label, value);
	}
	if (report->request->output.path)
		print_row(out, "Written", report->request->output.path);
}
