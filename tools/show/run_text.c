/* `show FILE` */
#include <inttypes.h>
#include <time.h>

#include "lib/base/must.h"
#include "lib/base/number.h"
#include "lib/program/sources.h"
#include "tools/show/show.h"
#include "tools/terminal.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"

/* What fits a screen. */
#define BUILDS_SHOWN 3
#define KERNELS_SHOWN 10
#define LAUNCHES_SHOWN 10
/* Of a run that has more launches than that. */
#define LAUNCHES_SAMPLED 5
#define LINE_SHOWN 100
#define WIDEST_NAME 40

struct page {
	struct overview *overview;
	struct reader *reader;
	bool all;
	int name_width;
	struct arena *arena;
	struct error *err;
};

static const char *shortened(const struct page *page, const char *text)
{
	return page->all ? text : abridged(text, LINE_SHOWN, page->arena);
}

static void print_process(const struct page *page)
{
	const struct run *run = reader_run(page->reader);
	const char *why = overview_why_incomplete(page->overview);
	char date[64] = "?";
	struct tm parts;

	if (gmtime_r(&(time_t){(time_t)run->started}, &parts))
		strftime(date, sizeof date, "%F %T UTC", &parts);
	print_field("Capture", "%s: %s%s", reader_path(page->reader),
		    why ? "incomplete: " : "complete", why ? why : "");
	print_field("Command", "%s", shortened(page, run->command_line ? run->command_line : "?"));
	print_field(run->origin == ORIGIN_REPLAY ? "Replayed" : "Recorded",
		    "%s on %s, pid %" PRIu64 "%s", date, run->host ? run->host : "?", run->pid,
		    run->rank < 0 ? ""
				  : (char *)must(arena_printf(page->arena, ", rank %" PRId64,
							      run->rank)));
	if (run->ending && run->ending != run_incompleteness(run))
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

static int print_devices(const struct page *page)
{
	uint64_t id = 0;
	int found;

	while ((found = reader_next_id(page->reader, RECORD_DEVICE, &id, page->err)) > 0) {
		const struct device *device = reader_device(page->reader, id, page->err);

		if (!device)
			return -1;
		print_field("Device", "%s", device_text(device, page->arena));
	}
	return found;
}

static int print_build(const struct page *page, uint64_t id, bool is_first)
{
	const struct build *build = reader_build(page->reader, id, page->err);
	const struct device *device =
		build ? reader_device(page->reader, build->device, page->err) : NULL;

	if (!device)
		return -1;

	struct flags flags = build_flags(reader_run(page->reader), device, build, page->arena);
	const char *text = must(arena_printf(
		page->arena, "%" PRIu64 ": %s from %s%s, %s", id, build_step_names[build->step],
		build->form == FORM_LINKED ? "objects" : build_form_names[build->form],
		build->status ? " (failed)" : "",
		flags.count ? (char *)must(flags_join(&flags, page->arena)) : "no flags"));
	print_field(is_first ? "Builds" : "", "%s", shortened(page, text));
	return 0;
}

static int print_builds(const struct page *page)
{
	uint64_t id = 0, count = 0;
	int found;

	while ((found = reader_next_id(page->reader, RECORD_BUILD, &id, page->err)) > 0)
		if ((count++ < BUILDS_SHOWN || page->all) && print_build(page, id, count == 1) < 0)
			return -1;
	if (count > BUILDS_SHOWN && !page->all)
		print_field("", "and %s more", number_grouped(count - BUILDS_SHOWN).text);
	return found;
}

static void print_transfers(const struct page *page)
{
	const char *text = "";

	for (enum command_kind kind = COMMAND_CREATE; kind <= COMMAND_MAP; kind++) {
		uint64_t count = reader_count(page->reader, kind);

		if (count)
			text = must(arena_printf(page->arena, "%s%s%s %s", text, *text ? ", " : "",
						 command_kind_names[kind],
						 number_grouped(count).text));
	}
	print_field("Transfers", "%s", *text ? text : "none");
}

static int busiest_first(const struct kernel_group *a, const struct kernel_group *b)
{
	return (a->launches < b->launches) - (a->launches > b->launches);
}

static void print_launch_count(const struct page *page)
{
	const struct run *run = reader_run(page->reader);
	uint64_t failed = page->overview->in_state[STATE_FAILED];
	const char *text = must(arena_strdup(page->arena, number_grouped(run->launch_count).text));

	if (run->launches_made > run->launch_count)
		text = must(arena_printf(page->arena, "%s of the application's %s", text,
					 number_grouped(run->launches_made).text));
	if (failed)
		text = must(arena_printf(page->arena, "%s, %s failed", text,
					 number_grouped(failed).text));
	if (page->overview->selected != run->launch_count)
		text = must(arena_printf(page->arena, "%s, %s selected", text,
					 number_grouped(page->overview->selected).text));
	print_field("Launches", "%s", text);
}

static void print_name(const struct page *page, const char *name)
{
	print_line(stdout, name);
	printf("%*s", page->name_width - (int)MIN(strlen(name), (size_t)page->name_width), "");
}

static void print_kernels(struct page *page)
{
	struct overview *overview = page->overview;
	uint64_t count = 0;

	HASH_SORT(overview->groups, busiest_first);
	for (const struct kernel_group *group = overview->groups; group; group = group->hh.next)
		if (group->launches)
			page->name_width =
				MAX(page->name_width, (int)MIN(strlen(group->name), WIDEST_NAME));
	printf("\n%s%-*s  %10s  %8s%s\n", colour(COLOUR_BOLD), page->name_width, "Kernel",
	       "Launches", "First", colour(COLOUR_OFF));
	for (const struct kernel_group *group = overview->groups; group && group->launches;
	     group = group->hh.next) {
		if (count++ >= KERNELS_SHOWN && !page->all)
			continue;
		print_name(page, group->name);
		printf("  %10s  %8" PRIu64 "\n", number_grouped(group->launches).text,
		       group->first);
	}
	if (count > KERNELS_SHOWN && !page->all)
		printf("and %s more\n", number_grouped(count - KERNELS_SHOWN).text);
}

/*
 * Prints the launch at or after *number if it is selected, and steps past it. Returns 1, 0 or -1.
 */
static int print_next_launch(const struct page *page, uint64_t *number)
{
	SCOPED_ARENA(arena);
	const struct selection *selection = page->overview->selection;
	struct command command;
	int found = reader_next_launch(page->reader, selection_next_launch(selection, *number),
				       &command, &arena, page->err);

	if (found <= 0)
		return found ? -1
			     : fail(page->err, "%s changed while it was read",
				    reader_path(page->reader));

	const struct kernel *kernel = reader_kernel(page->reader, command.launch.kernel, page->err);
	if (!kernel)
		return -1;
	*number = (uint64_t)command.launch.number + 1;
	if (!selection_has_launch(selection, *number - 1) ||
	    !selection_has_kernel(selection, kernel->name))
		return 0;
	printf("%8" PRId64 "  ", command.launch.number);
	print_name(page, kernel->name);
	printf("  %s", geometry_text(&command.launch, &arena));
	if (command.state != STATE_DONE)
		printf("  %s%s%s", colour(COLOUR_WARNING), command_state_names[command.state],
		       colour(COLOUR_OFF));
	putchar('\n');
	return 1;
}

static int print_launches(const struct page *page)
{
	const struct overview *overview = page->overview;
	bool all = page->all || !selection_is_everything(overview->selection);
	uint64_t wanted =
		all || overview->selected <= LAUNCHES_SHOWN ? overview->selected : LAUNCHES_SAMPLED;
	uint64_t first = UINT64_MAX;

	for (const struct kernel_group *group = overview->groups; group; group = group->hh.next)
		if (group->launches)
			first = MIN(first, group->first);
	printf("\n%s%8s  %-*s  Size%s\n", colour(COLOUR_BOLD), "Launch", page->name_width, "Kernel",
	       colour(COLOUR_OFF));
	for (uint64_t shown = 0, number = first; shown < wanted;) {
		int printed = print_next_launch(page, &number);

		if (printed < 0)
			return -1;
		shown += (uint64_t)printed;
	}
	if (wanted < overview->selected)
		printf("and %s more; --all, --launches and --kernel list them\n",
		       number_grouped(overview->selected - wanted).text);
	fputs("\nNext: cldiverge show ", stdout);
	print_shell_word(stdout, reader_path(page->reader));
	printf(" %" PRIu64 "\n", first);
	return 0;
}

int print_run(struct overview *overview, const struct order_report *order, bool all,
	      struct error *err)
{
	SCOPED_ARENA(arena);
	struct page page = {overview, overview->reader, all, (int)strlen("Kernel"), &arena, err};

	print_process(&page);
	if (print_devices(&page) < 0 || print_builds(&page) < 0)
		return -1;
	print_transfers(&page);
	print_launch_count(&page);
	print_failed_calls(stdout, "Errors", reader_failed_calls(page.reader), all);
	if (!all)
		print_recovered_call_count(reader_failed_calls(page.reader));
	print_order("Order", order, all);
	if (!overview->selected)
		return 0;
	print_kernels(&page);
	return print_launches(&page);
}
