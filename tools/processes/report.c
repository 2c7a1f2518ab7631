#include "tools/processes/report.h"

#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/field.h"

#define LINES_SHOWN 6

const struct process *process_by_rank(const struct process_loop *loop, size_t rank)
{
	static const int worst_first[] = {EXIT_DIFFERENT, EXIT_TROUBLE, EXIT_SAME};

	for (size_t kind = 0; kind < COUNT_OF(worst_first); kind++)
		for (size_t i = 0; i < loop->count; i++)
			if (loop->processes[i].status == worst_first[kind] && rank-- == 0)
				return &loop->processes[i];
	return NULL;
}

bool process_is_reported(const struct process_loop *loop, const struct process *process)
{
	return process == &loop->processes[loop->worst_index];
}

static const char *files_text(const struct process *process, struct arena *arena)
{
	const char *files = process->paths[0];

	for (size_t i = 1; i < process->count; i++)
		files = must(arena_printf(arena, "%s%s%s", files,
					  i + 1 < process->count ? ", " : " and ",
					  process->paths[i]));
	return files;
}

const char *process_text(const struct process *process, struct arena *arena)
{
	return must(arena_printf(arena, "%s: %s", files_text(process, arena), process->text));
}

void print_processes(const struct process_loop *loop, bool all, bool title)
{
	SCOPED_ARENA(arena);
	size_t shown = 0;

	if (!loop->has_several)
		return;
	for (; shown < loop->count && (all || shown < LINES_SHOWN); shown++)
		print_labelled(stdout, shown ? "" : "Processes",
			       process_text(process_by_rank(loop, shown), &arena));
	if (shown < loop->count)
		print_field("", "and %zu more, none worse", loop->count - shown);
	putchar('\n');
	if (title && loop->count > 1) {
		print_line(stdout, files_text(&loop->processes[loop->worst_index], &arena));
		puts(":");
	}
}

void put_processes_json(const struct process_loop *loop)
{
	if (!loop->has_several)
		return;
	json_list_begin("processes");
	for (size_t i = 0; i < loop->count; i++) {
		const struct process *process = &loop->processes[i];

		json_list_item(
			json_pack("{so si so sb}", "files",
				  json_texts((const char *const *)process->paths, process->count),
				  "status", process->status, "text", json_text(process->text),
				  "reported", process_is_reported(loop, process)));
	}
	json_list_end();
}
