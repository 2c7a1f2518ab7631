/* What explain has to say, for the dossier. */
#include "lib/base/number.h"
#include "tools/explain/report.h"
#include "tools/report/background.h"
#include "tools/report/report.h"
#include "tools/terminal.h"

static int add_findings(struct dossier *dossier, const struct findings *findings,
			struct reader *reader, struct error *err)
{
	struct types *types = types_open(reader);
	int status = 0;

	for (size_t i = 0; i < findings->count && status == 0; i++) {
		const struct finding *finding = findings->items[i];
		json_t *object = finding_json(finding);

		dossier_add(dossier, PART_FINDINGS, object);
		dossier->has_fault = true;
		if (finding->cause == CAUSE_MISCOMPILE)
			json_set(object, "reproducer",
				 json_text(reproducer_commands(finding, reader_path(reader), "",
							       &dossier->arena)));
		if (finding->launch >= 0 && finding->place.line)
			status = listings_cite_line(&dossier->listings, types,
						    (uint64_t)finding->launch, finding->place.file,
						    finding->place.line, object, err);
	}
	types_close(types);
	return status;
}

static void add_limits(struct dossier *dossier, const struct explanation *explanation)
{
	const struct coverage *total = &explanation->total;

	if (explanation->is_out_of_time)
		dossier_say(dossier, PART_UNEXAMINED,
			    "the time ran out, with %s of %s launches compared and %s put through "
			    "the experiments; a larger --budget gives them more",
			    number_grouped(total->compared).text,
			    number_grouped(total->launches).text,
			    number_grouped(total->examined).text);
	for (size_t i = 0; i < explanation->gaps.count; i++)
		dossier_add(dossier, PART_UNEXAMINED, json_text(explanation->gaps.items[i]));
	add_notes(dossier, &explanation->notes);
}

void gather_findings(struct dossier *dossier, const struct report_request *request,
		     struct reader *reader)
{
	struct explain_settings settings = {&request->side, &request->selection, &request->judge,
					    request->budget_ns, progress_show};
	struct explanation explanation;
	struct error err;
	bool done = explain(reader, &settings, &explanation, &err) == 0 &&
		    add_findings(dossier, &explanation.findings, reader, &err) == 0;

	/* The comparison is worth having even so. */
	if (done)
		add_limits(dossier, &explanation);
	else
		dossier_say(dossier, PART_UNEXAMINED, "they broke off: %s", err.text);
	json_set(dossier->root, "explained",
		 json_string(done && explanation_is_complete(&explanation) ? "wholly" : "partly"));
	explanation_free(&explanation);
}
