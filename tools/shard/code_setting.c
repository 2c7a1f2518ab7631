#include "tools/shard/code_setting.h"

#include "lib/compare/compare_options.h"

static void code_flags(struct codec *codec, struct flags *flags)
{
	SCOPED_ARENA(arena);
	const char *text = codec->out ? must(flags_join(flags, &arena)) : NULL;

	code_text(codec, &text);
	if (!codec->out)
		must_succeed(flags_parse(flags, text, codec->arena));
}

static void code_side(struct codec *codec, struct side *side)
{
	code_text(codec, &side->icd);
	CODE(codec, side->without_injected);
	CODE(codec, side->replaces_flags);
	code_flags(codec, &side->flags);
	code_flags(codec, &side->added);
	code_flags(codec, &side->dropped);
	CODE_AT_MOST(codec, side->preset, PRESET_PROFILER);
	CODE_NUMBERS(codec, &side->local[0], &side->local[1], &side->local[2]);
	CODE_ARRAY(codec, side->edits, side->edit_count);
	for (size_t i = 0; i < side->edit_count; i++)
		code_name(codec, &side->edits[i].path);
}

static void code_compare_options(struct codec *codec, struct compare_options *compare_options)
{
	CODE(codec, compare_options->tolerance.has_ulp);
	CODE(codec, compare_options->tolerance.has_rel);
	CODE(codec, compare_options->tolerance.has_abs);
	for (struct rule **at = &compare_options->rules;
	     (*at = code_optional(codec, *at, sizeof **at)); at = &(*at)->next) {
		CODE_AT_MOST(codec, (*at)->kind, RULE_EXPECT);
		code_name(codec, &(*at)->text);
		CODE(codec, (*at)->used);
	}
}

void code_request(struct codec *codec, struct replay_request *request)
{
	struct shard *shard = &request->sharding.shard;

	CODE_AT_MOST(codec, shard->count, MAX_SHARDS);
	CODE(codec, shard->index);
	code_require(codec, shard->index < shard->count);
	CODE(codec, request->sharding.job);
	CODE(codec, request->file_count);
	code_side(codec, &request->side);
	code_compare_options(codec, &request->compare_options);
	code_text(codec, &request->output.launches);
	code_text(codec, &request->output.kernels);
	CODE(codec, request->chain);
	CODE(codec, request->repeat);
	CODE_ARRAY(codec, request->words, request->word_count);
	for (size_t i = 0; i < request->word_count; i++)
		code_name(codec, &request->words[i]);
}

void code_digest(struct codec *codec, struct digest *digest)
{
	for (size_t i = 0; i < sizeof digest->bytes; i++)
		CODE(codec, digest->bytes[i]);
}

void code_split(struct codec *codec, struct split *split)
{
	code_digest(codec, &split->identity);
	CODE(codec, split->has_ranks);
	CODE(codec, split->selected);
	CODE_ARRAY(codec, split->portions, split->count);
	for (size_t i = 0; i < split->count; i++) {
		struct portion *portion = &split->portions[i];

		code_name(codec, &portion->path);
		CODE(codec, portion->rank);
		CODE(codec, portion->selects_nothing);
		CODE(codec, portion->is_taken);
		CODE_NUMBERS(codec, &portion->selected, &portion->before, &portion->taken);
		code_require(codec, portion->rank >= -1 && portion->rank < INT64_MAX);
	}
}

static void code_program(struct codec *codec, struct build_info *program)
{
	CODE_NUMBERS(codec, &program->build, &program->program);
	CODE_AT_MOST(codec, program->step, STEP_LOAD);
	CODE_AT_MOST(codec, program->form, FORM_LINKED);
	code_text(codec, &program->flags);
	code_name(codec, &program->recorded_flags);
	CODE(codec, program->was_tried);
	code_text(codec, &program->log);
}

void code_info(struct codec *codec, struct replay_info *info)
{
	code_text(codec, &info->command_line);
	code_text(codec, &info->incomplete);
	code_text(codec, &info->other_device);
	CODE(codec, info->is_light);
	CODE(codec, info->has_globals);
	CODE(codec, info->took_recorded_results);
	CODE_NUMBERS(codec, &info->launches_held, &info->launches_made);
	CODE_ARRAY(codec, info->programs, info->program_count);
	for (size_t i = 0; i < info->program_count; i++)
		code_program(codec, &info->programs[i]);
	CODE_AT_MOST(codec, info->notes.count, MAX_NOTES);
	for (size_t i = 0; i < info->notes.count; i++)
		code_name(codec, &info->notes.items[i]);
}

void code_device(struct codec *codec, struct device *device)
{
	const char **names[] = {&device->name,	   &device->vendor,
				&device->version,  &device->driver_version,
				&device->platform, &device->platform_version};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		code_name(codec, names[i]);
	code_text(codec, &device->uuid);
	code_text(codec, &device->pci_address);
	CODE_NUMBERS(codec, &device->id, &device->type, &device->images, &device->svm,
		     &device->double_fp_config);
}

void code_target(struct codec *codec, struct target *target)
{
	CODE(codec, target->index);
	code_text(codec, &target->path);
	CODE(codec, target->registered);
	code_device(codec, &target->device);
}
