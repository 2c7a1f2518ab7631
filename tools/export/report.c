/* What `export` says when it is done. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/export/exporter.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/field.h"

#define MAX_REASONS 5
#define MAX_ARRAYS 16

void export_report_add(struct exporter *exporter, const struct selected_launch *selected,
		       const struct export_entry *entry)
{
	SCOPED_ARENA(arena);
	int64_t number = selected->command.launch.number;
	const char *name = must(
		arena_printf(&arena, "launch %" PRId64 " (%s)", number, selected->kernel->name));
	const char *reason = entry->skip_reason ? entry->skip_reason : entry->partial_reason;

	if (entry->skip_reason)
		exporter->refused++;
	else
		exporter->exported++;
	if (!entry->skip_reason && entry->partial_reason)
		exporter->partial++;
	if (!entry->skip_reason && !exporter->first)
		exporter->first = must(arena_strdup(&exporter->arena, name));
	if (reason)
		notes_add(&exporter->reasons, "%s %s: %s", name,
			  entry->skip_reason ? "cannot be exported" : "has only its inputs",
			  reason);
	for (size_t i = 0; !entry->skip_reason && i < entry->notes.count; i++)
		notes_add(&exporter->notes, "%s", entry->notes.items[i]);
	if (!exporter->request->as_json)
		return;

	json_t *item = must(json_pack("{sI so sb so so}", "launch", (json_int_t)number, "kernel",
				      json_text(selected->kernel->name), "exported",
				      !entry->skip_reason, "reason", json_text(reason), "notes",
				      json_texts(entry->notes.items, entry->notes.count)));
	json_object_update(item, entry->details);
	json_append(exporter->launches, item);
}

static void print_json(const struct exporter *exporter)
{
	json_member("format", json_string(exporter->request->format->name));
	json_member("path", json_text(exporter->exported ? exporter->request->output.path : NULL));
	json_member("exported", json_unsigned(exporter->exported));
	json_member("refused", json_unsigned(exporter->refused));
	json_member("files", json_unsigned(exporter->folder.files));
	json_member("bytes", json_unsigned(exporter->folder.bytes));
	json_member("notes", json_texts(exporter->notes.items, exporter->notes.count));
	json_member("launches", json_incref(exporter->launches));
	json_end();
}

static void print_headline(const struct exporter *exporter)
{
	fputs("Exported ", stdout);
	if (exporter->exported == 1)
		print_line(stdout, exporter->first);
	else
		printf("%s launches", number_grouped(exporter->exported).text);
	fputs(" to ", stdout);
	print_line(stdout, exporter->request->output.path);
	if (exporter->folder.files > 1)
		printf(": %s files,", number_grouped(exporter->folder.files).text);
	printf("%s %s\n", exporter->folder.files > 1 ? "" : ":",
	       number_size(exporter->folder.bytes).text);
}

static void print_text(const struct exporter *exporter)
{
	const char *const *next_command = exporter->request->format->next_command;
	size_t shown = MIN(exporter->arrays.count, MAX_ARRAYS);

	print_headline(exporter);
	for (size_t i = 0; i < shown; i++) {
		fputs("  ", stdout);
		print_line(stdout, exporter->arrays.items[i]);
		putchar('\n');
	}
	if (exporter->array_count > shown)
		printf("  and %s more; --json lists all\n",
		       number_grouped(exporter->array_count - shown).text);
	if (exporter->expectation)
		print_field("Expects", "%s", exporter->expectation);
	for (size_t i = 0; i < exporter->notes.count; i++)
		print_field("Note", "%s", exporter->notes.items[i]);
	if (!next_command[0])
		return;
	printf("Next: %s", next_command[0]);
	print_shell_word(stdout, exporter->request->output.path);
	puts(next_command[1]);
}

void export_report_print(const struct exporter *exporter)
{
	uint64_t lacking = exporter->refused + exporter->partial;

	if (exporter->request->as_json)
		print_json(exporter);
	else if (exporter->exported)
		print_text(exporter);
	for (size_t i = 0; i < MIN(exporter->reasons.count, MAX_REASONS); i++)
		print_diagnostic("%s", exporter->reasons.items[i]);
	if (lacking > MAX_REASONS)
		print_diagnostic("%s more were not exported in full; --json lists all",
				 number_grouped(lacking - MAX_REASONS).text);
}
