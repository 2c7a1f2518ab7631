/* A reproducer's README, for someone who has never heard of cldiverge. */
#include <inttypes.h>

#include "lib/program/record_text.h"
#include "lib/util/text_buffer.h"
#include "lib/util/text_escape.h"
#include "replay/export/reproducer/generator.h"

static const char usage[] =
	"\nIt needs make, a C compiler and OpenCL's headers and loader.\n\n"
	"    make run                        on the recorded device\n"
	"    make run DEVICE=NAME            on another: an index, or part of a name\n"
	"    make run FLAGS=-cl-opt-disable  with more build options\n\n"
	"The program's status is 0 if the result is as expected, 1 if it differs, and 2 if the\n"
	"launch could not be made. Padding is ignored. main.c has the OpenCL calls, and data/ has\n"
	"each memory object before the launch and, if that differs, as expected after it.\n";

static void print_item(FILE *out, const char *label, const char *text)
{
	fprintf(out, "%-10s", label);
	print_line(out, text);
	fputc('\n', out);
}

static const char *expected_source_text(const struct generator *gen)
{
	const struct repro_spec *spec = gen->spec;

	if (spec->has_expectation)
		return "results given by the sender";
	if (spec->expected_device == spec->device)
		return gen_text(gen, "what %s computed", spec->device->name);
	return gen_text(gen, "not the recorded result, but that of another run on %s",
			device_text(spec->expected_device, gen->arena));
}

const char *gen_expectation(const struct generator *gen)
{
	if (gen->spec->selected->no_results_reason)
		return "that the launch ends";
	return gen_text(gen, "%s, %s", expected_source_text(gen),
			tolerance_is_given(gen->tolerance) ? "within the tolerance in main.c"
							   : "bit for bit");
}

static void print_logs(FILE *out, const struct recipe *recipe)
{
	const char *log = recipe->used->log;

	for (size_t i = 0; i < recipe->object_count; i++)
		print_logs(out, recipe->objects[i]);
	if (!log || !log[strspn(log, " \n")])
		return;
	fprintf(out, "\nThe recorded %s printed:\n\n", build_step_names[recipe->step]);
	print_block(out, "    ", log, strlen(log));
}

struct bytes gen_readme(struct generator *gen, const struct notes *notes)
{
	const struct repro_spec *spec = gen->spec;
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	fprintf(out, "Launch %" PRId64 " of an OpenCL application, exported by %s.\n\n",
		spec->job.range.number, PACKAGE_STRING);
	print_item(out, "Kernel", spec->job.kernel);
	if (spec->signature->first_line && spec->recipe->form == FORM_SOURCE)
		print_item(out, "Source",
			   gen_text(gen, "kernel.cl, lines %" PRIu64 " to %" PRIu64,
				    spec->signature->first_line, spec->signature->last_line));
	print_item(out, "Range", geometry_text(&spec->job.range, gen->arena));
	if (*spec->recipe->options)
		print_item(out, "Options", spec->recipe->options);
	print_item(out, "Recorded", device_text(spec->device, gen->arena));
	print_item(out, "Expected", gen_expectation(gen));
	for (size_t i = 0; i < notes->count; i++)
		print_item(out, "Note", notes->items[i]);
	fputs(usage, out);
	print_logs(out, spec->recipe);
	return text_buffer_close(&buffer, gen->arena);
}
