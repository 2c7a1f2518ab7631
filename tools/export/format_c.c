/* export --format c */
#include <inttypes.h>
#include <stdarg.h>

#include "lib/util/buffer.h"
#include "replay/export/reproducer/draft.h"
#include "tools/export/export.h"

/* The files of tools/export/kit. */
extern const struct bytes kit_support_c, kit_support_h, kit_compare_c, kit_compare_h, kit_svm_c,
	kit_svm_h, kit_single_mk, kit_several_mk;

struct state {
	struct scenery scenery;
	/* The Makefile above several reproducers. */
	struct buffer makefile;
};

const char *draft_text(const struct draft *draft, const char *format, ...)
{
	struct buffer buffer;
	va_list args;

	va_start(args, format);
	vfprintf(buffer_open(&buffer), format, args);
	va_end(args);
	return buffer_close(&buffer, draft->arena).data;
}

void draft_line(struct draft *draft, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputc('\t', draft->out);
	vfprintf(draft->out, format, args);
	fputc('\n', draft->out);
	va_end(args);
}

void draft_file(struct draft *draft, const char *name, struct bytes bytes)
{
	draft->has_failed =
		draft->has_failed ||
		folder_put(draft->folder, draft_text(draft, "%s%s", draft->prefix, name), bytes,
			   draft->err) < 0;
}

/* As is_on_host() in kit/support.c computes it. */
static unsigned host_hash(const char *name)
{
	uint32_t hash = 0;

	for (const char *at = name; at && *at; at++)
		hash = 31 * hash + (unsigned char)*at;
	return hash;
}

static struct bytes main_text(struct draft *draft)
{
	const struct scene *scene = draft->scene;
	struct buffer buffer;

	draft->out = buffer_open(&buffer);
	fprintf(draft->out,
		"/* Makes one recorded kernel launch again, and checks its result. See README. */\n"
		"#include \"layout.h\"\n#include \"support/%s.h\"\n\n"
		"int main(int argc, char **argv)\n{\n",
		draft_uses_svm(draft) ? "svm" : "support");
	draft_line(draft, "struct recorded_device recorded = {%s, %s, %s, 0x%llx, 0x%x};",
		   code_string(scene->device->name, draft->arena),
		   code_string(scene->device->platform, draft->arena),
		   code_string(scene->device->driver_version, draft->arena),
		   (unsigned long long)scene->device->type, host_hash(draft->host));
	draft_line(draft, "open_device(argc, argv, recorded);");
	draft_program(draft);
	draft_memory(draft);
	draft_launch(draft);
	draft_comparison(draft);
	fputs("}\n", draft->out);
	return buffer_close(&buffer, draft->arena);
}

static void write_reproducer(struct draft *draft, const struct notes *notes)
{
	draft_file(draft, "main.c", main_text(draft));
	draft_file(draft, "layout.h", draft_layout(draft));
	draft_file(draft, "README", draft_readme(draft, notes));
	draft_file(draft, "support/support.c", kit_support_c);
	draft_file(draft, "support/support.h", kit_support_h);
	draft_file(draft, "support/compare.c", kit_compare_c);
	draft_file(draft, "support/compare.h", kit_compare_h);
	if (draft_uses_svm(draft)) {
		draft_file(draft, "support/svm.c", kit_svm_c);
		draft_file(draft, "support/svm.h", kit_svm_h);
	}
	/* Last, so that what was left half written cannot be run. */
	draft_file(draft, "Makefile", kit_single_mk);
}

static int add_launch(struct exporter *exporter, const struct pick *pick, struct entry *entry,
		      struct arena *arena, struct error *err)
{
	struct state *state = exporter->state;
	struct scene scene;
	struct draft draft = {&scene,
			      &exporter->request->judge.tolerance,
			      &exporter->folder,
			      "",
			      .host = reader_run(exporter->picker.reader)->host,
			      .arena = arena,
			      .err = err};
	const char *folder = ".";

	if (scene_set(&scene, &state->scenery, pick, &entry->notes, arena, err) < 0)
		return -1;
	if ((entry->refusal = scene.obstacle))
		return 0;
	if (pick->command.doubt)
		notes_add(&entry->notes, "a difference proves nothing: %s", pick->command.doubt);
	if (exporter->picker.survey.selected > 1) {
		folder = draft_text(&draft, "launch%" PRId64, pick->command.launch.number);
		draft.prefix = draft_text(&draft, "%s/", folder);
		fprintf(state->makefile.out, "LAUNCHES += %s\n", folder);
	}
	json_set(entry->details, "folder", json_string(folder));
	if (!exporter->expectation)
		exporter->expectation =
			must(arena_strdup(&exporter->arena, draft_expectation(&draft)));
	write_reproducer(&draft, &entry->notes);
	return draft.has_failed ? -1 : 0;
}

static int open_reproducers(struct exporter *exporter, struct error *err)
{
	const struct request *request = exporter->request;
	struct state *state = must(arena_alloc(&exporter->arena, 1, sizeof *state));
	struct reader *answers = NULL;

	if (folder_claim(&exporter->folder, request->output.path, request->output.force, err) < 0 ||
	    (request->answers && !(answers = reader_open(request->answers, err))))
		return -1;
	exporter->state = state;
	scenery_open(&state->scenery, &exporter->picker, &request->judge, answers);
	fwrite(kit_several_mk.data, 1, kit_several_mk.size, buffer_open(&state->makefile));
	return 0;
}

static int close_reproducers(struct exporter *exporter, bool has_failed, struct error *err)
{
	struct state *state = exporter->state;
	struct bytes makefile = buffer_close(&state->makefile, &exporter->arena);

	reader_close(state->scenery.answers);
	scenery_close(&state->scenery);
	if (has_failed || !exporter->exported || exporter->picker.survey.selected == 1)
		return 0;
	return folder_put(&exporter->folder, "Makefile", makefile, err);
}

const struct format format_c = {
	.name = "c",
	.takes_types = true,
	.takes_criteria = true,
	.open = open_reproducers,
	.add = add_launch,
	.close = close_reproducers,
	.advice = {"make -C ", " run [DEVICE=NAME]"},
};
