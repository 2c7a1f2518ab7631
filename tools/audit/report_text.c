/* The report of `audit` as text. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/util/map.h"
#include "lib/util/text_buffer.h"
#include "lib/util/util.h"
#include "tools/audit/report.h"
#include "tools/terminal.h"
#include "tools/view/field.h"

#define KINDS_SHOWN 3
#define IDS_SHOWN 6
#define FLAGS_SHOWN 64

static const char *const level_labels[] = {"Libraries", "Layers", "Variables", "Unreported"};

/* Builds whose step, form, flags and outcome are the same, whatever their source. */
struct build_kind {
	const char *requested, *effective;
	const struct build *first;
	uint64_t *ids;
	size_t count;
};

static const char *changes_text(const struct audit *audit, struct arena *arena)
{
	const char *builds = counted(audit->builds_in_all, "build", "builds", arena);

	if (audit->builds_changed)
		return must(arena_printf(arena, "%s of %s did not go as the application asked%s",
					 number_grouped(audit->builds_changed).text, builds,
					 audit->queue_change_count ? ", nor did its queues" : ""));
	if (audit->queue_change_count)
		return must(arena_printf(arena, "queues were changed, but no change to %s was seen",
					 builds));
	if (!audit->builds_in_all)
		return "no build was recorded, so there is nothing to audit";
	if (audit->opaque_binaries)
		return must(arena_printf(arena, "no change to %s was seen, but %s", builds,
					 "not how the application's binaries were made"));
	return must(arena_printf(
		arena,
		audit_is_complete(audit)
			? "nothing was injected into %s and %s"
			: "no change to %s and %s was seen, but not all could be observed",
		builds, counted(audit->queue_count, "queue", "queues", arena)));
}

static const char *comparison_text(const struct baseline *baseline, struct arena *arena)
{
	const struct audit *own = baseline->own, *base = baseline->base;
	uint64_t differing = 0;

	for (size_t i = 0; i < own->build_count; i++)
		if (build_pair_differs(&baseline->pairs[i]))
			differing += own->builds[i].count;
	if (differing)
		return must(arena_printf(arena, "%s of %s differ%s from %s",
					 number_grouped(differing).text,
					 counted(own->builds_in_all, "build", "builds", arena),
					 differing == 1 ? "s" : "", base->path));
	if (baseline_differs(baseline))
		return must(arena_printf(arena,
					 "its flags and code are as in %s, but other things differ",
					 base->path));
	return must(arena_printf(
		arena,
		audit_is_complete(own) && audit_is_complete(base)
			? "its builds, queues and settings are as in %s"
			: "no difference from %s was seen, but not all could be observed",
		base->path));
}

static void print_headline(const struct audit *audit, const struct baseline *baseline,
			   struct arena *arena)
{
	bool found = baseline ? baseline_differs(baseline) : audit_found_changes(audit);
	bool is_sure = audit_is_complete(audit) && (!baseline || audit_is_complete(baseline->base));
	enum colour if_none = is_sure ? COLOUR_GOOD : COLOUR_WARNING;

	print_line(stdout, audit->path);
	printf(": %s", colour(found ? COLOUR_BAD : if_none));
	print_line(stdout,
		   baseline ? comparison_text(baseline, arena) : changes_text(audit, arena));
	printf("%s\n", colour(COLOUR_OFF));
}

static struct map group_by_kind(const struct audit *audit, struct arena *arena)
{
	struct map kinds = {0};

	for (size_t i = 0; i < audit->build_count; i++) {
		const struct audited_build *group = &audit->builds[i];
		const char *requested = must(flags_join(&group->flag_history.requested, arena));
		const char *effective = must(flags_join(&group->flag_history.effective, arena));
		const char *key = must(arena_printf(arena, "%d %d %d %s\n%s", group->build->step,
						    group->build->form, !group->build->status,
						    requested, effective));

		struct build_kind *kind = map_get(&kinds, key, strlen(key), sizeof *kind);
		if (!kind->first)
			*kind = (struct build_kind){requested, effective, .first = group->build};
		for (size_t j = 0; j < group->count; j++)
			*APPEND(arena, kind->ids, kind->count) = group->ids[j];
	}
	return kinds;
}

/* Sorts the ids, and gives them as in "1-3, 7". */
static const char *ranges_text(uint64_t *ids, size_t count, bool verbose, struct arena *arena)
{
	struct text_buffer text;
	FILE *out = text_buffer_open(&text);
	size_t at = 0;

	if (count)
		qsort(ids, count, sizeof *ids, compare_uint64);
	for (size_t shown = 0; at < count && (verbose || shown < IDS_SHOWN); shown++) {
		size_t first = at++;

		while (at < count && ids[at] == ids[at - 1] + 1)
			at++;
		fprintf(out, "%s%" PRIu64, first ? ", " : "", ids[first]);
		if (at > first + 1)
			fprintf(out, "-%" PRIu64, ids[at - 1]);
	}
	if (at < count)
		fprintf(out, " and %s more", number_grouped(count - at).text);
	return text_buffer_close(&text, arena).data;
}

static const char *flags_text(const char *flags, bool verbose, struct arena *arena)
{
	if (!*flags)
		return "no flags";
	return verbose ? flags : abridged(flags, FLAGS_SHOWN, arena);
}

