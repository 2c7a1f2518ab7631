#include "tools/diff/words.h"

#include <inttypes.h>

#include "lib/compare/gravity.h"
#include "tools/view/difference.h"
#include "tools/view/field.h"
#include "tools/view/value.h"

const char *capture_letter(size_t index, struct arena *arena)
{
	return must(index < 26 ? arena_printf(arena, "%c", 'A' + (int)index)
			       : arena_printf(arena, "%zu", index + 1));
}

struct telling telling_of(const struct panel *panel, size_t first, size_t second,
			  struct arena *arena)
{
	return (struct telling){panel_diff(panel, first, second),
				{capture_letter(first, arena), capture_letter(second, arena)},
				arena};
}

const char *step_call(const struct timeline *timeline, uint32_t step, struct arena *arena)
{
	struct command command;
	struct error ignored;

	return reader_command(timeline->reader, timeline->steps[step].command, &command, arena,
			      &ignored) < 0
		       ? "a command"
		       : command.call;
}

const char *step_text(const struct telling *telling, int side, uint32_t step)
{
	const struct timeline *timeline = diff_timeline(telling->diff, side);
	const struct step *own = &timeline->steps[step];
	const char *of = side ? say(telling, " of %s", telling->letters[1]) : "";

	if (own->role == ROLE_LAUNCH)
		return say(telling, "launch %" PRIu64 "%s (%s)", own->number, of,
			   step_name(timeline, step));

	const char *call = step_call(timeline, step, telling->arena);
	if (!own->number)
		return say(telling, "%s before launch 0%s", call, of);
	return say(telling, "%s after launch %" PRIu64 "%s", call, own->number - 1, of);
}

const char *trail_text(const struct telling *telling, const struct trail *trail)
{
	const char *step = trail->step ? step_text(telling, trail->side, trail->step) : NULL;
	const char *way = trail->via_host   ? ", by way of the host"
			  : trail->via_copy ? ", through a copy"
					    : "";
	const char *alone = say(telling, ", which only %s has", telling->letters[trail->side]);

	switch (trail->onset) {
	case ONSET_INHERITED:
		return say(telling, "from %s%s", step, way);
	case ONSET_UPLOADED:
		return step ? say(telling, "from the host's %s%s%s", step,
				  diff_partner(telling->diff, trail->side, trail->step) ? ""
											: alone,
				  way)
			    : "from the host, which can write there directly";
	case ONSET_UNMATCHED:
		return say(telling, "from %s%s%s", step, alone, way);
	case ONSET_REORDERED:
		return say(telling, "from another thread's %s, which comes later in %s%s", step,
			   telling->letters[!trail->side], way);
	case ONSET_REROUTED:
		return say(telling, "in one run from %s, in the other from another place or moment",
			   step);
	default:
		return "from no command on record";
	}
}

static const char *argument_text(const struct telling *telling, int64_t index, const char *name)
{
	if (index < 0)
		return "memory behind a pointer";
	return *name ? say(telling, "argument %" PRId64 " (%s)", index, name)
		     : say(telling, "argument %" PRId64, index);
}

const char *input_text(const struct telling *telling, const struct discrepancy *input)
{
	const struct subject *subject = &input->difference.subject;

	return say(telling, "%s, %s: %s%s",
		   argument_text(telling, subject->argument, subject->name),
		   trail_text(telling, input->trails),
		   difference_severity(&input->difference, telling->arena),
		   input->is_overwritten ? "; overwritten" : "");
}

/* Garbage seldom leads to a slight error, and nearly every output has some before it is written. */
bool garbage_may_matter(const struct diff_launch *launch)
{
	return launch->onset == ONSET_BORN && launch->unwritten_argument >= 0 &&
	       launch->result.judgement.count &&
	       (!launch->changes.count || !is_slight(gravity_of(&launch->result.judgement)));
}

