/* export --format c */
#include "lib/util/text_buffer.h"
#include "tools/export/exporter.h"

struct reproducers {
	struct repro_context shared;
	/* The Makefile above several reproducers. */
	struct text_buffer makefile;
};

static int add_launch(struct exporter *exporter, const struct selected_launch *selected,
		      struct export_entry *entry, struct arena *arena, struct error *err)
{
	struct reproducers *state = exporter->state;
	struct repro_spec spec;
	struct generator gen = {.spec = &spec,
				.tolerance = &exporter->request->compare_options.tolerance,
				.folder = &exporter->folder,
				.prefix = "",
				.host = reader_run(exporter->iter.reader)->host,
				.arena = arena,
				.err = err};
	const char *folder = ".";

	if (repro_spec_make(&spec, &state->shared, selected, &entry->notes, arena, err) < 0)
		return -1;
	entry->skip_reason = spec.reason;
	if (entry->skip_reason)
		return 0;
	if (selected->command.doubt)
		notes_add(&entry->notes, "a difference proves nothing: %s",
			  selected->command.doubt);
	if (exporter->iter.survey.selected > 1)
		folder = gen_use_subfolder(&gen, state->makefile.out);
	json_set(entry->details, "folder", json_string(folder));
	if (!exporter->expectation)
		exporter->expectation = must(arena_strdup(&exporter->arena, gen_expectation(&gen)));
	gen_reproducer(&gen, &entry->notes);
	return gen.has_failed ? -1 : 0;
}

static int open_reproducers(struct exporter *exporter, struct error *err)
{
	const struct export_request *request = exporter->request;
	struct reproducers *state = must(arena_alloc(&exporter->arena, 1, sizeof *state));
	struct reader *expect_from = NULL;

	if (folder_claim(&exporter->folder, request->output.path, request->output.force, err) < 0 ||
	    (request->expect_from && !(expect_from = reader_open(request->expect_from, err))))
		return -1;
	exporter->state = state;
	repro_context_open(&state->shared, &exporter->iter, &request->compare_options, expect_from);
	gen_top_makefile_begin(text_buffer_open(&state->makefile));
	return 0;
}

static int close_reproducers(struct exporter *exporter, bool has_failed, struct error *err)
{
	struct reproducers *state = exporter->state;
	struct bytes makefile = text_buffer_close(&state->makefile, &exporter->arena);

	reader_close(state->shared.expect_from);
	repro_context_close(&state->shared);
	if (has_failed || !exporter->exported || exporter->iter.survey.selected == 1)
		return 0;
	return folder_put(&exporter->folder, "Makefile", makefile, err);
}

const struct export_format format_c = {
	.name = "c",
	.takes_types = true,
	.takes_tolerance = true,
	.open = open_reproducers,
	.add = add_launch,
	.close = close_reproducers,
	.next_command = {"make -C ", " run [DEVICE=NAME]"},
};
