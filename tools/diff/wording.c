#include "tools/diff/wording.h"

#include <inttypes.h>

#include "lib/compare/severity.h"
#include "tools/view/difference.h"
#include "tools/view/field.h"
#include "tools/view/value.h"

const char *capture_letter(size_t index, struct arena *arena)
{
	return must(index < 26 ? arena_printf(arena, "%c", 'A' + (int)index)
			       : arena_printf(arena, "%zu", index + 1));
}

struct diff_wording diff_wording_of(const struct multi_diff *multi, size_t first, size_t second,
				    struct arena *arena)
{
	return (struct diff_wording){multi_diff_pair(multi, first, second),
				     {capture_letter(first, arena), capture_letter(second, arena)},
				     arena};
}

const char *step_call(const struct timeline *timeline, uint32_t step, struct arena *arena)
{
	struct command command;
	struct error ignored;

	if (reader_command(timeline->reader, timeline->steps[step].command, &command, arena,
			   &ignored) < 0)
		return "a command";
	return command.call;
}

const char *step_text(const struct diff_wording *wording, int side, uint32_t step)
{
	const struct timeline *timeline = diff_timeline(wording->diff, side);
	const struct timeline_step *own = &timeline->steps[step];
	const char *of = side ? wording_printf(wording, " of %s", wording->letters[1]) : "";

	if (own->role == ROLE_LAUNCH)
		return wording_printf(wording, "launch %" PRIu64 "%s (%s)", own->number, of,
				      step_name(timeline, step));

	const char *call = step_call(timeline, step, wording->arena);
	if (!own->number)
		return wording_printf(wording, "%s before launch 0%s", call, of);
	return wording_printf(wording, "%s after launch %" PRIu64 "%s", call, own->number - 1, of);
}

static const char *via_text(const struct lineage *lineage)
{
	if (lineage->via_host)
		return ", by way of the host";
	return lineage->via_copy ? ", through a copy" : "";
}

const char *lineage_text(const struct diff_wording *wording, const struct lineage *lineage)
{
	const char *step = lineage->step ? step_text(wording, lineage->side, lineage->step) : NULL;
	const char *way = via_text(lineage);
	const char *alone =
		wording_printf(wording, ", which only %s has", wording->letters[lineage->side]);

	switch (lineage->origin) {
	case ORIGIN_INHERITED:
		return wording_printf(wording, "from %s%s", step, way);
	case ORIGIN_UPLOADED:
		if (!step)
			return "from the host, which can write there directly";
		if (diff_partner(wording->diff, lineage->side, lineage->step))
			return wording_printf(wording, "from the host's %s%s", step, way);
		return wording_printf(wording, "from the host's %s%s%s", step, alone, way);
	case ORIGIN_UNMATCHED:
		return wording_printf(wording, "from %s%s%s", step, alone, way);
	case ORIGIN_REORDERED:
		return wording_printf(wording,
				      "from another thread's %s, which comes later in %s%s", step,
				      wording->letters[!lineage->side], way);
	case ORIGIN_REROUTED:
		return wording_printf(
			wording, "in one run from %s, in the other from another place or moment",
			step);
	default:
		return "from no command on record";
	}
}

static const char *argument_text(const struct diff_wording *wording, int64_t index,
				 const char *name)
{
	if (index < 0)
		return "memory behind a pointer";
	return *name ? wording_printf(wording, "argument %" PRId64 " (%s)", index, name)
		     : wording_printf(wording, "argument %" PRId64, index);
}

const char *input_text(const struct diff_wording *wording, const struct traced_difference *input)
{
	const struct typed_arg *typed_arg = &input->difference.typed_arg;

	return wording_printf(wording, "%s, %s: %s%s",
			      argument_text(wording, typed_arg->argument, typed_arg->name),
			      lineage_text(wording, input->lineages),
			      severity_text(&input->difference, wording->arena),
			      input->is_overwritten ? "; overwritten" : "");
}

/*
 * Nearly every output is uninitialised before it is written, and reading such bytes seldom causes
 * only a slight error.
 */
bool uninit_may_matter(const struct diff_launch *launch)
{
	return launch->origin == ORIGIN_BORN && launch->uninit_argument >= 0 &&
	       launch->result.judgement.count &&
	       (!launch->changes.count ||
		!severity_is_slight(judgement_severity(&launch->result.judgement)));
}

static const char *variable_text(const struct diff_wording *wording,
				 const struct variable_source *source)
{
	bool has_partner = diff_partner(wording->diff, source->side, source->step);

	return wording_printf(
		wording, "%s%s, which it shares with %s; %s",
		*source->name ? "the program-scope variable " : "a program-scope variable",
		source->name, step_text(wording, source->side, source->step),
		has_partner ? "that launch has other inputs or another turn in each run"
			    : wording_printf(wording, "only %s has that launch",
					     wording->letters[source->side]));
}

