/* The question is a program with one empty kernel for each macro, inside an #ifdef of that macro.
 */
#include "lib/clc/predefined.h"

#include "lib/clc/lexer.h"
#include "lib/util/text_buffer.h"
#include "lib/util/util.h"
#include "replay/runner/device/errand.h"

#define KERNEL_PREFIX "cldiverge_defined_"

/* A device's compiler under one set of options. */
struct compiler {
	struct map answers;
	bool has_failed;
};

struct probe_program {
	const char *options, *source;
	const char **names;
	size_t count;
};

/* Only the flags that may define macros are passed on: others could load code or write files. */
static const char *options_from(struct flags flags, struct arena *arena)
{
	struct flags kept = {0};

	for (size_t i = 0; i < flags.count; i++) {
		struct token text = token_of(flags.items[i].text);

		if ((token_begins_with(text, "-cl-") &&
		     strcspn(text.text, " \t\n\"'/\\") == text.length) ||
		    token_is_among(text, "-g -O0 -O1 -O2 -O3 -ffast-math"))
			must_succeed(flags_append(&kept, flags.items[i], arena));
	}
	return must(flags_join(&kept, arena));
}

static const char *source_for(const struct probe_program *probe, struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	/* Some drivers reject a program without kernels. */
	fputs("__kernel void " KERNEL_PREFIX "(__global int *unused) {}\n", out);
	for (size_t i = 0; i < probe->count; i++)
		fprintf(out,
			"#ifdef %s\n__kernel void " KERNEL_PREFIX
			"%zu(__global int *unused) {}\n#endif\n",
			probe->names[i], i);
	return text_buffer_close(&buffer, arena).data;
}

static bool build_probe(const struct driver_device *on, const void *context, void *answers)
{
	const struct probe_program *probe = context;
	const char *source = probe->source;
	const cl_icd_dispatch *cl = on->cl;
	cl_context own = cl->clCreateContext(NULL, 1, &on->id, NULL, NULL, NULL);
	cl_program program =
		own ? cl->clCreateProgramWithSource(own, 1, &source, NULL, NULL) : NULL;

	if (!program || cl->clBuildProgram(program, 0, NULL, probe->options, NULL, NULL) ||
	    !cl->clCreateKernel(program, KERNEL_PREFIX, NULL))
		return false;
	for (size_t i = 0; i < probe->count; i++) {
		char name[64];

		snprintf(name, sizeof name, KERNEL_PREFIX "%zu", i);
		((bool *)answers)[i] = cl->clCreateKernel(program, name, NULL) != NULL;
	}
	return true;
}

const struct map *predefined_ask(struct predefined *predefined, const struct device *device,
				 const char *library, struct flags flags,
				 const struct conditions *conditions)
{
	SCOPED_ARENA(arena);
	struct probe_program probe = {.options = options_from(flags, &arena)};
	const char *key = must(arena_printf(&arena, "%s\n%s\n%s\n%s", device->platform,
					    device->name, device->driver_version, probe.options));
	struct compiler *compiler =
		map_get(&predefined->compilers, key, strlen(key), sizeof *compiler);

	for (size_t i = 0; i < conditions->unknown_count; i++)
		if (!map_find(&compiler->answers, conditions->unknown[i],
			      strlen(conditions->unknown[i])))
			*APPEND(&arena, probe.names, probe.count) = conditions->unknown[i];
	if (!probe.count)
		return &compiler->answers;
	probe.source = source_for(&probe, &arena);

	bool *answers = must(arena_alloc(&arena, probe.count, sizeof *answers));
	struct errand errand = {device, build_probe, &probe, answers,
				probe.count * sizeof *answers};
	struct error ignored;
	compiler->has_failed =
		compiler->has_failed ||
		errand_run(&errand, library ? icds_from(library, &arena) : icds_find(&arena),
			   &ignored) < 0;
	if (compiler->has_failed)
		return NULL;
	for (size_t i = 0; i < probe.count; i++)
		*(bool *)map_get(&compiler->answers, probe.names[i], strlen(probe.names[i]),
				 sizeof *answers) = answers[i];
	return &compiler->answers;
}

void predefined_free(struct predefined *predefined)
{
	for (struct compiler *at = map_first(&predefined->compilers); at; at = map_next(at))
		map_free(&at->answers);
	map_free(&predefined->compilers);
}
