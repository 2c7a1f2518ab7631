/* export --format c */
#include <inttypes.h>
#include <stdarg.h>

#include "lib/util/text_buffer.h"
#include "replay/export/reproducer/generator.h"
#include "tools/export/exporter.h"

/* The files of tools/export/kit. */
extern const struct bytes kit_support_c, kit_support_h, kit_compare_c, kit_compare_h, kit_svm_c,
	kit_svm_h, kit_single_mk, kit_several_mk;

struct reproducers {
	struct repro_context shared;
	/* The Makefile above several reproducers. */
	struct text_buffer makefile;
};

const char *gen_text(const struct generator *gen, const char *format, ...)
{
	struct text_buffer buffer;
	va_list args;

	va_start(args, format);
	vfprintf(text_buffer_open(&buffer), format, args);
	va_end(args);
	return text_buffer_close(&buffer, gen->arena).data;
}

void gen_line(struct generator *gen, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputc('\t', gen->out);
	vfprintf(gen->out, format, args);
	fputc('\n', gen->out);
	va_end(args);
}

void gen_file(struct generator *gen, const char *name, struct bytes bytes)
{
	gen->has_failed =
		gen->has_failed || folder_put(gen->folder, gen_text(gen, "%s%s", gen->prefix, name),
					      bytes, gen->err) < 0;
}

/* As is_on_host() in kit/support.c computes it. */
static unsigned host_hash(const char *name)
{
	uint32_t hash = 0;

	for (const char *at = name; at && *at; at++)
		hash = 31 * hash + (unsigned char)*at;
	return hash;
}

static struct bytes main_text(struct generator *gen)
{
	const struct repro_spec *spec = gen->spec;
	struct text_buffer buffer;

	gen->out = text_buffer_open(&buffer);
	fprintf(gen->out,
		"/* Makes one recorded kernel launch again, and checks its result. See README. */\n"
		"#include \"layout.h\"\n#include \"support/%s.h\"\n\n"
		"int main(int argc, char **argv)\n{\n",
		gen_uses_svm(gen) ? "svm" : "support");
	gen_line(gen, "struct recorded_device recorded = {%s, %s, %s, 0x%llx, 0x%x};",
		 escape_string(spec->device->name, gen->arena),
		 escape_string(spec->device->platform, gen->arena),
		 escape_string(spec->device->driver_version, gen->arena),
		 (unsigned long long)spec->device->type, host_hash(gen->host));
	gen_line(gen, "open_device(argc, argv, recorded);");
	gen_program(gen);
	gen_memory(gen);
	gen_launch(gen);
	gen_comparison(gen);
	fputs("}\n", gen->out);
	return text_buffer_close(&buffer, gen->arena);
}

static void write_reproducer(struct generator *gen, const struct notes *notes)
{
	gen_file(gen, "main.c", main_text(gen));
	gen_file(gen, "layout.h", gen_layout(gen));
	gen_file(gen, "README", gen_readme(gen, notes));
	gen_file(gen, "support/support.c", kit_support_c);
	gen_file(gen, "support/support.h", kit_support_h);
	gen_file(gen, "support/compare.c", kit_compare_c);
	gen_file(gen, "support/compare.h", kit_compare_h);
	if (gen_uses_svm(gen)) {
		gen_file(gen, "support/svm.c", kit_svm_c);
		gen_file(gen, "support/svm.h", kit_svm_h);
	}
	/* Last, so that what was left half written cannot be run. */
	gen_file(gen, "Makefile", kit_single_mk);
}

static int add_launch(struct exporter *exporter, const struct selected_launch *selected,
		      struct export_entry *entry, struct arena *arena, struct error *err)
{
	struct reproducers *state = exporter->state;
	struct repro_spec spec;
	struct generator gen = {
		&spec,	   &exporter->request->compare_options.tolerance,   &exporter->folder,
		"",	   .host = reader_run(exporter->iter.reader)->host, .arena = arena,
		.err = err};
	const char *folder = ".";

	if (repro_spec_make(&spec, &state->shared, selected, &entry->notes, arena, err) < 0)
		return -1;
	if ((entry->skip_reason = spec.reason))
		return 0;
	if (selected->command.doubt)
		notes_add(&entry->notes, "a difference proves nothing: %s",
			  selected->command.doubt);
	if (exporter->iter.survey.selected > 1) {
		folder = gen_text(&gen, "launch%" PRId64, selected->command.launch.number);
		gen.prefix = gen_text(&gen, "%s/", folder);
		fprintf(state->makefile.out, "LAUNCHES += %s\n", folder);
	}
	json_set(entry->details, "folder", json_string(folder));
	if (!exporter->expectation)
		exporter->expectation = must(arena_strdup(&exporter->arena, gen_expectation(&gen)));
	write_reproducer(&gen, &entry->notes);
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
	fwrite(kit_several_mk.data, 1, kit_several_mk.size, text_buffer_open(&state->makefile));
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
