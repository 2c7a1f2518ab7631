/* `show FILE` */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "lib/base/number.h"
#include "lib/program/build_source.h"
#include "lib/util/util.h"
#include "tools/show/show.h"
#include "tools/terminal.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"

/* What fits a screen. */
#define BUILDS_SHOWN 3
#define KERNELS_SHOWN 10
#define LAUNCHES_SHOWN 10
/* A run with more launches than that shows only this many. */
#define LAUNCHES_SAMPLED 5
#define LINE_SHOWN 100
#define MAX_NAME_WIDTH 40

struct printer {
	struct launch_counts *counts;
	struct reader *reader;
	bool all;
	int name_width;
	struct arena *arena;
	struct error *err;
};

static const char *shortened(const struct printer *printer, const char *text)
{
	return printer->all ? text : abridged(text, LINE_SHOWN, printer->arena);
}

static void print_process(const struct printer *printer)
{
	const struct run *run = reader_run(printer->reader);
	const char *reason = launch_counts_incomplete_reason(printer->counts);
	char date[64] = "?";
	struct tm parts;

	if (gmtime_r(&(time_t){(time_t)run->started}, &parts))
		strftime(date, sizeof date, "%F %T UTC", &parts);
	print_field("Capture", "%s: %s%s", reader_path(printer->reader),
		    reason ? "incomplete: " : "complete", reason ? reason : "");
	print_field("Command", "%s",
		    shortened(printer, run->command_line ? run->command_line : "?"));
	print_field(run->origin == RUN_ORIGIN_REPLAY ? "Replayed" : "Recorded",
		    "%s on %s, pid %" PRIu64 "%s", date, run->host ? run->host : "?", run->pid,
		    run->rank < 0 ? ""
				  : (char *)must(arena_printf(printer->arena, ", rank %" PRId64,
							      run->rank)));
	if (run->ending && run->ending != run_incomplete_reason(run))
		print_field("Ending", "%s", run->ending);
	if (run->mode == MODE_LIGHT)
		print_field("Mode", "light: what kernels wrote is known by its digests");
	if (run->selected_launches)
		print_field("Selection", "--launches %s", run->selected_launches);
	if (run->selected_kernels)
		print_field("Selection", "--kernel %s", run->selected_kernels);
	if (run->caches_off && *run->caches_off)
		print_field("Caches", "switched off while recording: %s", run->caches_off);
}

static int print_devices(const struct printer *printer)
{
	uint64_t id = 0;
	int found;

	while ((found = reader_next_id(printer->reader, RECORD_DEVICE, &id, printer->err)) > 0) {
		const struct device *device = reader_device(printer->reader, id, printer->err);

		if (!device)
			return -1;
		print_field("Device", "%s", device_text(device, printer->arena));
	}
	return found;
}

static int print_build(const struct printer *printer, uint64_t id, bool is_first)
{
	const struct build *build = reader_build(printer->reader, id, printer->err);
	const struct device *device =
		build ? reader_device(printer->reader, build->device, printer->err) : NULL;

	if (!device)
		return -1;

	struct flags flags =
		build_flags(reader_run(printer->reader), device, build, printer->arena);
	const char *text = must(arena_printf(
		printer->arena, "%" PRIu64 ": %s from %s%s, %s", id, build_step_names[build->step],
		build->form == FORM_LINKED ? "objects" : build_form_names[build->form],
		build->status ? " (failed)" : "",
		flags.count ? (char *)must(flags_join(&flags, printer->arena)) : "no flags"));
	print_field(is_first ? "Builds" : "", "%s", shortened(printer, text));
	return 0;
}

static int print_builds(const struct printer *printer)
{
	uint64_t id = 0, count = 0;
	int found;

	while ((found = reader_next_id(printer->reader, RECORD_BUILD, &id, printer->err)) > 0) {
		count++;
		if ((count <= BUILDS_SHOWN || printer->all) &&
		    print_build(printer, id, count == 1) < 0)
			return -1;
	}
	if (count > BUILDS_SHOWN && !printer->all)
		print_field("", "and %s more", number_grouped(count - BUILDS_SHOWN).text);
	return found;
}

static void print_transfers(const struct printer *printer)
{
	const char *text = "";

	for (enum command_kind kind = COMMAND_CREATE; kind <= COMMAND_MAP; kind++) {
		uint64_t count = reader_count(printer->reader, kind);

		if (count)
			text = must(arena_printf(printer->arena, "%s%s%s %s", text,
						 *text ? ", " : "", command_kind_names[kind],
						 number_grouped(count).text));
	}
	print_field("Transfers", "%s", *text ? text : "none");
}

