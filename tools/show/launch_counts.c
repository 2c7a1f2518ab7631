#include "tools/show/launch_counts.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/util/util.h"

struct scan {
	struct launch_counts *counts;
	launch_visitor *visit;
	struct error *err;
};

static struct kernel_group *group_named(struct launch_counts *counts, const char *name)
{
	struct kernel_group *group = map_get(&counts->groups, name, strlen(name), sizeof *group);

	if (!group->name) {
		group->name = name;
		group->selected = selection_has_kernel(counts->selection, name);
		group->index = counts->group_count++;
	}
	return group;
}

static struct kernel_group *group_of(struct launch_counts *counts, uint64_t id, struct error *err)
{
	struct kernel_group **group = MAP_GET(&counts->groups_by_id, id, struct kernel_group *);

	if (!*group) {
		const struct kernel *kernel = reader_kernel(counts->reader, id, err);

		if (kernel)
			*group = group_named(counts, kernel->name);
	}
	return *group;
}

static int visit_if_selected(void *context, const struct launch_entry *entry)
{
	struct scan *scan = context;
	struct kernel_group *group = group_of(scan->counts, entry->kernel, scan->err);

	if (!group)
		return -1;
	if (group->selected && selection_has_launch(scan->counts->selection, entry->number))
		scan->visit(entry, group, scan->counts);
	return 0;
}

int launch_counts_visit(struct launch_counts *counts, launch_visitor *visit, struct error *err)
{
	return reader_scan_launches(counts->reader, visit_if_selected,
				    &(struct scan){counts, visit, err}, err);
}

static void count_selected(const struct launch_entry *entry, struct kernel_group *group,
			   struct launch_counts *counts)
{
	counts->selected++;
	if (!group->launches++)
		group->first = entry->number;
}

static int count_launch(void *context, const struct launch_entry *entry)
{
	struct launch_counts *counts = ((struct scan *)context)->counts;

	if (!counts->in_state[entry->state]++)
		counts->first_in_state[entry->state] = entry->number;
	return visit_if_selected(context, entry);
}

int launch_counts_read(struct launch_counts *counts, struct reader *reader,
		       const struct selection *selection, struct error *err)
{
	*counts = (struct launch_counts){.reader = reader, .selection = selection};
	return reader_scan_launches(reader, count_launch,
				    &(struct scan){counts, count_selected, err}, err);
}

void launch_counts_free(struct launch_counts *counts)
{
	map_free(&counts->groups);
	map_free(&counts->groups_by_id);
	arena_free(&counts->arena);
}

static const char *add_reason(struct launch_counts *counts, const char *reasons, const char *reason)
{
	if (!reasons || !reason)
		return reasons ? reasons : reason;
	return must(arena_printf(&counts->arena, "%s; %s", reasons, reason));
}

static const char *state_reason(struct launch_counts *counts, enum command_state state)
{
	uint64_t count = counts->in_state[state], first = counts->first_in_state[state];

	if (!count)
		return NULL;
	if (count == 1)
		return must(arena_printf(&counts->arena, "launch %" PRIu64 " is %s", first,
					 command_state_names[state]));
	return must(arena_printf(&counts->arena, "%s launches are %s, the first being %" PRIu64,
				 number_grouped(count).text, command_state_names[state], first));
}

const char *launch_counts_incomplete_reason(struct launch_counts *counts)
{
	const char *reasons = run_incomplete_reason(reader_run(counts->reader));

	reasons = add_reason(counts, reasons, state_reason(counts, STATE_UNFINISHED));
	return add_reason(counts, reasons, state_reason(counts, STATE_SKIPPED));
}
