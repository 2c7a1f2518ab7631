/* `show FILE LAUNCH` */
#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/driver/status.h"
#include "lib/program/build_source.h"
#include "lib/util/util.h"
#include "tools/show/show.h"
#include "tools/terminal.h"
#include "tools/view/field.h"
#include "tools/view/host_place.h"
#include "tools/view/value.h"

#define LOG_LINES_SHOWN 10
/* The lines of source to show when those of the kernel are not known. */
#define SOURCE_LINES_SHOWN 40

static void print_head(const struct launch_view *view, struct arena *arena)
{
	const struct command *command = &view->command;

	print_field("Launch", "%" PRId64 ": %s", command->launch.number, view->kernel->name);
	print_field("Size", "%s", geometry_text(&command->launch, arena));
	print_field("Device", "%s", device_text(view->device, arena));
	print_field("Call", "%s on queue %" PRIu64 ", thread %" PRIu64, command->call,
		    command->queue, command->thread);
	print_field("", "%s",
		    host_place_line(view->place, must(arena_printf(arena, "%" PRIu64, command->id)),
				    arena));
	if (command->state != STATE_DONE)
		print_field("State", "%s%s%s%s%s", command_state_names[command->state],
			    command->status ? " with " : "",
			    command->status ? status_describe(command->status).text : "",
			    command->reason ? ": " : "", command->reason ? command->reason : "");
	if (command->doubt)
		print_field("Doubt", "%s", command->doubt);
}

/* Prints the lines from `first` to `last`, numbered. Returns how many lines the text has. */
static uint64_t print_lines(struct bytes text, uint64_t first, uint64_t last)
{
	const char *at = text.data, *end = at + text.size;
	uint64_t line = 0;

	while (at < end) {
		const char *stop = memchr(at, '\n', (size_t)(end - at));
		size_t length = (size_t)((stop ? stop : end) - at);
		char number[32];

		line++;
		if (line >= first && line <= last) {
			size_t shown = length && at[length - 1] == '\r' ? length - 1 : length;

			snprintf(number, sizeof number, "%6" PRIu64 "  ", line);
			if (shown)
				print_block(stdout, number, at, shown);
			else
				printf("%6" PRIu64 "\n", line);
		}
		at += length + 1;
	}
	return line;
}

static void print_excerpt(const char *heading, struct bytes text, uint64_t first, uint64_t last)
{
	printf("\n%s%s%s\n", colour(COLOUR_BOLD), heading, colour(COLOUR_OFF));

	uint64_t lines = print_lines(text, first, last);
	if (first > 1 || last < lines)
		printf("%s(of %s lines; --source prints all)%s\n", colour(COLOUR_DIM),
		       number_grouped(lines).text, colour(COLOUR_OFF));
}

static void print_build(const struct launch_view *view, const struct build *build,
			struct arena *arena)
{
	struct flags flags = build_flags(view->run, view->device, build, arena), requested = {0};
	const char *effective = must(flags_join(&flags, arena));

	must_succeed(flags_parse(&requested, build->requested, arena));

	const char *asked = must(flags_join(&requested, arena));
	print_field("Build", "%" PRIu64 ": %s of program %" PRIu64 " (%s)", build->id,
		    build_step_names[build->step], build->program, build_form_names[build->form]);
	print_field("Flags", "%s", *effective ? effective : "none");
	if (strcmp(asked, effective) != 0)
		print_field("Requested", "%s", *asked ? asked : "none");
}

static const char *listed_text(const struct argument_view *argument, struct bytes bytes,
			       uint64_t offset, struct arena *arena)
{
	if (!bytes.data)
		return "?";
	return element_text(argument->typed_arg.type, (const uint8_t *)bytes.data + offset,
			    bytes.size - offset, arena);
}

static void print_values(const struct argument_view *argument)
{
	uint64_t size = argument->typed_arg.type->size;

	for (uint64_t at = 0; at < MAX(argument->before.size, argument->after.size); at += size) {
		SCOPED_ARENA(arena);
		const char *before = listed_text(argument, argument->before, at, &arena);
		const char *after = listed_text(argument, argument->after, at, &arena);

		printf("       [%" PRIu64 "]  ", argument->first + at / size);
		print_line(stdout, before);
		if (argument->changed || argument->unmeasured_bytes) {
			fputs(" -> ", stdout);
			print_line(stdout, after);
		}
		putchar('\n');
	}
}