static void print_kind(const char *label, const struct build_kind *kind, bool verbose,
		       struct arena *arena)
{
	const struct build *build = kind->first;
	bool is_plain = build->form == FORM_SOURCE || build->form == FORM_LINKED;
	bool is_as_asked = strcmp(kind->requested, kind->effective) == 0;
	size_t kept = strlen(kind->requested);

	print_field(label, "%s: %s%s%s%s with %s%s",
		    ranges_text(kind->ids, kind->count, verbose, arena),
		    build->status ? "failed " : "", build_step_names[build->step],
		    is_plain ? "" : " of ", is_plain ? "" : build_form_names[build->form],
		    flags_text(kind->requested, verbose, arena), is_as_asked ? "" : " asked for");
	if (is_as_asked)
		return;
	/* Both lists would look alike when abridged, so only the added flags are shown. */
	if (!verbose && kept > FLAGS_SHOWN / 2 &&
	    strncmp(kind->requested, kind->effective, kept) == 0)
		print_field("", "  took effect: those and%s",
			    flags_text(kind->effective + kept, false, arena));
	else
		print_field("", "  took effect: %s", flags_text(kind->effective, verbose, arena));
}

static void print_builds(const struct audit *audit, bool verbose, struct arena *arena)
{
	struct map kinds = group_by_kind(audit, arena);
	uint64_t shown = 0, left = audit->builds_in_all;

	for (const struct build_kind *at = map_first(&kinds);
	     at && (verbose || shown < KINDS_SHOWN); at = map_next(at)) {
		print_kind(shown++ ? "" : "Builds", at, verbose, arena);
		left -= at->count;
	}
	if (left)
		print_field("", "and %s more; --verbose shows all", number_grouped(left).text);
	map_free(&kinds);
}

static void print_unpaired(const struct baseline *baseline, bool verbose, struct arena *arena)
{
	uint64_t *own = NULL, *base = NULL;
	size_t own_count = 0, base_count = 0;

	for (size_t i = 0; i < baseline->own->build_count; i++)
		if (!baseline->pairs[i].base)
			*APPEND(arena, own, own_count) = baseline->pairs[i].own->build->id;
	for (size_t i = 0; i < baseline->unpaired_count; i++)
		*APPEND(arena, base, base_count) = baseline->unpaired[i]->build->id;
	if (own_count)
		print_field("Unpaired", "the baseline has nothing like build%s %s",
			    own_count == 1 ? "" : "s", ranges_text(own, own_count, verbose, arena));
	if (base_count)
		print_field("Unpaired", "this run has nothing like the baseline's build%s %s",
			    base_count == 1 ? "" : "s",
			    ranges_text(base, base_count, verbose, arena));
}

static void print_mismatches(const struct baseline *baseline)
{
	for (size_t i = 0; i < baseline->mismatch_count; i++) {
		const struct baseline_mismatch *at = &baseline->mismatches[i];

		print_field(i ? "" : "Differs", "%s is %s, and %s in the baseline%s%s", at->subject,
			    at->own ? at->own : "not set", at->base ? at->base : "not set",
			    at->meaning ? ": " : "", at->meaning ? at->meaning : "");
	}
}

static void print_settings(const struct audit *audit)
{
	for (size_t i = 0; i < audit->setting_count; i++)
		print_field(i ? "" : "Settings", "%s=%s, which %s", audit->settings[i].name,
			    audit->settings[i].value, audit->settings[i].meaning);
}

/* For a baseline, prints only what could not be observed. */
static void print_coverage(const struct audit *audit, bool is_baseline, struct arena *arena)
{
	const char *whose = is_baseline ? "in the baseline, " : "";

	for (enum modifier_level level = 0; level < LEVEL_COUNT; level++)
		if (!is_baseline || !audit->levels[level].observed)
			print_field(level_labels[level], "%s%s", whose, audit->levels[level].text);
	if (audit->opaque_binaries)
		print_field("Binaries", "%sthe flags that made them could not be observed (%s)",
			    whose, counted(audit->opaque_binaries, "build", "builds", arena));
	if (run_incomplete_reason(&audit->run))
		print_field("Incomplete", "%s%s; later builds are missing", whose,
			    run_incomplete_reason(&audit->run));
}

static void print_path(const char *path)
{
	fputs(path[0] == '-' ? " ./" : " ", stdout);
	print_shell_word(stdout, path);
}

static void print_next_step(const struct audit *audit, const struct baseline *baseline)
{
	if (baseline) {
		fputs("\nNext: cldiverge diff", stdout);
		print_path(baseline->base->path);
		print_path(audit->path);
		putchar('\n');
	} else if (audit_found_changes(audit)) {
		printf("\nNext: cldiverge %s", audit->builds_changed ? "replay" : "show");
		print_path(audit->path);
		puts(audit->builds_changed ? " --without-injected" : "");
	}
}

void print_audit(const struct audit *audit, const struct baseline *baseline, bool verbose)
{
	SCOPED_ARENA(arena);

	print_headline(audit, baseline, &arena);
	print_audit_changes(audit, baseline, verbose);
	putchar('\n');
	if (baseline) {
		print_unpaired(baseline, verbose, &arena);
		print_mismatches(baseline);
	}
	if (!baseline || verbose) {
		print_builds(audit, verbose, &arena);
		print_settings(audit);
	}
	print_coverage(audit, false, &arena);
	if (baseline)
		print_coverage(baseline->base, true, &arena);
	print_next_step(audit, baseline);
}
