/* `show FILE LAUNCH --json` */
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/show/show.h"
#include "tools/view/difference.h"
#include "tools/view/host_place.h"
#include "tools/view/record_json.h"
#include "tools/view/value.h"

static json_t *sizes_json(const uint64_t *sizes, uint64_t count)
{
	json_t *list = must(json_array());

	for (uint64_t i = 0; i < count; i++)
		json_array_append_new(list, json_unsigned(sizes[i]));
	return list;
}

static json_t *listed_json(const struct type *type, struct bytes bytes)
{
	if (!bytes.data)
		return json_null();

	json_t *list = must(json_array());
	for (uint64_t at = 0; at < bytes.size; at += type->size)
		json_array_append_new(list, element_json(type, (const uint8_t *)bytes.data + at,
							 bytes.size - at));
	return list;
}

static json_t *memory_json(const struct argument_view *view)
{
	const struct typed_arg *typed_arg = &view->typed_arg;
	const struct image *image = &typed_arg->image;
	json_t *object = typed_arg_json(typed_arg);

	json_object_set_new(object, "size", json_unsigned(typed_arg->size));
	json_object_set_new(object, "elements", json_unsigned(view->elements));
	json_object_set_new(object, "changed",
			    view->has_result && !view->unmeasured_bytes
				    ? json_unsigned(view->changed)
				    : json_null());
	json_object_set_new(object, "first_index", json_unsigned(view->first));
	json_object_set_new(object, "before", listed_json(typed_arg->type, view->before));
	json_object_set_new(object, "after", listed_json(typed_arg->type, view->after));
	if (image->type)
		json_object_set_new(
			object, "image",
			sizes_json((uint64_t[]){image->width, image->height, image->depth}, 3));
	return object;
}

static json_t *plain_json(const struct argument_view *view, size_t index)
{
	SCOPED_ARENA(arena);
	const struct argument *argument = view->argument;
	const struct parameter_type *parameter = view->parameter;
	json_t *object = must(json_pack(
		"{so so so so so}", "arg", json_unsigned(index), "name", json_text(parameter->name),
		"type", json_text(parameter->type ? parameter->type->name : NULL), "declared",
		json_text(parameter->written), "size",
		json_unsigned(argument->kind == ARG_VALUE ? argument->value.size
							  : argument->size)));

	if (argument->kind == ARG_VALUE)
		json_object_set_new(object, "value",
				    element_json(argument_value_type(view, &arena),
						 argument->value.data, argument->value.size));
	if (argument->kind == ARG_SAMPLER)
		json_object_set_new(object, "value", json_string(sampler_text(argument, &arena)));
	return object;
}

static json_t *arguments_json(const struct launch_view *view)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < view->argument_count; i++) {
		const struct argument_view *argument = &view->arguments[i];
		json_t *object =
			argument->typed_arg.type ? memory_json(argument) : plain_json(argument, i);

		json_object_set_new(object, "kind", json_string(argument->kind));
		json_array_append_new(list, object);
	}
	return list;
}

void put_launch_json(const struct launch_view *view)
{
	const struct command *command = &view->command;
	const struct launch *launch = &command->launch;
	const struct signature *signature = view->signature;
	json_t *builds = must(json_array());

	for (size_t i = 0; i < view->build_count; i++)
		json_array_append_new(builds, build_json(view->run, view->device, view->builds[i]));

	const struct {
		const char *key;
		json_t *value;
	} members[] = {
		{"launch", json_integer(launch->number)},
		{"kernel", json_text(view->kernel->name)},
		{"state", json_string(command_state_names[command->state])},
		{"status", json_integer(command->status)},
		{"reason", json_text(command->reason)},
		{"doubt", json_text(command->doubt)},
		{"call", json_text(command->call)},
		{"command", json_unsigned(command->id)},
		{"host", host_place_json(view->place)},
		{"thread", json_unsigned(command->thread)},
		{"queue", json_unsigned(command->queue)},
		{"device", device_json(view->device)},
		{"offset", sizes_json(launch->offset, launch->dimensions)},
		{"global", sizes_json(launch->global, launch->dimensions)},
		{"local",
		 launch->local[0] ? sizes_json(launch->local, launch->dimensions) : json_null()},
		{"arguments", arguments_json(view)},
		{"type_problem", json_text(signature->reason)},
		{"builds", builds},
		{"lines",
		 signature->first_line
			 ? sizes_json((uint64_t[]){signature->first_line, signature->last_line}, 2)
			 : json_null()},
		{"source", json_text_sized(view->source.data, view->source.size)},
	};
	json_t *object = must(json_object());
	for (size_t i = 0; i < COUNT_OF(members); i++)
		json_object_set_new(object, members[i].key, members[i].value);
	json_list_begin("launches");
	json_list_item(object);
	json_list_end();
}