static const char *memory_text(const struct argument_view *argument, struct arena *arena)
{
	const struct typed_arg *typed_arg = &argument->typed_arg;
	const struct image *image = &typed_arg->image;
	const uint64_t sides[] = {image->width, image->height, image->depth};
	const char *change = argument->has_result ? "unchanged" : "result not recorded";

	if (argument->changed)
		change = must(
			arena_printf(arena, "%s changed", number_grouped(argument->changed).text));
	if (argument->unmeasured_bytes)
		change = must(arena_printf(arena, "changed within %s, known by digests only",
					   number_size(argument->unmeasured_bytes).text));
	return must(arena_printf(arena, "%s, memory %" PRIu64 ", %s x %s%s, %s", argument->kind,
				 typed_arg->memory,
				 typed_arg->origin == FROM_IMAGE_FORMAT
					 ? dimensions_text(sides, image->depth > 1 ? 3 : 2, arena)
					 : number_grouped(argument->elements).text,
				 typed_arg->type->name,
				 type_is_guessed(typed_arg->origin) ? " (guessed)" : "", change));
}

static const char *argument_text(const struct argument_view *view, struct arena *arena)
{
	const struct argument *argument = view->argument;

	if (strcmp(view->kind, "null") == 0)
		return "NULL";
	switch (argument->kind) {
	case ARG_VALUE:
		return element_text(argument_value_type(view, arena), argument->value.data,
				    argument->value.size, arena);
	case ARG_EMPTY:
		return must(arena_printf(arena, "%s of local memory%s",
					 number_size(argument->size).text,
					 view->parameter->space == SPACE_LOCAL ? "" : ", or NULL"));
	case ARG_SAMPLER:
		return sampler_text(argument, arena);
	default:
		return "not recorded";
	}
}

static void print_argument(const struct argument_view *view, size_t index, struct arena *arena)
{
	const struct parameter_type *parameter = view->parameter;
	bool is_plain = parameter && !view->argument->memory;

	if (parameter)
		printf("%3zu  ", index);
	else
		fputs("  -  ", stdout);
	if (parameter && *parameter->written)
		print_line(stdout, must(arena_printf(
					   arena, "%s%s %s: ", parameter->is_const ? "const " : "",
					   parameter->written, parameter->name)));
	print_line(stdout, is_plain ? argument_text(view, arena) : memory_text(view, arena));
	putchar('\n');
	if (!is_plain)
		print_values(view);
}

static void print_code(const struct launch_view *view, bool whole)
{
	const struct signature *signature = view->signature;

	for (size_t i = 0; i < view->build_count; i++) {
		const char *log = view->builds[i]->log;

		if (log && log[strspn(log, " \t\r\n")])
			print_excerpt("Build log", (struct bytes){log, strlen(log)}, 1,
				      whole ? UINT64_MAX : LOG_LINES_SHOWN);
	}
	if (!view->source.data)
		puts("\nThe capture has no source for this kernel.");
	else if (whole || !signature->first_line)
		print_excerpt("Source", view->source, 1, whole ? UINT64_MAX : SOURCE_LINES_SHOWN);
	else
		print_excerpt("Source", view->source, signature->first_line, signature->last_line);
}

void print_launch(const struct launch_view *view, bool whole_source)
{
	SCOPED_ARENA(arena);

	print_head(view, &arena);
	for (size_t i = 0; i < view->build_count; i++)
		print_build(view, view->builds[i], &arena);
	if (view->signature->reason)
		print_field("Types", "may be missing: %s", view->signature->reason);
	if (view->argument_count)
		printf("\n%sArguments%s (before -> after)\n", colour(COLOUR_BOLD),
		       colour(COLOUR_OFF));
	for (size_t i = 0; i < view->argument_count; i++)
		print_argument(&view->arguments[i], i, &arena);
	print_code(view, whole_source);
}