const char *origin_text(const struct diff_wording *wording, const struct diff_launch *launch)
{
	if (launch->repeats)
		return wording_printf(wording, "it repeats %s, and leaves what that left",
				      step_text(wording, 0, launch->repeats));
	if (uninit_may_matter(launch))
		return "born here: its inputs are the same but for never-written bytes";
	switch (launch->origin) {
	case ORIGIN_BORN:
		return launch->input_count ? "born here: only memory that it overwrote had differed"
					   : "born here: its inputs are the same";
	case ORIGIN_AMPLIFIED:
		return "born here: its inputs differ too, but far less";
	case ORIGIN_INHERITED:
		return wording_printf(wording, "inherited; it starts at %s",
				      step_text(wording, 0, launch->root));
	case ORIGIN_UPLOADED:
		return "uploaded: the host gave it other data";
	case ORIGIN_ARGUMENTS:
		return "the host passed it other values";
	case ORIGIN_UNMATCHED:
		return "inherited from a command that only one run has";
	case ORIGIN_REROUTED:
		return "rerouted: earlier results agree, or nearly, but the runs take different "
		       "ones";
	case ORIGIN_VARIABLE:
		return variable_text(wording, &launch->variable);
	case ORIGIN_REORDERED:
		return "threads took their turns in another order";
	default:
		return "unknown: its memory differed before it ran, and the captures do not show "
		       "why";
	}
}

const char *change_side_text(const struct change *change, int side, struct arena *arena)
{
	if (change->type)
		return element_text(change->type, change->values[side].data,
				    change->values[side].size, arena);
	if (change->texts[side])
		return change->texts[side];
	if (change->kind == CHANGE_LOCAL_SIZE && !change->sizes[side][0])
		return "auto";
	return dimensions_text(change->sizes[side], change->dimensions[side], arena);
}

static const char *only_in_text(const struct diff_wording *wording, const struct change *change,
				int side)
{
	return *change->texts[side] ? wording_printf(wording, " %s in %s", change->texts[side],
						     wording->letters[side])
				    : "";
}

const char *change_text(const struct diff_wording *wording, const struct change *change)
{
	const char *first = change_side_text(change, 0, wording->arena);
	const char *second = change_side_text(change, 1, wording->arena);
	char *what = must(arena_strdup(wording->arena, change_names[change->kind]));

	if (strchr(what, '-'))
		*strchr(what, '-') = ' ';
	if (change->kind == CHANGE_FLAGS || change->kind == CHANGE_DEFINES)
		return wording_printf(wording, "%s%s%s%s", what, only_in_text(wording, change, 0),
				      *first && *second ? "," : "",
				      only_in_text(wording, change, 1));
	if (change->kind == CHANGE_SETTING)
		return wording_printf(wording, "%s %s against %s", change->name, first, second);
	if (change->source.first_line)
		return wording_printf(wording, "source%s%s from line %zu (-%zu +%zu lines)",
				      *change->name ? " of " : "", change->name,
				      change->source.first_line, change->source.removed,
				      change->source.added);
	if (change->kind == CHANGE_SOURCE && strcmp(first, second) == 0)
		return wording_printf(wording, "the program's %s", first);
	return wording_printf(wording, "%s %s against %s",
			      change->argument < 0
				      ? what
				      : argument_text(wording, change->argument, change->name),
			      first, second);
}

/* The last of the consecutive unmatched launches of one kernel that start at `step`. */
static uint32_t last_consecutive_unmatched(const struct diff *diff, int side, uint32_t step)
{
	const struct timeline *timeline = diff_timeline(diff, side);

	for (uint32_t next = step; (next = diff_next_unmatched(diff, side, next));) {
		if (timeline->steps[next].role != ROLE_LAUNCH)
			continue;
		if (timeline->steps[next].number != timeline->steps[step].number + 1 ||
		    strcmp(step_name(timeline, next), step_name(timeline, step)) != 0)
			break;
		step = next;
	}
	return step;
}

const char *unmatched_text(const struct diff_wording *wording, int side, enum step_role role,
			   size_t width)
{
	const struct timeline *timeline = diff_timeline(wording->diff, side);
	const char *text = "";

	for (uint32_t step = 0; (step = diff_next_unmatched(wording->diff, side, step));) {
		const char *separator = *text ? ", " : "";
		uint32_t first = step;

		if (timeline->steps[step].role != role)
			continue;
		if (strlen(text) > width)
			return wording_printf(wording, "%s, ... (see --json)", text);
		if (role == ROLE_READ) {
			text = wording_printf(wording, "%s%s%s", text, separator,
					      step_text(wording, side, step));
			continue;
		}
		step = last_consecutive_unmatched(wording->diff, side, step);
		text = wording_printf(wording, "%s%s%" PRIu64 "%s (%s)", text, separator,
				      timeline->steps[first].number,
				      step == first ? ""
						    : wording_printf(wording, "-%" PRIu64,
								     timeline->steps[step].number),
				      step_name(timeline, step));
	}
	return text;
}
