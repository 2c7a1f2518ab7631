#include "tools/view/record_json.h"

#include "lib/program/build_source.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/report_fields.h"

json_t *device_json(const struct device *device)
{
	return fields_json(&device_fields, device);
}

json_t *build_json(const struct run *run, const struct device *device, const struct build *build)
{
	SCOPED_ARENA(arena);
	struct flags flags = build_flags(run, device, build, &arena);
	json_t *files = must(json_array());

	for (size_t i = 0; i < build->input_count; i++)
		if (build->inputs[i].role == INPUT_FILE || build->inputs[i].role == INPUT_HEADER)
			json_array_append_new(files, json_text(build->inputs[i].name));
	return must(json_pack(
		"{so so so ss ss so so sI so so}", "build", json_unsigned(build->id), "program",
		json_unsigned(build->program), "device", json_unsigned(build->device), "step",
		build_step_names[build->step], "form", build_form_names[build->form], "requested",
		json_text(build->requested), "effective",
		json_text(must(flags_join(&flags, &arena))), "status", (json_int_t)build->status,
		"log", json_text(build->log), "files", files));
}
