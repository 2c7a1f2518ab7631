#include "tools/show/launch_view.h"

#include "lib/base/must.h"
#include "lib/base/opencl.h"
#include "lib/compare/subject.h"
#include "lib/compare/unmeasured.h"
#include "lib/program/sources.h"

/* Of one argument on one side. */
#define MOST_BYTES_LISTED MIB(16)

struct gathering {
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

static int read_listed(const struct gathering *gathering, const struct argument_view *argument,
		       const struct content *content, struct bytes *bytes)
{
	const struct subject *subject = &argument->subject;
	uint64_t size = subject->type->size;
	uint64_t start =
		argument->first < argument->elements ? argument->first * size : subject->size;

	uint64_t listed = MIN(MIN(gathering->options->count * size, MOST_BYTES_LISTED),
			      subject->size - start);
	struct reader *reader = types_reader(gathering->types);
	int readable = content_known(content)
			       ? reader_can_read(reader, content, subject->offset + start, listed,
						 gathering->err)
			       : 0;

	if (readable <= 0)
		return readable;

	void *data = must(arena_alloc(gathering->arena, listed, 1));
	*bytes = (struct bytes){data, listed};
	return reader_read(reader, content, subject->offset + start, data, listed, gathering->err);
}

static int measure_change(const struct gathering *gathering, struct argument_view *argument,
			  const struct access *access, struct comparison *change)
{
	const struct subject *subject = &argument->subject;
	struct byte_source before = {access->before, NULL, types_reader(gathering->types)};
	struct byte_source after = {access->after, NULL, before.reader};
	struct compared_side sides[] = {{&before, subject->offset}, {&after, subject->offset}};
	struct unmeasured unmeasured = {0};

	argument->has_result = content_known(&after.content);
	if (!content_known(&before.content) || !argument->has_result ||
	    sources_known_equal(&before, &after))
		return 0;

	int is_unmeasured = compare_unmeasured(sides[0], sides[1], subject->size, NULL, &unmeasured,
					       gathering->arena, gathering->err);
	argument->unmeasured_bytes = unmeasured.bytes;
	if (is_unmeasured)
		return is_unmeasured;
	return compare_bytes(subject->type, sides[0], sides[1], subject->size,
			     &(struct tolerance){0}, change, gathering->arena, gathering->err);
}

static int gather_values(const struct gathering *gathering, struct argument_view *argument)
{
	const struct subject *subject = &argument->subject;
	const struct access *access = &gathering->view->command.accesses[subject->access];
	struct comparison change = {0};

	if (measure_change(gathering, argument, access, &change) < 0)
		return -1;
	argument->elements = (subject->size + subject->type->size - 1) / subject->type->size;
	argument->changed = change.differing;
	argument->first =
		gathering->options->has_first ? gathering->options->first : change.first.index;
	if (read_listed(gathering, argument, &access->before, &argument->before) < 0)
		return -1;
	return read_listed(gathering, argument, &access->after, &argument->after);
}

static int gather_arguments(const struct gathering *gathering)
{
	struct launch_view *view = gathering->view;
	const struct command *command = &view->command;
	bool *named = must(arena_alloc(gathering->arena, command->access_count, sizeof *named));

	view->arguments =
		must(arena_alloc(gathering->arena, command->argument_count + command->access_count,
				 sizeof *view->arguments));
	for (size_t i = 0; i < command->argument_count; i++) {
		struct argument_view *argument = &view->arguments[view->argument_count++];

		argument->argument = &command->arguments[i];
		argument->parameter = &view->signature->parameters[i];
		argument->kind = kind_of(argument->argument, argument->parameter);
		if (!argument->argument->memory)
			continue;
		named[argument->argument->access] = true;
		if (subject_of_argument(&gathering->options->judge, gathering->types, command, i,
					&argument->subject, gathering->arena, gathering->err) < 0 ||
		    gather_values(gathering, argument) < 0)
			return -1;
	}
	for (size_t i = 0; i < command->access_count; i++) {
		if (named[i])
			continue;

		struct argument_view *rest = &view->arguments[view->argument_count++];
		rest->kind = "indirect";
		if (subject_of_rest(gathering->types, command, i, 0,
				    command->accesses[i].region.width, &rest->subject,
				    gathering->err) < 0 ||
		    gather_values(gathering, rest) < 0)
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
	view->device = queue ? reader_device(reader, queue->device, err) : NULL;
	view->kernel =
		view->device ? reader_kernel(reader, view->command.launch.kernel, err) : NULL;
	view->signature = view->kernel ? types_signature(types, &view->command, err) : NULL;
	if (!view->signature || gather_build(view, reader, view->kernel->build, err) < 0)
		return -1;

	uint64_t compiled = view->signature->build;
	if (compiled && compiled != view->kernel->build &&
	    gather_build(view, reader, compiled, err) < 0)
		return -1;
	return gather_arguments(&(struct gathering){view, types, options, arena, err});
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
