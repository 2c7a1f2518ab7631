/* export --format npy */
#include <inttypes.h>

#include "lib/compare/typed_arg.h"
#include "replay/export/reproducer/escape.h"
#include "tools/export/exporter.h"

struct array_writer {
	struct exporter *exporter;
	const struct selected_launch *selected;
	struct export_entry *entry;
	json_t *arrays;
	struct arena *arena;
	struct error *err;
	int status;
};

static const char *stem_of(const struct array_writer *writer, const struct typed_arg *typed_arg)
{
	struct arena *arena = writer->arena;
	int64_t launch = writer->selected->command.launch.number;

	if (typed_arg->argument < 0)
		return must(arena_printf(arena, "launch%" PRId64 "-memory%" PRIu64 "-at%" PRIu64,
					 launch, typed_arg->access, typed_arg->offset));
	return must(arena_printf(arena, "launch%" PRId64 "-arg%" PRId64 "%s%s", launch,
				 typed_arg->argument, *typed_arg->name ? "-" : "",
				 escape_word(typed_arg->name, arena)));
}

static void list_array(struct array_writer *writer, const struct typed_arg *typed_arg,
		       const char *file, const char *moment, const struct npy *npy,
		       const char *suffix)
{
	struct arena *arena = writer->arena;
	json_t *shape = must(json_array());
	const char *lengths = "";

	for (size_t i = 0; i < npy->axes; i++) {
		json_append(shape, json_unsigned(npy->shape[i]));
		lengths = must(
			arena_printf(arena, "%s%s%" PRIu64, lengths, i ? ", " : "", npy->shape[i]));
	}
	writer->exporter->array_count++;
	/* Arguments passed by value would crowd the arrays out of the text report. */
	if (strcmp(moment, "value") != 0)
		notes_add(&writer->exporter->arrays, "%-40s %s (%s)%s%s%s%s", file, npy->dtype,
			  lengths, npy->channels ? " " : "", npy->channels ? npy->channels : "",
			  type_is_guessed(typed_arg->origin) ? ", type guessed" : "", suffix);
	json_append(writer->arrays,
		    json_pack("{ss so so ss so ss ss so so}", "file", file, "arg",
			      json_index(typed_arg->argument), "name", json_text(typed_arg->name),
			      "moment", moment, "type", json_text(typed_arg->type->name),
			      "type_from", type_origin_names[typed_arg->origin], "dtype",
			      npy->dtype, "shape", shape, "channels", json_text(npy->channels)));
}

static int put_array(struct array_writer *writer, const struct typed_arg *typed_arg,
		     const char *moment, const struct npy *npy, const char *suffix)
{
	const char *file =
		must(arena_printf(writer->arena, "%s.%s.npy", stem_of(writer, typed_arg), moment));

	list_array(writer, typed_arg, file, moment, npy, suffix);
	return folder_put(&writer->exporter->folder, file, npy->file, writer->err);
}

/* Bytes that make no whole element get a file of their own. */
static int put_elements_and_tail(struct array_writer *writer, const struct typed_arg *typed_arg,
				 const char *moment, const uint8_t *bytes, const char *suffix)
{
	SCOPED_ARENA(arena);
	struct npy npy = npy_of_memory(typed_arg, bytes, &arena);
	struct typed_arg tail = {typed_arg->argument,	      typed_arg->name,
				 .type = type_byte(),	      .access = typed_arg->access,
				 .offset = typed_arg->offset, .size = npy.leftover};

	if (put_array(writer, typed_arg, moment, &npy, suffix) < 0)
		return -1;
	if (!tail.size)
		return 0;
	return put_elements_and_tail(writer, &tail, must(arena_printf(&arena, "%s-tail", moment)),
				     bytes + typed_arg->size - tail.size, "");
}

