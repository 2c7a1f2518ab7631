#include "tools/show/overview.h"

#include <inttypes.h>

#include "lib/base/must.h"
#include "lib/base/number.h"

struct kernel_entry {
	uint64_t id;
	struct kernel_group *group;
	UT_hash_handle hh;
};

struct scan {
	struct overview *overview;
	launch_visitor *visit;
	struct error *err;
};

static struct kernel_group *group_named(struct overview *overview, const char *name)
{
	struct kernel_group *group;

	HASH_FIND_STR(overview->groups, name, group);
	if (!group) {
		group = must(arena_alloc(&overview->arena, 1, sizeof *group));
		group->name = name;
		group->selected = selection_has_kernel(overview->selection, name);
		HASH_ADD_KEYPTR(hh, overview->groups, name, strlen(name), group);
	}
	return group;
}

static struct kernel_group *group_of(struct overview *overview, uint64_t id, struct error *err)
{
	struct kernel_entry *entry;

	HASH_FIND(hh, overview->kernels, &id, sizeof id, entry);
	if (entry)
		return entry->group;

	const struct kernel *kernel = reader_kernel(overview->reader, id, err);
	if (!kernel)
		return NULL;
	entry = must(arena_alloc(&overview->arena, 1, sizeof *entry));
	*entry = (struct kernel_entry){.id = id, .group = group_named(overview, kernel->name)};
	HASH_ADD(hh, overview->kernels, id, sizeof id, entry);
	return entry->group;
}

static int visit_if_selected(void *context, const struct launch_entry *entry)
{
	struct scan *scan = context;
	struct kernel_group *group = group_of(scan->overview, entry->kernel, scan->err);

	if (!group)
		return -1;
	if (group->selected && selection_has_launch(scan->overview->selection, entry->number))
		scan->visit(entry, group, scan->overview);
	return 0;
}

int overview_visit(struct overview *overview, launch_visitor *visit, struct error *err)
{
	return reader_scan_launches(overview->reader, visit_if_selected,
				    &(struct scan){overview, visit, err}, err);
}

static void count_selected(const struct launch_entry *entry, struct kernel_group *group,
			   struct overview *overview)
{
	overview->selected++;
	if (!group->launches++)
		group->first = entry->number;
}

static int count_launch(void *context, const struct launch_entry *entry)
{
	struct overview *overview = ((struct scan *)context)->overview;

	if (!overview->in_state[entry->state]++)
		overview->first_in_state[entry->state] = entry->number;
	return visit_if_selected(context, entry);
}

int overview_take(struct overview *overview, struct reader *reader,
		  const struct selection *selection, struct error *err)
{
	*overview = (struct overview){.reader = reader, .selection = selection};
	return reader_scan_launches(reader, count_launch,
				    &(struct scan){overview, count_selected, err}, err);
}

void overview_free(struct overview *overview)
{
	HASH_CLEAR(hh, overview->groups);
	HASH_CLEAR(hh, overview->kernels);
	arena_free(&overview->arena);
}

static const char *add_reason(struct overview *overview, const char *reasons, const char *reason)
{
	if (!reasons || !reason)
		return reasons ? reasons : reason;
	return must(arena_printf(&overview->arena, "%s; %s", reasons, reason));
}

static const char *state_reason(struct overview *overview, enum command_state state)
{
	uint64_t count = overview->in_state[state], first = overview->first_in_state[state];

	if (!count)
		return NULL;
	if (count == 1)
		return must(arena_printf(&overview->arena, "launch %" PRIu64 " is %s", first,
					 command_state_names[state]));
	return must(arena_printf(&overview->arena, "%s launches are %s, the first being %" PRIu64,
				 number_grouped(count).text, command_state_names[state], first));
}

const char *overview_why_incomplete(struct overview *overview)
{
	const char *reasons = run_incompleteness(reader_run(overview->reader));

	reasons = add_reason(overview, reasons, state_reason(overview, STATE_UNFINISHED));
	return add_reason(overview, reasons, state_reason(overview, STATE_SKIPPED));
}
