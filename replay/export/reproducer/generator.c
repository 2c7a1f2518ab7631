#include "replay/export/reproducer/generator.h"

#include <inttypes.h>
#include <stdarg.h>

#include "lib/util/text_buffer.h"

/* The files of replay/export/kit, which replay/Makefile.inc compiles in as data. */
extern const struct bytes kit_support_c, kit_support_h, kit_compare_c, kit_compare_h, kit_svm_c,
	kit_svm_h, kit_single_mk, kit_several_mk;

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
	const char *path = gen_text(gen, "%s%s", gen->prefix, name);

	if (!gen->has_failed && folder_put(gen->folder, path, bytes, gen->err) < 0)
		gen->has_failed = true;
}

/* The same hash as in is_on_host() of kit/support.c. */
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

void gen_reproducer(struct generator *gen, const struct notes *notes)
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
	/* The Makefile comes last, so that a half-written reproducer cannot be run. */
	gen_file(gen, "Makefile", kit_single_mk);
}

void gen_top_makefile_begin(FILE *out)
{
	fwrite(kit_several_mk.data, 1, kit_several_mk.size, out);
}

const char *gen_use_subfolder(struct generator *gen, FILE *top_makefile)
{
	const char *name =
		gen_text(gen, "launch%" PRId64, gen->spec->selected->command.launch.number);

	gen->prefix = gen_text(gen, "%s/", name);
	fprintf(top_makefile, "LAUNCHES += %s\n", name);
	return name;
}