static int put_memory(struct array_writer *writer, const struct typed_arg *typed_arg)
{
	SCOPED_ARENA(arena);
	const struct access *access = &writer->selected->command.accesses[typed_arg->access];
	struct reader *reader = writer->exporter->iter.reader;
	const uint8_t *before = content_copy(reader, &access->before, typed_arg->offset,
					     typed_arg->size, &arena, writer->err);

	if (typed_arg->origin == FROM_NOWHERE && typed_arg->argument >= 0)
		notes_add(&writer->entry->notes,
			  "where a type is unknown the array has bytes; --type gives one");
	if (!before || put_elements_and_tail(writer, typed_arg, "before", before, "") < 0)
		return -1;
	if (writer->selected->no_results_reason)
		return 0;

	const uint8_t *after = content_copy(reader, &access->after, typed_arg->offset,
					    typed_arg->size, &arena, writer->err);
	if (!after)
		return -1;

	bool has_changed = memcmp(before, after, typed_arg->size) != 0;
	return put_elements_and_tail(writer, typed_arg, "after", after,
				     has_changed ? ", changed" : "");
}

static int put_value(struct array_writer *writer, size_t index,
		     const struct parameter_type *parameter)
{
	struct bytes value = writer->selected->command.arguments[index].value;
	bool is_typed = parameter->type && parameter->type->size == value.size;
	struct typed_arg typed_arg = {(int64_t)index, parameter->name, .origin = FROM_NOWHERE};

	/* A NULL buffer. */
	if (parameter->is_pointer || !value.size)
		return 0;
	typed_arg.type =
		is_typed ? parameter->type : type_array(type_byte(), value.size, writer->arena);
	if (is_typed)
		typed_arg.origin = parameter->origin;

	struct npy npy = npy_of_value(typed_arg.type, value.data, writer->arena);
	return put_array(writer, &typed_arg, "value", &npy, "");
}

static int put_argument(struct array_writer *writer, size_t index)
{
	const struct command *command = &writer->selected->command;
	struct types *types = writer->exporter->iter.types;
	const struct signature *signature = types_signature(types, command, writer->err);
	struct typed_arg typed_arg;

	if (!signature)
		return -1;
	if (command->arguments[index].kind == ARG_VALUE)
		return put_value(writer, index, &signature->parameters[index]);
	if (!command->arguments[index].memory)
		return 0;
	if (typed_arg_init(&writer->exporter->request->compare_options, types, command, index,
			   &typed_arg, writer->arena, writer->err) < 0)
		return -1;
	return put_memory(writer, &typed_arg);
}

static void put_if_unnamed(void *context, const struct typed_arg *typed_arg)
{
	struct array_writer *writer = context;

	if (typed_arg->argument < 0 && writer->status == 0)
		writer->status = put_memory(writer, typed_arg);
}

static int add_launch(struct exporter *exporter, const struct selected_launch *selected,
		      struct export_entry *entry, struct arena *arena, struct error *err)
{
	entry->skip_reason = selected->no_inputs_reason;
	if (entry->skip_reason)
		return 0;

	struct array_writer writer = {exporter, selected, entry, must(json_array()), arena, err, 0};
	json_set(entry->details, "arrays", writer.arrays);
	entry->partial_reason = selected->no_results_reason;
	if (selected->command.doubt)
		notes_add(&entry->notes, "%s", selected->command.doubt);
	for (size_t i = 0; i < selected->command.argument_count; i++)
		if (put_argument(&writer, i) < 0)
			return -1;
	if (selected_launch_visit_memory(selected, &exporter->request->compare_options,
					 exporter->iter.types, put_if_unnamed, &writer, arena,
					 err) < 0)
		return -1;
	if (!json_array_size(writer.arrays))
		entry->skip_reason = "it has no argument with data";
	return writer.status;
}

static int open_folder(struct exporter *exporter, struct error *err)
{
	const struct output_options *output = &exporter->request->output;

	return folder_claim(&exporter->folder, output->path, output->force, err);
}

const struct export_format format_npy = {
	.name = "npy",
	.takes_types = true,
	.open = open_folder,
	.add = add_launch,
};
