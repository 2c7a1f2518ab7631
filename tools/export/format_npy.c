/* export --format npy */
#include <inttypes.h>

#include "lib/compare/subject.h"
#include "replay/export/npy.h"
#include "replay/export/reproducer/code.h"
#include "tools/export/export.h"

struct writing {
	struct exporter *exporter;
	const struct pick *pick;
	struct entry *entry;
	json_t *arrays;
	struct arena *arena;
	struct error *err;
	int status;
};

static const char *stem_of(const struct writing *writing, const struct subject *subject)
{
	struct arena *arena = writing->arena;
	int64_t launch = writing->pick->command.launch.number;

	if (subject->argument < 0)
		return must(arena_printf(arena, "launch%" PRId64 "-memory%" PRIu64 "-at%" PRIu64,
					 launch, subject->access, subject->offset));
	return must(arena_printf(arena, "launch%" PRId64 "-arg%" PRId64 "%s%s", launch,
				 subject->argument, *subject->name ? "-" : "",
				 code_word(subject->name, arena)));
}

static void list_array(struct writing *writing, const struct subject *subject, const char *file,
		       const char *moment, const struct npy *npy, const char *remark)
{
	struct arena *arena = writing->arena;
	json_t *shape = must(json_array());
	const char *lengths = "";

	for (size_t i = 0; i < npy->axes; i++) {
		json_append(shape, json_unsigned(npy->shape[i]));
		lengths = must(
			arena_printf(arena, "%s%s%" PRIu64, lengths, i ? ", " : "", npy->shape[i]));
	}
	writing->exporter->array_count++;
	/* Values would crowd out the arrays. */
	if (strcmp(moment, "value") != 0)
		notes_add(&writing->exporter->arrays, "%-40s %s (%s)%s%s%s%s", file, npy->dtype,
			  lengths, npy->channels ? " " : "", npy->channels ? npy->channels : "",
			  type_is_guessed(subject->origin) ? ", type guessed" : "", remark);
	json_append(writing->arrays,
		    json_pack("{ss so so ss so ss ss so so}", "file", file, "arg",
			      json_index(subject->argument), "name", json_text(subject->name),
			      "moment", moment, "type", json_text(subject->type->name), "type_from",
			      type_origin_names[subject->origin], "dtype", npy->dtype, "shape",
			      shape, "channels", json_text(npy->channels)));
}

static int put_array(struct writing *writing, const struct subject *subject, const char *moment,
		     const struct npy *npy, const char *remark)
{
	const char *file =
		must(arena_printf(writing->arena, "%s.%s.npy", stem_of(writing, subject), moment));

	list_array(writing, subject, file, moment, npy, remark);
	return folder_put(&writing->exporter->folder, file, npy->file, writing->err);
}

/* Bytes that make no whole element get a file of their own. */
static int put_version(struct writing *writing, const struct subject *subject, const char *moment,
		       const uint8_t *bytes, const char *remark)
{
	SCOPED_ARENA(arena);
	struct npy npy = npy_of_memory(subject, bytes, &arena);
	struct subject tail = {subject->argument,	  subject->name,
			       .type = type_byte(),	  .access = subject->access,
			       .offset = subject->offset, .size = npy.leftover};

	if (put_array(writing, subject, moment, &npy, remark) < 0)
		return -1;
	if (!tail.size)
		return 0;
	return put_version(writing, &tail, must(arena_printf(&arena, "%s-tail", moment)),
			   bytes + subject->size - tail.size, "");
}

static int put_memory(struct writing *writing, const struct subject *subject)
{
	SCOPED_ARENA(arena);
	const struct access *access = &writing->pick->command.accesses[subject->access];
	struct reader *reader = writing->exporter->picker.reader;
	const uint8_t *before = content_copy(reader, &access->before, subject->offset,
					     subject->size, &arena, writing->err);

	if (subject->origin == FROM_NOWHERE && subject->argument >= 0)
		notes_add(&writing->entry->notes,
			  "where a type is unknown the array has bytes; --type gives one");
	if (!before || put_version(writing, subject, "before", before, "") < 0)
		return -1;
	if (writing->pick->no_results)
		return 0;

	const uint8_t *after = content_copy(reader, &access->after, subject->offset, subject->size,
					    &arena, writing->err);
	return after ? put_version(writing, subject, "after", after,
				   memcmp(before, after, subject->size) ? ", changed" : "")
		     : -1;
}

static int put_value(struct writing *writing, size_t index, const struct parameter_type *parameter)
{
	struct bytes value = writing->pick->command.arguments[index].value;
	bool is_typed = parameter->type && parameter->type->size == value.size;
	struct subject subject = {(int64_t)index, parameter->name, .origin = FROM_NOWHERE};

	/* A NULL buffer. */
	if (parameter->is_pointer || !value.size)
		return 0;
	subject.type =
		is_typed ? parameter->type : type_array(type_byte(), value.size, writing->arena);
	if (is_typed)
		subject.origin = parameter->origin;

	struct npy npy = npy_of_value(subject.type, value.data, writing->arena);
	return put_array(writing, &subject, "value", &npy, "");
}

static int put_argument(struct writing *writing, size_t index)
{
	const struct command *command = &writing->pick->command;
	struct types *types = writing->exporter->picker.types;
	const struct signature *signature = types_signature(types, command, writing->err);
	struct subject subject;

	if (!signature)
		return -1;
	if (command->arguments[index].kind == ARG_VALUE)
		return put_value(writing, index, &signature->parameters[index]);
	if (!command->arguments[index].memory)
		return 0;
	if (subject_of_argument(&writing->exporter->request->judge, types, command, index, &subject,
				writing->arena, writing->err) < 0)
		return -1;
	return put_memory(writing, &subject);
}

static void put_if_unnamed(void *context, const struct subject *subject)
{
	struct writing *writing = context;

	if (subject->argument < 0 && writing->status == 0)
		writing->status = put_memory(writing, subject);
}

static int add_launch(struct exporter *exporter, const struct pick *pick, struct entry *entry,
		      struct arena *arena, struct error *err)
{
	if ((entry->refusal = pick->no_inputs))
		return 0;

	struct writing writing = {exporter, pick, entry, must(json_array()), arena, err, 0};
	json_set(entry->details, "arrays", writing.arrays);
	entry->omission = pick->no_results;
	if (pick->command.doubt)
		notes_add(&entry->notes, "%s", pick->command.doubt);
	for (size_t i = 0; i < pick->command.argument_count; i++)
		if (put_argument(&writing, i) < 0)
			return -1;
	if (pick_each_subject(pick, &exporter->request->judge, exporter->picker.types,
			      put_if_unnamed, &writing, arena, err) < 0)
		return -1;
	if (!json_array_size(writing.arrays))
		entry->refusal = "it has no argument with data";
	return writing.status;
}

static int open_folder(struct exporter *exporter, struct error *err)
{
	const struct output_options *output = &exporter->request->output;

	return folder_claim(&exporter->folder, output->path, output->force, err);
}

const struct format format_npy = {
	.name = "npy",
	.takes_types = true,
	.open = open_folder,
	.add = add_launch,
};