static int busiest_first(const void *left, const void *right)
{
	const struct kernel_group *a = left, *b = right;

	if (a->launches != b->launches)
		return a->launches > b->launches ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

static void print_launch_count(const struct printer *printer)
{
	const struct run *run = reader_run(printer->reader);
	uint64_t failed = printer->counts->in_state[STATE_FAILED];
	const char *text =
		must(arena_strdup(printer->arena, number_grouped(run->launch_count).text));

	if (run->launches_made > run->launch_count)
		text = must(arena_printf(printer->arena, "%s of the application's %s", text,
					 number_grouped(run->launches_made).text));
	if (failed)
		text = must(arena_printf(printer->arena, "%s, %s failed", text,
					 number_grouped(failed).text));
	if (printer->counts->selected != run->launch_count)
		text = must(arena_printf(printer->arena, "%s, %s selected", text,
					 number_grouped(printer->counts->selected).text));
	print_field("Launches", "%s", text);
}

static void print_name(const struct printer *printer, const char *name)
{
	print_line(stdout, name);
	printf("%*s", printer->name_width - (int)MIN(strlen(name), (size_t)printer->name_width),
	       "");
}

static void print_kernels(struct printer *printer)
{
	struct kernel_group *groups =
		must(arena_alloc(printer->arena, printer->counts->group_count, sizeof *groups));
	size_t count = 0;

	for (const struct kernel_group *group = map_first(&printer->counts->groups); group;
	     group = map_next(group)) {
		if (!group->launches)
			continue;
		groups[count++] = *group;
		printer->name_width =
			MAX(printer->name_width, (int)MIN(strlen(group->name), MAX_NAME_WIDTH));
	}
	qsort(groups, count, sizeof *groups, busiest_first);
	printf("\n%s%-*s  %10s  %8s%s\n", colour(COLOUR_BOLD), printer->name_width, "Kernel",
	       "Launches", "First", colour(COLOUR_OFF));

	size_t shown = printer->all ? count : MIN(count, KERNELS_SHOWN);
	for (size_t i = 0; i < shown; i++) {
		print_name(printer, groups[i].name);
		printf("  %10s  %8" PRIu64 "\n", number_grouped(groups[i].launches).text,
		       groups[i].first);
	}
	if (shown < count)
		printf("and %s more\n", number_grouped(count - shown).text);
}

/*
 * Prints the next launch from *number on if it is selected, and advances *number past it. Returns 1
 * if it printed, 0 if not, or -1.
 */
static int print_next_launch(const struct printer *printer, uint64_t *number)
{
	SCOPED_ARENA(arena);
	const struct selection *selection = printer->counts->selection;
	struct command command;
	int found = reader_next_launch(printer->reader, selection_next_launch(selection, *number),
				       &command, &arena, printer->err);

	if (found < 0)
		return -1;
	if (!found)
		return fail(printer->err, "%s changed while it was read",
			    reader_path(printer->reader));

	const struct kernel *kernel =
		reader_kernel(printer->reader, command.launch.kernel, printer->err);
	if (!kernel)
		return -1;
	*number = (uint64_t)command.launch.number + 1;
	if (!selection_has_launch(selection, *number - 1) ||
	    !selection_has_kernel(selection, kernel->name))
		return 0;
	printf("%8" PRId64 "  ", command.launch.number);
	print_name(printer, kernel->name);
	printf("  %s", geometry_text(&command.launch, &arena));
	if (command.state != STATE_DONE)
		printf("  %s%s%s", colour(COLOUR_WARNING), command_state_names[command.state],
		       colour(COLOUR_OFF));
	putchar('\n');
	return 1;
}

static int print_launches(const struct printer *printer)
{
	const struct launch_counts *counts = printer->counts;
	bool all = printer->all || !selection_is_everything(counts->selection);
	uint64_t wanted =
		all || counts->selected <= LAUNCHES_SHOWN ? counts->selected : LAUNCHES_SAMPLED;
	uint64_t first = UINT64_MAX;

	for (const struct kernel_group *group = map_first(&counts->groups); group;
	     group = map_next(group))
		if (group->launches)
			first = MIN(first, group->first);
	printf("\n%s%8s  %-*s  Size%s\n", colour(COLOUR_BOLD), "Launch", printer->name_width,
	       "Kernel", colour(COLOUR_OFF));
	for (uint64_t shown = 0, number = first; shown < wanted;) {
		int printed = print_next_launch(printer, &number);

		if (printed < 0)
			return -1;
		shown += (uint64_t)printed;
	}
	if (wanted < counts->selected)
		printf("and %s more; --all, --launches and --kernel list them\n",
		       number_grouped(counts->selected - wanted).text);
	fputs("\nNext: cldiverge show ", stdout);
	print_shell_word(stdout, reader_path(printer->reader));
	printf(" %" PRIu64 "\n", first);
	return 0;
}

int print_run(struct launch_counts *counts, const struct order_report *order,
	      const struct non_finite_scan *values, bool all, struct error *err)
{
	SCOPED_ARENA(arena);
	struct printer printer = {counts, counts->reader, all, (int)strlen("Kernel"), &arena, err};

	print_process(&printer);
	if (print_devices(&printer) < 0 || print_builds(&printer) < 0)
		return -1;
	print_transfers(&printer);
	print_launch_count(&printer);
	print_failed_calls(stdout, "Errors", reader_failed_calls(printer.reader), all);
	if (!all)
		print_recovered_call_count(reader_failed_calls(printer.reader));
	print_order("Order", order, all);
	print_scanned_values(values);
	if (!counts->selected)
		return 0;
	print_kernels(&printer);
	return print_launches(&printer);
}
