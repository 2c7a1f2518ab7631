#include "tools/show/launch_view.h"

#include "lib/compare/typed_arg.h"
#include "lib/compare/unmeasured.h"
#include "lib/driver/driver.h"
#include "lib/program/build_source.h"
#include "lib/util/util.h"

/* For one argument, before or after the launch. */
#define MAX_BYTES_LISTED MIB(16)

struct view_builder {
	struct launch_view *view;
	struct types *types;
	const struct view_options *options;
	struct arena *arena;
	struct error *err;
};

static bool is_zero(struct bytes bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		if (((const char *)bytes.data)[i])
			return false;
	return true;
}

static const char *kind_of(const struct argument *argument, const struct parameter_type *parameter)
{
	if (argument->kind == ARG_EMPTY && parameter->space != SPACE_UNKNOWN)
		return parameter->space == SPACE_LOCAL ? "local" : "null";
	if ((argument->kind == ARG_POINTER && !argument->memory) ||
	    (argument->kind == ARG_VALUE && parameter->is_pointer && is_zero(argument->value)))
		return "null";
	return argument_kind_names[argument->kind];
}

static int read_listed(const struct view_builder *builder, const struct argument_view *argument,
		       const struct content *content, struct bytes *bytes)
{
	const struct typed_arg *typed_arg = &argument->typed_arg;
	uint64_t size = typed_arg->type->size;
	uint64_t start =
		argument->first < argument->elements ? argument->first * size : typed_arg->size;

	uint64_t listed =
		MIN(MIN(builder->options->count * size, MAX_BYTES_LISTED), typed_arg->size - start);
	struct reader *reader = types_reader(builder->types);

	if (!content_known(content))
		return 0;

	int readable =
		reader_can_read(reader, content, typed_arg->offset + start, listed, builder->err);

	if (readable <= 0)
		return readable;

	void *data = must(arena_alloc(builder->arena, listed, 1));
	*bytes = (struct bytes){data, listed};
	return reader_read(reader, content, typed_arg->offset + start, data, listed, builder->err);
}

static int measure_change(const struct view_builder *builder, struct argument_view *argument,
			  const struct access *access, struct comparison *change)
{
	const struct typed_arg *typed_arg = &argument->typed_arg;
	struct byte_source before = {access->before, NULL, types_reader(builder->types)};
	struct byte_source after = {access->after, NULL, before.reader};
	struct compared_side sides[] = {{&before, typed_arg->offset}, {&after, typed_arg->offset}};
	struct unmeasured unmeasured = {0};

	argument->has_result = content_known(&after.content);
	if (!content_known(&before.content) || !argument->has_result ||
	    byte_sources_known_equal(&before, &after))
		return 0;

	int is_unmeasured = compare_unmeasured(sides[0], sides[1], typed_arg->size, NULL,
					       &unmeasured, builder->arena, builder->err);
	argument->unmeasured_bytes = unmeasured.bytes;
	if (is_unmeasured)
		return is_unmeasured;
	return compare_bytes(typed_arg->type, sides[0], sides[1], typed_arg->size,
			     &(struct tolerance){0}, change, builder->arena, builder->err);
}

static int gather_values(const struct view_builder *builder, struct argument_view *argument)
{
	const struct typed_arg *typed_arg = &argument->typed_arg;
	const struct access *access = &builder->view->command.accesses[typed_arg->access];
	struct comparison change = {0};

	if (measure_change(builder, argument, access, &change) < 0)
		return -1;
	argument->elements = (typed_arg->size + typed_arg->type->size - 1) / typed_arg->type->size;
	argument->changed = change.differing;
	argument->first =
		builder->options->has_first ? builder->options->first : change.first.index;
	if (read_listed(builder, argument, &access->before, &argument->before) < 0)
		return -1;
	return read_listed(builder, argument, &access->after, &argument->after);
}

static int gather_arguments(const struct view_builder *builder)
{
	struct launch_view *view = builder->view;
	const struct command *command = &view->command;
	bool *named = must(arena_alloc(builder->arena, command->access_count, sizeof *named));

	view->arguments =
		must(arena_alloc(builder->arena, command->argument_count + command->access_count,
				 sizeof *view->arguments));
	for (size_t i = 0; i < command->argument_count; i++) {
		struct argument_view *argument = &view->arguments[view->argument_count++];

		argument->argument = &command->arguments[i];
		argument->parameter = &view->signature->parameters[i];
		argument->kind = kind_of(argument->argument, argument->parameter);
		if (!argument->argument->memory)
			continue;
		named[argument->argument->access] = true;
		if (typed_arg_init(&builder->options->compare_options, builder->types, command, i,
				   &argument->typed_arg, builder->arena, builder->err) < 0 ||
		    gather_values(builder, argument) < 0)
			return -1;
	}
	for (size_t i = 0; i < command->access_count; i++) {
		if (named[i])
			continue;

		struct argument_view *rest = &view->arguments[view->argument_count++];
		rest->kind = "indirect";
		if (typed_arg_init_unnamed(builder->types, command, i, 0,
					   command->accesses[i].region.width, &rest->typed_arg,
					   builder->err) < 0 ||
		    gather_values(builder, rest) < 0)
			return -1;
	}
	return 0;
}

static int gather_build(struct launch_view *view, struct reader *reader, uint64_t id,
			struct error *err)
{
	const struct build *build = reader_build(reader, id, err);

	if (!build)
		return -1;
	view->builds[view->build_count++] = build;
	if (build->form == FORM_SOURCE)
		view->source = build_source(build);
	return 0;
}

int launch_view_fill(struct launch_view *view, struct types *types,
		     const struct view_options *options, struct arena *arena, struct error *err)
{
	struct reader *reader = types_reader(types);
	const struct queue *queue = reader_queue(reader, view->command.queue, err);

	view->run = reader_run(reader);
	if (!queue)
		return -1;
	view->device = reader_device(reader, queue->device, err);
	if (!view->device)
		return -1;
	view->place = host_place_read(reader, view->command.site, arena);
	view->kernel = reader_kernel(reader, view->command.launch.kernel, err);
	if (!view->kernel)
		return -1;
	view->signature = types_signature(types, &view->command, err);
	if (!view->signature || gather_build(view, reader, view->kernel->build, err) < 0)
		return -1;

	uint64_t compiled = view->signature->build;
	if (compiled && compiled != view->kernel->build &&
	    gather_build(view, reader, compiled, err) < 0)
		return -1;
	return gather_arguments(&(struct view_builder){view, types, options, arena, err});
}

const struct type *argument_value_type(const struct argument_view *view, struct arena *arena)
{
	const struct type *type = view->parameter->type;
	size_t size = view->argument->value.size;

	if (type && !view->parameter->is_pointer && type->size == size)
		return type;
	return type_array(type_byte(), MAX(size, 1), arena);
}

const char *sampler_text(const struct argument *argument, struct arena *arena)
{
	static const char *const addressing[] = {"no addressing", "clamp to edge", "clamp",
						 "repeat", "mirrored repeat"};
	struct sampler sampler;

	if (argument->value.size != sizeof sampler)
		return "?";
	memcpy(&sampler, argument->value.data, sizeof sampler);

	uint32_t mode = sampler.addressing - CL_ADDRESS_NONE;
	return must(arena_printf(arena, "%snormalized coordinates, %s, %s",
				 sampler.normalized ? "" : "un",
				 mode < COUNT_OF(addressing) ? addressing[mode] : "?",
				 sampler.filter == CL_FILTER_LINEAR ? "linear" : "nearest"));
}
