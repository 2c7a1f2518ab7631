/* export --format capture */
#include <sys/stat.h>

#include "tools/export/exporter.h"

static int open_capture(struct exporter *exporter, struct error *err)
{
	exporter->state = subset_open(&exporter->request->output, &exporter->iter, err);
	return exporter->state ? 0 : -1;
}

/* A launch that was not recorded in full is still copied, so that a replay skips it likewise. */
static int add_launch(struct exporter *exporter, const struct selected_launch *selected,
		      struct export_entry *entry, struct arena *arena, struct error *err)
{
	bool is_light = reader_run(exporter->iter.reader)->mode == MODE_LIGHT;

	(void)arena;
	if (is_light && selected->no_inputs_reason)
		entry->skip_reason = selected->no_inputs_reason;
	else if (selected->command.state == STATE_DONE)
		entry->skip_reason = selected->no_results_reason;
	if (entry->skip_reason)
		return 0;
	if (selected->no_inputs_reason || selected->no_results_reason)
		notes_add(&entry->notes, "a launch was not recorded in full: %s",
			  selected->no_inputs_reason ? selected->no_inputs_reason
						     : selected->no_results_reason);
	return subset_add(exporter->state, selected, err);
}

/* An incomplete capture matters only if the selection reaches beyond its end. */
static const char *why_incomplete(const struct exporter *exporter)
{
	uint64_t next = selection_next_launch(&exporter->request->selection,
					      exporter->iter.survey.last_launch + 1);

	if (exporter->refused)
		return "some of the selected launches could not be exported";
	return next == UINT64_MAX ? NULL : run_incomplete_reason(reader_run(exporter->iter.reader));
}

static int close_capture(struct exporter *exporter, bool has_failed, struct error *err)
{
	struct stat file;

	if (subset_close(exporter->state,
			 has_failed ? "the export failed" : why_incomplete(exporter), has_failed,
			 err) < 0)
		return -1;
	if (exporter->exported && stat(exporter->request->output.path, &file) == 0)
		exporter->folder = (struct folder){.files = 1, .bytes = (uint64_t)file.st_size};
	return 0;
}

const struct export_format format_capture = {
	.name = "capture",
	.takes_all_by_default = true,
	.open = open_capture,
	.add = add_launch,
	.close = close_capture,
	.next_command = {"cldiverge replay ", ""},
};
