#include "tools/view/host_place.h"

#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/field.h"

const char *host_place_line(const struct host_place *place, const char *break_at,
			    struct arena *arena)
{
	if (!place)
		return break_at ? must(arena_printf(arena, "record --break-at %s stops there",
						    break_at))
				: NULL;
	if (!break_at)
		return must(arena_printf(arena, "at %s", host_place_text(place, arena)));
	return must(arena_printf(arena, "at %s (record --break-at %s)",
				 host_place_text(place, arena), break_at));
}

void print_host_stack(FILE *out, const struct host_place *place)
{
	SCOPED_ARENA(arena);

	for (size_t i = 0; place && i < place->frame_count; i++)
		print_labelled(out, "",
			       must(arena_printf(&arena, "    #%zu %s", i,
						 frame_text(&place->frames[i], &arena))));
}

static json_t *frame_json(const struct frame *frame)
{
	json_t *object = must(json_object());

	json_set(object, "file", json_text(frame->file));
	json_set(object, "line", frame->line ? json_unsigned(frame->line) : json_null());
	json_set(object, "function", json_text(frame->function));
	json_set(object, "module", json_text(frame->module));
	json_set(object, "offset", frame->module ? json_unsigned(frame->offset) : json_null());
	return object;
}

json_t *host_place_json(const struct host_place *place)
{
	SCOPED_ARENA(arena);

	if (!place)
		return json_null();

	json_t *object = frame_json(place->chosen), *stack = must(json_array());
	for (size_t i = 0; i < place->frame_count; i++)
		json_append(stack, frame_json(&place->frames[i]));
	json_set(object, "text", json_text(host_place_text(place, &arena)));
	json_set(object, "stack", stack);
	return object;
}
