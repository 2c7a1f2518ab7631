/* Saves what each of the shim's layers sees, and records what the layers between them changed. */
#include "shim/intercept/forwarding.h"

#include <string.h>

#include "lib/base/flags.h"
#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/intercept/layer.h"
#include "shim/intercept/other_tools.h"
#include "shim/objects/program.h"

void forwarding_begin(struct forwarding *forwarding, struct forwarded_value requested,
		      struct arena *arena)
{
	other_tools_detect();
	*forwarding = (struct forwarding){arena, requested, requested, this_call.through_layer,
					  FORM_SOURCE};
	this_call.forwarding = forwarding;
}

void forwarding_end(void)
{
	this_call.forwarding = NULL;
}

/*
 * Where a layer saves the value that it sees. NULL outside a forwarding, and for a call of another
 * kind that a tool makes meanwhile.
 */
static struct forwarded_value *value_at_layer(bool is_inner, enum forwarded_kind kind)
{
	struct forwarding *forwarding = this_call.forwarding;

	if (!forwarding || forwarding->at_layers.kind != kind)
		return NULL;
	forwarding->reached_driver |= is_inner;
	return is_inner ? &forwarding->at_driver : &forwarding->at_layers;
}

static size_t occurrences(const struct flags *flags, const struct flag *flag)
{
	size_t count = 0;

	for (size_t i = 0; i < flags->count; i++)
		if (flag_equal(&flags->items[i], flag))
			count++;
	return count;
}

static void record_extra_flags(const struct flags *flags, const struct flags *others)
{
	for (const struct flag *at = flags->items; at && at < flags->items + flags->count; at++)
		if (occurrences(flags, at) > occurrences(others, at))
			other_tools_record(DETECTED_LAYERS_CHANGED, at->text);
}

static void record_changed_flags(const char *before, const char *after)
{
	SCOPED_ARENA(arena);
	struct flags a = {0}, b = {0};

	if (oom_check(flags_parse(&a, before, &arena) && flags_parse(&b, after, &arena))) {
		record_extra_flags(&a, &b);
		record_extra_flags(&b, &a);
	}
}

void forwarding_saw_options(bool is_inner, const char *options)
{
	struct forwarded_value *value = value_at_layer(is_inner, FORWARDED_OPTIONS);

	if (!value)
		return;
	value->options =
		oom_checked(arena_strdup(this_call.forwarding->arena, options ? options : ""));
	if (is_inner && layers_are_enclosed())
		record_changed_flags(this_call.forwarding->at_layers.options, options);
}

static bool can_be_joined(cl_uint count, const char **strings)
{
	for (cl_uint i = 0; strings && i < count; i++)
		if (!strings[i])
			return false;
	return strings;
}

void forwarding_saw_source(bool is_inner, cl_uint count, const char **strings,
			   const size_t *lengths)
{
	struct forwarded_value *value =
		can_be_joined(count, strings) ? value_at_layer(is_inner, FORWARDED_SOURCE) : NULL;

	if (!value)
		return;
	this_call.forwarding->form = FORM_SOURCE;
	value->source =
		code_join(FORM_SOURCE, count, strings, lengths, this_call.forwarding->arena);

	struct bytes before = this_call.forwarding->at_layers.source;
	if (is_inner && layers_are_enclosed() && !bytes_equal(before, value->source))
		other_tools_record(DETECTED_LAYERS_CHANGED, CHANGED_SOURCE);
}

void forwarding_saw_form(enum build_form form)
{
	if (this_call.forwarding)
		this_call.forwarding->form = form;
}

void forwarding_saw_queue(bool is_inner, cl_command_queue_properties properties)
{
	struct forwarded_value *value = value_at_layer(is_inner, FORWARDED_PROPERTIES);

	if (!value)
		return;
	value->properties = properties;
	if (is_inner && layers_are_enclosed() &&
	    properties != this_call.forwarding->at_layers.properties)
		other_tools_record(DETECTED_LAYERS_CHANGED, CHANGED_QUEUE);
}

cl_command_queue_properties queue_properties_in(const cl_queue_properties *list)
{
	cl_command_queue_properties properties = 0;

	for (; list && list[0]; list += 2)
		if (list[0] == CL_QUEUE_PROPERTIES)
			properties = list[1];
	return properties;
}
