/* A reproducer's README, for someone who has never heard of cldiverge. */
#include <inttypes.h>

#include "lib/util/buffer.h"
#include "replay/export/reproducer/draft.h"
#include "tools/terminal.h"
#include "tools/view/field.h"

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

static const char *authority_text(const struct draft *draft)
{
	const struct scene *scene = draft->scene;

	if (scene->has_expectation)
		return "results given by the sender";
	if (scene->authority == scene->device)
		return draft_text(draft, "what %s computed", scene->device->name);
	return draft_text(draft, "not the recorded result, but that of another run on %s",
			  device_text(scene->authority, draft->arena));
}

const char *draft_expectation(const struct draft *draft)
{
	if (draft->scene->pick->no_results)
		return "that the launch ends";
	return draft_text(draft, "%s, %s", authority_text(draft),
			  tolerance_is_given(draft->tolerance) ? "within the tolerance in main.c"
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

struct bytes draft_readme(struct draft *draft, const struct notes *notes)
{
	const struct scene *scene = draft->scene;
	struct buffer buffer;
	FILE *out = buffer_open(&buffer);

	fprintf(out, "Launch %" PRId64 " of an OpenCL application, exported by %s.\n\n",
		scene->job.range.number, PACKAGE_STRING);
	print_item(out, "Kernel", scene->job.kernel);
	if (scene->signature->first_line && scene->recipe->form == FORM_SOURCE)
		print_item(out, "Source",
			   draft_text(draft, "kernel.cl, lines %" PRIu64 " to %" PRIu64,
				      scene->signature->first_line, scene->signature->last_line));
	print_item(out, "Range", geometry_text(&scene->job.range, draft->arena));
	if (*scene->recipe->options)
		print_item(out, "Options", scene->recipe->options);
	print_item(out, "Recorded", device_text(scene->device, draft->arena));
	print_item(out, "Expected", draft_expectation(draft));
	for (size_t i = 0; i < notes->count; i++)
		print_item(out, "Note", notes->items[i]);
	fputs(usage, out);
	print_logs(out, scene->recipe);
	return buffer_close(&buffer, draft->arena);
}