static const char *variable_text(const struct telling *telling,
				 const struct variable_source *source)
{
	bool has_partner = diff_partner(telling->diff, source->side, source->step);

	return say(telling, "%s%s, which it shares with %s; %s",
		   *source->name ? "the program-scope variable " : "a program-scope variable",
		   source->name, step_text(telling, source->side, source->step),
		   has_partner ? "that launch has other inputs or another turn in each run"
			       : say(telling, "only %s has that launch",
				     telling->letters[source->side]));
}

const char *onset_text(const struct telling *telling, const struct diff_launch *launch)
{
	if (launch->repeats)
		return say(telling, "it repeats %s, and leaves what that left",
			   step_text(telling, 0, launch->repeats));
	if (garbage_may_matter(launch))
		return "born here: its inputs are the same but for never-written bytes";
	switch (launch->onset) {
	case ONSET_BORN:
		return launch->input_count ? "born here: only memory that it overwrote had differed"
					   : "born here: its inputs are the same";
	case ONSET_AMPLIFIED:
		return "born here: its inputs differ too, but far less";
	case ONSET_INHERITED:
		return say(telling, "inherited; it starts at %s",
			   step_text(telling, 0, launch->root));
	case ONSET_UPLOADED:
		return "uploaded: the host gave it other data";
	case ONSET_ARGUMENTS:
		return "the host passed it other values";
	case ONSET_UNMATCHED:
		return "inherited from a command that only one run has";
	case ONSET_REROUTED:
		return "rerouted: earlier results agree, or nearly, but the runs take different "
		       "ones";
	case ONSET_VARIABLE:
		return variable_text(telling, &launch->variable);
	case ONSET_REORDERED:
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

static const char *only_in(const struct telling *telling, const struct change *change, int side)
{
	return *change->texts[side]
		       ? say(telling, " %s in %s", change->texts[side], telling->letters[side])
		       : "";
}

const char *change_text(const struct telling *telling, const struct change *change)
{
	const char *first = change_side_text(change, 0, telling->arena);
	const char *second = change_side_text(change, 1, telling->arena);
	char *what = must(arena_strdup(telling->arena, change_names[change->kind]));

	if (strchr(what, '-'))
		*strchr(what, '-') = ' ';
	if (change->kind == CHANGE_FLAGS || change->kind == CHANGE_DEFINES)
		return say(telling, "%s%s%s%s", what, only_in(telling, change, 0),
			   *first && *second ? "," : "", only_in(telling, change, 1));
	if (change->kind == CHANGE_SETTING)
		return say(telling, "%s %s against %s", change->name, first, second);
	if (change->source.first_line)
		return say(telling, "source%s%s from line %zu (-%zu +%zu lines)",
			   *change->name ? " of " : "", change->name, change->source.first_line,
			   change->source.removed, change->source.added);
	if (change->kind == CHANGE_SOURCE && strcmp(first, second) == 0)
		return say(telling, "the program's %s", first);
	return say(telling, "%s %s against %s",
		   change->argument < 0 ? what
					: argument_text(telling, change->argument, change->name),
		   first, second);
}

/* The last of the unmatched launches of one kernel that follow each other from `step` on. */
static uint32_t end_of_run(const struct diff *diff, int side, uint32_t step)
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

const char *unmatched_text(const struct telling *telling, int side, enum role role, size_t width)
{
	const struct timeline *timeline = diff_timeline(telling->diff, side);
	const char *text = "";

	for (uint32_t step = 0; (step = diff_next_unmatched(telling->diff, side, step));) {
		const char *separator = *text ? ", " : "";
		uint32_t first = step;

		if (timeline->steps[step].role != role)
			continue;
		if (strlen(text) > width)
			return say(telling, "%s, ... (see --json)", text);
		if (role == ROLE_READ) {
			text = say(telling, "%s%s%s", text, separator,
				   step_text(telling, side, step));
			continue;
		}
		step = end_of_run(telling->diff, side, step);
		text = say(telling, "%s%s%" PRIu64 "%s (%s)", text, separator,
			   timeline->steps[first].number,
			   step == first ? ""
					 : say(telling, "-%" PRIu64, timeline->steps[step].number),
			   step_name(timeline, step));
	}
	return text;
}
