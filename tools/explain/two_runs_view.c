#include "tools/explain/two_runs_view.h"

#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"
#include "tools/view/record_json.h"
#include "tools/view/verdicts.h"

void print_runs(const struct explanation *explanation, bool verbose)
{
	SCOPED_ARENA(arena);

	for (unsigned run = 0; run < RUNS; run++) {
		const struct explained_run *own = &explanation->runs[run];
		const char *incomplete_reason = run_incomplete_reason(reader_run(own->reader));

		print_field(run_letter(run), "%s: %s%s", reader_path(own->reader),
			    own->device ? device_text(own->device, &arena) : "no launch",
			    own->device && !own->is_device_here ? ": not here" : "");
		print_failed_calls(stdout, "  errors", reader_failed_calls(own->reader), verbose);
		if (incomplete_reason)
			print_field("", "incomplete: %s", incomplete_reason);
	}
}

json_t *runs_json(const struct explanation *explanation)
{
	json_t *list = must(json_array());

	for (unsigned run = 0; run < RUNS; run++) {
		const struct explained_run *own = &explanation->runs[run];

		json_append(list,
			    json_pack("{so so sb so so}", "file",
				      json_text(reader_path(own->reader)), "device",
				      own->device ? device_json(own->device) : json_null(),
				      "device_present", own->is_device_here, "incomplete",
				      json_text(run_incomplete_reason(reader_run(own->reader))),
				      "failed_calls",
				      failed_calls_json(reader_failed_calls(own->reader))));
	}
	return list;
}
