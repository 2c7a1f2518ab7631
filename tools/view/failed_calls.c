#include "tools/view/failed_calls.h"

#include "lib/base/number.h"
#include "lib/driver/status.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/subcommand.h"
#include "tools/view/field.h"
#include "tools/view/host_place.h"

#define CALLS_SHOWN 3

/* "clEnqueueNDRangeKernel of add" */
static const char *call_name_text(const struct failed_call *call, struct arena *arena)
{
	if (!call->kernel)
		return call->call;
	return must(arena_printf(arena, "%s of %s", call->call, call->kernel));
}

/* "3 times, first after launch 7" */
static const char *occasion_text(const struct failed_call *call, struct arena *arena)
{
	const char *first = "before any launch";

	if (call->launches_before)
		first = must(arena_printf(arena, "after launch %ju",
					  (uintmax_t)call->launches_before - 1));
	if (call->count <= 1)
		return first;
	return must(
		arena_printf(arena, "%s times, first %s", number_grouped(call->count).text, first));
}

static const char *call_text(const struct failed_call *call, struct arena *arena)
{
	const char *text =
		must(arena_printf(arena, "%s returned %s %s", call_name_text(call, arena),
				  call->status ? status_describe(call->status).text : "NULL",
				  occasion_text(call, arena)));

	if (call->cause)
		text = must(arena_printf(arena, "%s: %s", text, call->cause));
	if (call->recovery == RECOVERY_UNCERTAIN)
		text = must(arena_printf(
			arena,
			"%s; another kernel then wrote the same memory, and may be a fallback",
			text));
	return text;
}

static const char *arguments_text(const struct failed_call *call, struct arena *arena)
{
	const char *text = "";

	for (size_t i = 0; i < call->argument_count; i++)
		text = must(arena_printf(arena, "%s%s%s = %s", text, i ? ", " : "",
					 call->arguments[i].name,
					 call->arguments[i].value ? call->arguments[i].value : ""));
	return *text ? text : "with various other arguments";
}

static size_t count_unrecovered(struct failed_calls calls)
{
	size_t count = 0;

	for (size_t i = 0; i < calls.count; i++)
		if (may_have_lost_work(calls.items[i].recovery))
			count++;
	return count;
}

static const struct failed_call *first_with(struct failed_calls calls, enum recovery recovery)
{
	for (size_t i = 0; i < calls.count; i++)
		if (calls.items[i].recovery == recovery)
			return &calls.items[i];
	return NULL;
}

const char *failed_calls_summary(struct failed_calls calls, struct arena *arena)
{
	const struct failed_call *first = first_with(calls, RECOVERY_NONE);

	if (!first)
		first = first_with(calls, RECOVERY_UNCERTAIN);
	if (!first)
		return NULL;

	const char *text = call_text(first, arena);
	const struct host_place *place = host_place_read(calls.reader, first->site, arena);
	if (place)
		text = must(arena_printf(arena, "%s; at %s", text, host_place_text(place, arena)));

	size_t others = count_unrecovered(calls) - 1;
	if (!others)
		return text;
	return must(arena_printf(arena, "%s (and %s)", text,
				 counted(others, "more failure", "more failures", arena)));
}

void warn_of_failed_calls(const struct reader *reader)
{
	SCOPED_ARENA(arena);
	const char *summary = failed_calls_summary(reader_failed_calls(reader), &arena);

	if (summary)
		print_diagnostic("when %s was recorded, %s", reader_path(reader), summary);
}

void warn_of_failed_calls_in(const char *path)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);

	if (reader)
		warn_of_failed_calls(reader);
	reader_close(reader);
}

const char *failed_call_break_at(const struct failed_call *call, struct arena *arena)
{
	if (call->command)
		return must(arena_printf(arena, "%ju", (uintmax_t)call->command));
	return must(arena_printf(arena, "error:%ju", (uintmax_t)call->id));
}

static void print_place(FILE *out, struct reader *reader, const struct failed_call *call,
			bool with_stack)
{
	SCOPED_ARENA(arena);
	const struct host_place *place = host_place_read(reader, call->site, &arena);
	const char *line = host_place_line(place, failed_call_break_at(call, &arena), &arena);

	print_labelled(out, "", must(arena_printf(&arena, "  %s", line)));
	if (with_stack)
		print_host_stack(out, place);
}

static void print_call(FILE *out, const char *label, struct reader *reader,
		       const struct failed_call *call, bool with_arguments)
{
	static const char *const prefixes[] = {
		[RECOVERY_NONE] = "",
		[RECOVERY_RECOVERED] = "recovered: ",
		[RECOVERY_NEEDLESS] = "harmless: ",
		[RECOVERY_UNCERTAIN] = "",
	};
	SCOPED_ARENA(arena);

	print_labelled(out, label,
		       must(arena_printf(&arena, "%s%s", prefixes[call->recovery],
					 call_text(call, &arena))));
	if (with_arguments)
		print_labelled(out, "",
			       must(arena_printf(&arena, "  %s", arguments_text(call, &arena))));
	if (call->recovery != RECOVERY_NEEDLESS)
		print_place(out, reader, call, with_arguments);
}

void print_failed_calls(FILE *out, const char *label, struct failed_calls calls, bool all)
{
	SCOPED_ARENA(arena);
	size_t shown = 0, unrecovered = count_unrecovered(calls);

	for (size_t i = 0; i < calls.count && (all || shown < CALLS_SHOWN); i++)
		if (may_have_lost_work(calls.items[i].recovery))
			print_call(out, shown++ ? "" : label, calls.reader, &calls.items[i], all);
	if (shown < unrecovered)
		print_labelled(out, "",
			       must(arena_printf(&arena, "and %s more",
						 number_grouped(unrecovered - shown).text)));
	for (size_t i = 0; all && i < calls.count; i++)
		if (!may_have_lost_work(calls.items[i].recovery))
			print_call(out, shown++ ? "" : label, calls.reader, &calls.items[i], true);
}

void print_recovered_call_count(struct failed_calls calls)
{
	SCOPED_ARENA(arena);
	uint64_t count = 0;

	for (size_t i = 0; i < calls.count; i++)
		if (calls.items[i].recovery == RECOVERY_RECOVERED)
			count += calls.items[i].count;
	if (count)
		print_field("Probing", "the application recovered from %s; see --all",
			    counted(count, "error", "errors", &arena));
}

json_t *failed_call_json(struct reader *reader, const struct failed_call *call)
{
	SCOPED_ARENA(arena);
	json_t *object = must(json_object()), *arguments = must(json_object());

	for (size_t i = 0; i < call->argument_count; i++)
		json_object_set_new(arguments, call->arguments[i].name,
				    json_text(call->arguments[i].value));
	json_set(object, "call", json_text(call->call));
	json_set(object, "status", json_integer(call->status));
	json_set(object, "kernel", json_text(call->kernel));
	json_set(object, "cause", json_text(call->cause));
	json_set(object, "recovery", json_string(recovery_names[call->recovery]));
	json_set(object, "count", json_unsigned(call->count));
	json_set(object, "launches_before", json_unsigned(call->launches_before));
	json_set(object, "used_by", json_text(call->used_by));
	json_set(object, "host", host_place_json(host_place_read(reader, call->site, &arena)));
	json_set(object, "break_at", json_text(failed_call_break_at(call, &arena)));
	json_set(object, "arguments", arguments);
	json_set(object, "text", json_text(call_text(call, &arena)));
	return object;
}

json_t *failed_calls_json(struct failed_calls calls)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < calls.count; i++)
		json_append(list, failed_call_json(calls.reader, &calls.items[i]));
	return list;
}
