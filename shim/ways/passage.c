#include "shim/ways/passage.h"

#include <string.h>

#include "lib/base/flags.h"
#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/objects/program.h"
#include "shim/ways/layer.h"
#include "shim/ways/neighbours.h"

void passage_begin(struct passage *passage, struct cargo requested, struct arena *arena)
{
	neighbours_survey();
	*passage =
		(struct passage){arena, requested, requested, this_call.through_layer, FORM_SOURCE};
	this_call.passage = passage;
}

void passage_end(void)
{
	this_call.passage = NULL;
}

/* NULL outside a passage, and for a call of another kind that a tool makes meanwhile. */
static struct cargo *arrive(bool is_inner, enum cargo_kind kind)
{
	struct passage *passage = this_call.passage;

	if (!passage || passage->at_layers.kind != kind)
		return NULL;
	passage->reached_driver |= is_inner;
	return is_inner ? &passage->at_driver : &passage->at_layers;
}

static size_t occurrences(const struct flags *flags, const struct flag *flag)
{
	size_t count = 0;

	for (size_t i = 0; i < flags->count; i++)
		count += flag_equal(&flags->items[i], flag);
	return count;
}

static void note_surplus(const struct flags *flags, const struct flags *others)
{
	for (const struct flag *at = flags->items; at && at < flags->items + flags->count; at++)
		if (occurrences(flags, at) > occurrences(others, at))
			neighbours_note(SIGHTING_LAYERS_CHANGED, at->text);
}

static void note_changed_flags(const char *before, const char *after)
{
	SCOPED_ARENA(arena);
	struct flags a = {0}, b = {0};

	if (had_memory(flags_parse(&a, before, &arena) && flags_parse(&b, after, &arena))) {
		note_surplus(&a, &b);
		note_surplus(&b, &a);
	}
}

void passage_note_options(bool is_inner, const char *options)
{
	struct cargo *cargo = arrive(is_inner, CARGO_OPTIONS);

	if (!cargo)
		return;
	cargo->options = checked(arena_strdup(this_call.passage->arena, options ? options : ""));
	if (is_inner && layers_are_enclosed())
		note_changed_flags(this_call.passage->at_layers.options, options);
}

static bool can_be_joined(cl_uint count, const char **strings)
{
	for (cl_uint i = 0; strings && i < count; i++)
		if (!strings[i])
			return false;
	return strings;
}

void passage_note_source(bool is_inner, cl_uint count, const char **strings, const size_t *lengths)
{
	struct cargo *cargo = can_be_joined(count, strings) ? arrive(is_inner, CARGO_SOURCE) : NULL;

	if (!cargo)
		return;
	this_call.passage->form = FORM_SOURCE;
	cargo->source = code_join(FORM_SOURCE, count, strings, lengths, this_call.passage->arena);

	struct bytes before = this_call.passage->at_layers.source;
	if (is_inner && layers_are_enclosed() && !bytes_equal(before, cargo->source))
		neighbours_note(SIGHTING_LAYERS_CHANGED, CHANGED_SOURCE);
}

void passage_note_form(enum build_form form)
{
	if (this_call.passage)
		this_call.passage->form = form;
}

void passage_note_queue(bool is_inner, cl_command_queue_properties properties)
{
	struct cargo *cargo = arrive(is_inner, CARGO_PROPERTIES);

	if (!cargo)
		return;
	cargo->properties = properties;
	if (is_inner && layers_are_enclosed() &&
	    properties != this_call.passage->at_layers.properties)
		neighbours_note(SIGHTING_LAYERS_CHANGED, CHANGED_QUEUE);
}

cl_command_queue_properties queue_properties_in(const cl_queue_properties *list)
{
	cl_command_queue_properties properties = 0;

	for (; list && list[0]; list += 2)
		if (list[0] == CL_QUEUE_PROPERTIES)
			properties = list[1];
	return properties;
}
