/* The row "Values" of `show FILE`, and its JSON. */
#include "tools/show/values.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/field.h"

/* Each of these takes about half a second. */
#define MAX_LAUNCHES_SCANNED 20000
#define MAX_BYTES_SCANNED MIB(256)
#define MAX_BUILDS_PARSED 32

int scan_values(struct non_finite_scan *scan, struct types *types, bool all, struct arena *arena,
		struct error *err)
{
	static const struct compare_options no_options;
	struct scan_settings settings = {&no_options, MAX_LAUNCHES_SCANNED, MAX_BYTES_SCANNED,
					 .builds = MAX_BUILDS_PARSED};

	if (all)
		settings.launches = settings.bytes = settings.builds = UINT64_MAX;
	return non_finite_scan_run(scan, types, &settings, arena, err);
}

static const char *argument_text(const struct launch_argument *argument, struct arena *arena)
{
	return *argument->name ? argument->name
			       : must(arena_printf(arena, "argument %zu", argument->index));
}

static const char *source_text(const struct non_finite_source *source, struct arena *arena)
{
	const char *nans = counted(source->made.nans, "NaN", "NaNs", arena);
	const char *made = counted(source->made.infinities, "infinity", "infinities", arena);

	if (source->made.nans && source->made.infinities)
		made = must(arena_printf(arena, "%s and %s", nans, made));
	else if (source->made.nans)
		made = nans;
	return must(arena_printf(
		arena, "launch %" PRIu64 " (%s) makes %s in %s, from element %" PRIu64 " on%s",
		source->argument.launch, source->argument.kernel, made,
		argument_text(&source->argument, arena), source->element,
		source->read ? "; the host reads such values" : ""));
}

static const char *blow_up_text(const struct blow_up *blow_up, struct arena *arena)
{
	return must(arena_printf(arena,
				 "the peak of %s blows up from launch %" PRIu64
				 " (%s) on: from %.3g to %.3g by launch %" PRIu64,
				 argument_text(&blow_up->argument, arena), blow_up->argument.launch,
				 blow_up->argument.kernel, blow_up->usual_peak, blow_up->top_peak,
				 blow_up->top_launch));
}

void print_scanned_values(const struct non_finite_scan *scan)
{
	SCOPED_ARENA(arena);
	const struct non_finite_source *first = non_finite_scan_first(scan);
	const char **lines = NULL;
	size_t count = 0;

	if (scan->blow_up)
		*APPEND(&arena, lines, count) = blow_up_text(scan->blow_up, &arena);
	if (first)
		*APPEND(&arena, lines, count) = source_text(first, &arena);
	if (scan->stopped_at >= 0)
		*APPEND(&arena, lines, count) = must(arena_printf(
			&arena, "not scanned for NaNs from launch %" PRId64 " on; --all goes on",
			scan->stopped_at));
	if (scan->unreadable)
		*APPEND(&arena, lines, count) = must(arena_printf(
			&arena, "not scanned for NaNs: %s whose results are not stored",
			counted(scan->unreadable, "launch", "launches", &arena)));
	if (scan->untyped)
		*APPEND(&arena, lines, count) = must(arena_printf(
			&arena, "not scanned for NaNs: %s with results of unknown type",
			counted(scan->untyped, "launch", "launches", &arena)));
	for (size_t i = 0; i < count; i++)
		print_field(i ? "" : "Values", "%s", lines[i]);
}

static json_t *argument_json(const struct launch_argument *argument)
{
	return must(json_pack("{so so so so}", "launch", json_unsigned(argument->launch), "kernel",
			      json_text(argument->kernel), "arg", json_unsigned(argument->index),
			      "name", json_text(argument->name)));
}

static json_t *source_json(const struct non_finite_source *source)
{
	if (!source)
		return json_null();

	json_t *object = argument_json(&source->argument);
	json_set(object, "nans", json_unsigned(source->made.nans));
	json_set(object, "infinities", json_unsigned(source->made.infinities));
	json_set(object, "element", json_unsigned(source->element));
	json_set(object, "read", source->read ? json_unsigned(source->read) : json_null());
	return object;
}

static json_t *blow_up_json(const struct blow_up *blow_up)
{
	if (!blow_up)
		return json_null();

	json_t *object = argument_json(&blow_up->argument);
	json_set(object, "usual_peak", json_double(blow_up->usual_peak));
	json_set(object, "top_peak", json_double(blow_up->top_peak));
	json_set(object, "top_launch", json_unsigned(blow_up->top_launch));
	return object;
}

void put_values_json(const struct non_finite_scan *scan)
{
	json_member("non_finite", source_json(non_finite_scan_first(scan)));
	json_member("blow_up", blow_up_json(scan->blow_up));
	json_member("not_scanned",
		    json_pack("{so so so}", "from_launch", json_index(scan->stopped_at),
			      "not_stored", json_unsigned(scan->unreadable), "unknown_type",
			      json_unsigned(scan->untyped)));
}
