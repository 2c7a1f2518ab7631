/* export --format capture */
#include <sys/stat.h>

#include "replay/export/subset.h"
#include "tools/export/export.h"

static int open_capture(struct exporter *exporter, struct error *err)
{
	exporter->state = subset_open(&exporter->request->output, &exporter->picker, err);
	return exporter->state ? 0 : -1;
}

/* A launch that was never whole is copied as it is, so that a replay says the same of it. */
static int add_launch(struct exporter *exporter, const struct pick *pick, struct entry *entry,
		      struct arena *arena, struct error *err)
{
	bool is_light = reader_run(exporter->picker.reader)->mode == MODE_LIGHT;

	(void)arena;
	if (is_light && pick->no_inputs)
		entry->refusal = pick->no_inputs;
	else if (pick->command.state == STATE_DONE)
		entry->refusal = pick->no_results;
	if (entry->refusal)
		return 0;
	if (pick->no_inputs || pick->no_results)
		notes_add(&entry->notes, "a launch was not recorded in full: %s",
			  pick->no_inputs ? pick->no_inputs : pick->no_results);
	return subset_add(exporter->state, pick, err);
}

/* An incomplete capture matters only if the selection reaches beyond its end. */
static const char *why_incomplete(const struct exporter *exporter)
{
	uint64_t next = selection_next_launch(&exporter->request->selection,
					      exporter->picker.survey.last_launch + 1);

	if (exporter->refused)
		return "some of the selected launches could not be exported";
	return next == UINT64_MAX ? NULL : run_incompleteness(reader_run(exporter->picker.reader));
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

const struct format format_capture = {
	.name = "capture",
	.suits_all = true,
	.open = open_capture,
	.add = add_launch,
	.close = close_capture,
	.advice = {"cldiverge replay ", ""},
};
