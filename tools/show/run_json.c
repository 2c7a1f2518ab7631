/* `show FILE --json` */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/store/detections.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/show/show.h"
#include "tools/view/failed_calls.h"
#include "tools/view/record_json.h"

static void put_process(const struct run *run)
{
	json_t *variables = must(json_object());

	for (size_t i = 0; i < run->variable_count; i++)
		if (!variable_is_detection(&run->variables[i]))
			json_object_set_new(variables, run->variables[i].name,
					    json_text(run->variables[i].value));
	json_member("state", json_string(run_state_names[run->state]));
	json_member("origin", json_string(run_origin_names[run->origin]));
	json_member("mode", json_string(run_mode_names[run->mode]));
	json_member("ending", json_text(run->ending));
	json_member("tool_version", json_text(run->tool_version));
	json_member("command", json_text(run->command_line));
	json_member("directory", json_text(run->directory));
	json_member("host", json_text(run->host));
	json_member("pid", json_unsigned(run->pid));
	json_member("rank", json_index(run->rank));
	json_member("started", json_unsigned(run->started));
	json_member("environment", variables);
	json_member("caches_off", json_text(run->caches_off));
	json_member("selection", json_pack("{so so}", "launches", json_text(run->selected_launches),
					   "kernels", json_text(run->selected_kernels)));
	json_member("launches_made", json_unsigned(run->launches_made));
}

/* Returns a device or a build, or NULL on failure. */
static json_t *record_json(struct reader *reader, enum record_kind kind, uint64_t id,
			   struct error *err)
{
	const struct build *build = NULL;

	if (kind == RECORD_BUILD) {
		build = reader_build(reader, id, err);
		if (!build)
			return NULL;
	}

	const struct device *device = reader_device(reader, build ? build->device : id, err);
	if (!device)
		return NULL;
	return build ? build_json(reader_run(reader), device, build) : device_json(device);
}

static int put_records(struct reader *reader, const char *key, enum record_kind kind,
		       struct error *err)
{
	uint64_t id = 0;
	int found;

	json_list_begin(key);
	while ((found = reader_next_id(reader, kind, &id, err)) > 0) {
		json_t *item = record_json(reader, kind, id, err);

		if (!item)
			return -1;
		json_list_item(item);
	}
	json_list_end();
	return found;
}

static void put_commands(const struct reader *reader)
{
	json_t *commands = must(json_object());

	for (enum command_kind kind = 0; kind < COMMAND_KINDS; kind++)
		json_object_set_new(commands, command_kind_names[kind],
				    json_unsigned(reader_count(reader, kind)));
	json_member("commands", commands);
}

/* Prints directly, without building a JSON value, since there can be millions of launches. */
static void put_entry(const struct launch_entry *entry, struct kernel_group *group,
		      struct launch_counts *counts)
{
	if (!group->quoted) {
		char *quoted = json_to_text(json_text(group->name));

		group->quoted = must(arena_strdup(&counts->arena, quoted));
		free(quoted);
	}
	json_list_raw_item();
	printf("{\"launch\": %" PRIu64 ", \"kernel\": %s, \"state\": \"%s\"}", entry->number,
	       group->quoted, command_state_names[entry->state]);
}

int put_run_json(struct launch_counts *counts, struct error *err)
{
	struct reader *reader = counts->reader;

	put_process(reader_run(reader));
	if (put_records(reader, "devices", RECORD_DEVICE, err) < 0 ||
	    put_records(reader, "builds", RECORD_BUILD, err) < 0)
		return -1;
	put_commands(reader);
	json_member("failed_calls", failed_calls_json(reader_failed_calls(reader)));
	json_list_begin("kernels");
	for (const struct kernel_group *group = map_first(&counts->groups); group;
	     group = map_next(group))
		if (group->launches)
			json_list_item(json_pack("{so so so}", "kernel", json_text(group->name),
						 "launches", json_unsigned(group->launches),
						 "first", json_unsigned(group->first)));
	json_list_end();
	json_list_begin("launches");
	if (launch_counts_visit(counts, put_entry, err) < 0)
		return -1;
	json_list_end();
	return 0;
}
